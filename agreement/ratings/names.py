"""Raters' names, cleaned as labels are."""

import numpy as np

from agreement.ratings import limits
from agreement.ratings.column import Column, recode
from agreement.ratings.spelling import Spellings, key_of, natural
from agreement.ratings.wording import Note
from agreement.stats.arrays import Array


def code_names(
    column: Column, noun: str = "raters", freq: Array | None = None
) -> tuple[Array, tuple[str, ...], list[Note]]:
    """A code for each cell (-1 if it is blank), the names in their fixed order, and the merges."""
    counts = column.counts(freq)
    used = np.flatnonzero(counts).tolist()
    limits.enforce(len(used), limits.RATERS, f"The number of {noun}", "Is this the right column?")
    texts, spellings = column.texts(), Spellings()
    for value in used:
        if key_of(texts[value]) != "":
            spellings.add(key_of(texts[value]), texts[value], counts[value])
    commonest = {key: spellings.commonest(key).strip() for key in spellings.seen}
    names = dict(sorted(commonest.items(), key=lambda pair: natural(pair[1])))
    position = {key: code for code, key in enumerate(names)}
    lookup = np.full(len(texts), -1)
    lookup[used] = [position.get(key_of(texts[value]), -1) for value in used]
    notes = spellings.notes(names, f"merged_{noun}", noun)
    return recode(column.codes, lookup), tuple(names.values()), notes
