"""The one error and the one warning that the package raises."""


class InputError(ValueError):
    """The input cannot be used as given. The message names the cause and what mends it."""


class InputWarning(UserWarning):
    """The input was used, but cleaning changed it or it looks like a mistake."""
