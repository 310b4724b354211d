"""The public functions, and the results with their ways to be shown and saved."""
