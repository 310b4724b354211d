"""JSON and JSON Lines, and the same shapes as Python objects."""

import json
import re
from typing import Any

import numpy as np

from agreement.errors import InputError
from agreement.io.grid import from_rows
from agreement.io.table import Table
from agreement.ratings import limits
from agreement.ratings.spelling import text_of

OUTER, INNER = "outer key", "inner key"  # the columns of {rater: {item: label}}
SHAPES = "a list of objects, one object a line, or {rater: {item: label}}"


def read_json(name: str, data: bytes) -> Table:
    advice = "Is this the right file?"
    limits.enforce(_depth(data), limits.JSON_DEPTH, f"The nesting of {name}", advice)
    text, values = data.decode(), []
    decoder, space = json.JSONDecoder(), re.compile(r"[\s\ufeff]*")
    position = 0
    try:
        while (position := space.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except ValueError as error:
        raise InputError(f"{name} is not valid JSON: {error}.") from None
    if re.search(r"\\u[dD][89a-fA-F]", text):
        # Half an emoji, left by a tool that cut a text short, cannot be printed or stored.
        values = json.loads(json.dumps(values, ensure_ascii=False).encode(errors="replace"))
    return from_objects(name, values[0] if len(values) == 1 else values)


def _depth(data: bytes) -> int:
    marks = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
    codes = np.frombuffer(marks.translate(None, bytes(set(range(256)) - set(b'"[]{}'))), np.uint8)
    quotes = codes == ord('"')
    brackets = codes[~(np.logical_xor.accumulate(quotes) | quotes)]
    # "[" and "{" have bit 1 set; "]" and "}" do not.
    return int(((brackets & 2).astype(np.int8) - 1).cumsum(dtype=np.int32).max(initial=0))


def from_objects(name: str, value: Any) -> Table:
    if not value:
        raise InputError(f"{name} is empty.")
    if isinstance(value, list) and all(isinstance(one, dict) for one in value):
        return Table.of_records(name, value, noun="record", first_row=1)
    if isinstance(value, list) and all(isinstance(one, list) for one in value):
        return from_rows(name, [list(map(text_of, row)) for row in value])
    if not isinstance(value, dict):
        raise InputError(f"{name} must hold {SHAPES}.")
    if all(isinstance(one, dict) for one in value.values()):
        rows = [(key, *pair) for key, one in value.items() for pair in one.items()]
        columns = [[row[k] for row in rows] for k in range(3)]
        return Table.of(name, [OUTER, INNER, "label"], columns, noun="entry", first_row=1)
    lists = [one for one in value.values() if isinstance(one, list) and one]
    records = [one for one in lists if all(isinstance(cell, dict) for cell in one)]
    if len(records) == 1 and "annotations" not in value:
        return from_objects(name, records[0])
    if all(np.iterable(one) and not isinstance(one, str | dict) for one in value.values()):
        if len(lengths := {len(one) for one in value.values()}) > 1:
            raise InputError(
                f"The columns of {name} differ in length, from {min(lengths)} to {max(lengths)}. "
                "Mark a missing rating with null or None."
            )
        cells = [list(one) if isinstance(one, tuple | range) else one for one in value.values()]
        return Table.of(name, value, cells)
    return from_objects(name, [value])


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as columns with dotted names."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def flattened(table: Table) -> Table:
    for name, cells in list(table.data.items()):
        if isinstance(cells, list) and dict in set(map(type, cells)):
            nested = [flatten({name: cell}) for cell in cells]
            del table.data[name]
            table.data |= Table.of_records(table.name, nested).data
    return table
