"""From rows of cells, as in a text file or a sheet, to a table: finding the header and the data."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from agreement.errors import InputError
from agreement.io.table import Table
from agreement.ratings.spelling import key_of
from agreement.ratings.wording import count, counted

LOOK_AHEAD = 100  # rows read to find the separator and the header
TOTALS = {"total", "totals", "sum", "grand total", "mean", "average", "median", "sd", "kappa"}
FOOT = 6  # the last rows, among which totals are looked for
MOST_SUMMED_ROWS = 100_000


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The first row that has a cell above each column in common use, the first perhaps excepted."""
    filled = [{k for k, cell in enumerate(row) if cell.strip()} for row in rows[:LOOK_AHEAD]]
    wide = [cells for cells in filled if len(cells) > 1]
    uses = Counter(k for cells in wide for k in cells)
    common = sorted(k for k, times in uses.items() if times > len(wide) / 2)
    for position, cells in enumerate(filled):
        unnamed = set(common[1:]) - cells
        # A column or two without a heading is likelier than data taken for the header.
        if len(cells) > 1 and (not unnamed or len(cells) > max(2, 2 * len(unnamed))):
            return position
    return next((position for position, cells in enumerate(filled) if cells), 0)


def from_rows(name: str, rows: Sequence[Sequence[str]]) -> Table:
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError(f"{name} is empty.")
    start = find_header(rows)
    header, body = rows[start], rows[start + 1 :]
    for position, row in enumerate(body):
        if len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"Row {start + position + 2} of {name} has {count(len(row), 'cell')}, but the "
                f"header (row {start + 1}) has {len(header)}. A cell that holds the separator, "
                "such as a decimal comma, must be in double quotes."
            )
    columns = list(zip_longest(header, *body, fillvalue=""))[: len(header)]
    cells = [[cell or None for cell in column[1:]] for column in columns]
    empty = np.array([not "".join(row).strip() for row in body], bool)
    return tidy(Table.of(name, header, cells, first_row=start + 2), rows[:start], empty)


def tidy(table: Table, above: Sequence[Sequence[str]], empty: np.ndarray) -> Table:
    """Drop and count what is not data: titles, empty rows, repeated headers and a row of totals."""
    titles = sum(any(cell.strip() for cell in row) for row in above)
    table.notes += counted("title_rows", titles, "row", "Skipped {} above the header.")
    table = table.drop(empty, "empty_rows", "Skipped {} with nothing in any column.")
    for name in [name for name in table.data if name.startswith("unnamed ")]:
        if (table[name].trimmed().codes < 0).all():
            del table.data[name]
    headers = np.full(table.n_rows, len(table.data) > 1)
    for name in reversed(table.data):
        if isinstance(key_of(name), float) or not headers.any():
            headers[:] = False
        elif not name.startswith("unnamed "):
            headers &= table[name].equals(name)
    table = table.drop(headers, "repeated_headers", "Skipped {} that repeated the header.")
    summary = np.arange(table.n_rows) >= _end_of_data(table)
    return table.drop(summary, "total_rows", "Skipped {} of totals or averages.")


def _end_of_data(table: Table) -> int:
    """Where the rows of totals begin, if there are any at the foot."""
    start = max(table.n_rows - FOOT, 1)
    if len(table.data) < 2 or start >= table.n_rows:
        return table.n_rows
    foot = [table.part(name, np.arange(start, table.n_rows)).cells() for name in table.data]
    end = table.n_rows
    while end > start and key_of(foot[0][end - 1 - start].rstrip(": ")) in TOTALS:
        end -= 1
    # With no caption, or one in another language, the sums themselves give it away.
    for row in range(max(start, 5), end):
        cells = [key_of(column[row - start]) for column in foot]
        sums = {
            name: cell
            for name, cell in list(zip(table.data, cells, strict=True))[1:]
            if isinstance(cell, float)
        }
        if (
            len(sums) > 1
            and not isinstance(cells[0], float)
            and all(_is_sum(table, name, row, cell) for name, cell in sums.items())
        ):
            return row
    return end


def _is_sum(table: Table, name: str, row: int, cell: float) -> bool:
    if table.n_rows > MOST_SUMMED_ROWS:
        return False
    column = table[name].take(slice(row))
    values = np.array([key if isinstance(key := key_of(t), float) else 0 for t in column.texts()])
    counts = column.counts()
    return bool(np.isclose(values @ counts, cell) and cell > 2 * values[counts > 0].max(initial=0))
