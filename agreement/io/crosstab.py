"""A confusion table saved in a file, or made by ``pd.crosstab``."""

import numpy as np

from agreement.io.grid import TOTALS
from agreement.io.options import Options
from agreement.io.roles.profile import profiles
from agreement.io.table import Table
from agreement.ratings.ratings import Ratings
from agreement.ratings.spelling import key_of
from agreement.ratings.tallies import from_confusion
from agreement.ratings.wording import Note

MARGINS = TOTALS | {"all"}


def read_crosstab(table: Table, options: Options) -> Ratings | None:
    """The table's ratings if its first column repeats its headings; else None."""
    named = options.item or options.rater or options.raters or options.counts or options.label
    if named or len(table.data) < 3 or not 1 < table.n_rows <= 2 * len(table.data):
        return None
    corner, *columns = table.data
    rows = table[corner].cells()
    if key_of(columns[-1]) in MARGINS and (key_of(rows[-1]) in MARGINS or columns[-1] not in rows):
        columns = columns[:-1]
    if key_of(rows[-1]) in MARGINS and key_of(rows[-1]) not in map(key_of, columns):
        rows = rows[:-1]
    across, down = set(map(key_of, columns)), set(map(key_of, rows))
    first, *others = profiles(table, [corner, *columns])
    if len(across & down) * 2 <= len(across | down) or len(down) < len(rows):
        return None
    if (first.names_the_item and not table.index) or not all(
        p.numbers or not p.filled for p in others
    ):
        return None
    counts = np.column_stack([table.counts(name) for name in columns])
    message = "Read as a confusion table: rater 1 in the rows, rater 2 in the columns."
    ratings = from_confusion(counts[: len(rows)], rows, columns, options)
    return ratings.noting([*table.notes, Note("columns", 0, message)])
