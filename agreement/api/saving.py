"""Files are written whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from agreement.errors import InputError
from agreement.ratings.wording import listing

FORMATS = {
    ".txt": "text",
    ".json": "json",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
}
SHEETS = (".csv", ".tsv", ".xlsx")


def format_of(path: Path | None, given: str | None) -> str:
    if given is not None and given not in FORMATS.values():
        names = listing(dict.fromkeys(FORMATS.values()), last="or")
        raise InputError(f"--format must be {names}; got {given!r}.")
    if given or path is None:
        return given or "text"
    if path.suffix.lower() not in FORMATS:
        endings = listing(FORMATS, last="or")
        raise InputError(f"Cannot tell a format from {path.name}. Use {endings}, or --format.")
    return FORMATS[path.suffix.lower()]


def sheet_kind(path: Path) -> str:
    if path.suffix.lower() not in SHEETS:
        raise InputError(
            f"The review queue is written as {listing(SHEETS, last='or')}, not {path.name}."
        )
    return path.suffix.lower()


def write_all(files: Mapping[Path, bytes], inputs: Iterable[Path]) -> None:
    """Each goes to a file beside its target, and none is moved into place until all are written."""
    for source in inputs:
        for path in files:
            if path.exists() and source.exists() and path.is_file() and path.samefile(source):
                raise InputError(
                    f"{path} is an input, which is never overwritten. Choose another name."
                )
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                path.write_bytes(content)
                continue
            target = path.resolve()
            drafts[target] = target.with_name(f".{os.urandom(6).hex()}.part")
            drafts[target].write_bytes(content)
            if target.exists():
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
