"""Ratings from one column a rater. Equal rows are counted before anything else is done."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np

from agreement.ratings.cleaner import Place
from agreement.ratings.column import Column, row_keys
from agreement.ratings.items import Items, known
from agreement.ratings.labels import code_labels
from agreement.ratings.ratings import Ratings
from agreement.ratings.rules import Rules
from agreement.ratings.spelling import natural
from agreement.ratings.wording import Note, counted, quote
from agreement.stats.arrays import Array, number, one_of_each
from agreement.stats.patterns import Patterns

CHUNK = 2**16  # keys counted at once, so that they stay in the processor's cache


def count_rows(columns: list[Column], freq: Array | None) -> tuple[list[Column], Array, Items]:
    """The distinct rows, how many items each stands for, and which row each item has."""
    key, size = row_keys(columns)
    if size > CHUNK or freq is not None:
        distinct, position = number(key, size)
        first = one_of_each(position, len(distinct))
        counts = np.bincount(position, freq, len(distinct)).astype(float)
        items = Items(known(position), freq)
        return [column.take(first) for column in columns], counts, items
    counts = np.zeros(size)
    for start in range(0, len(key), CHUNK):
        counts += np.bincount(key[start : start + CHUNK], minlength=size)
    distinct = counts.nonzero()[0]
    digits = np.unravel_index(distinct, [len(column.values) + 1 for column in columns])
    rows = [Column(d - 1, c.values, c.order) for d, c in zip(digits, columns, strict=True)]
    return rows, counts[distinct], Items(partial(_positions, distinct, key))


def _positions(distinct: Array, key: Array) -> Array:
    lookup = np.zeros(distinct.max(initial=0) + 1, np.int32)
    lookup[distinct] = np.arange(len(distinct))
    return lookup[key]


def from_columns(
    columns: Mapping[str, Column],
    rules: Rules,
    place: Place,
    freq: Array | None = None,
    lenient: Collection[str] = (),
) -> Ratings:
    """``place`` says where a row is. The raters in ``lenient`` may answer off the scale."""
    raters = tuple(sorted(columns, key=natural))
    rows, counts, items = count_rows([columns[name] for name in raters], freq)

    def place_of(cell: int) -> str:
        rater, row = divmod(cell, len(counts))
        return f"{place(int(np.argmax(items.pattern == row)))}, {quote(raters[rater])}"

    coded = code_labels(
        Column.concat(rows),
        rules,
        place_of,
        np.concatenate([counts] * len(raters)),
        np.repeat([name in lenient for name in raters], len(counts)) if lenient else None,
    )
    grid = coded.codes.reshape(len(raters), len(counts)).T
    patterns, position = Patterns.from_grid(grid, counts, len(coded.scale)).collapse()
    notes = (*coded.notes, *_texts_as_numbers(rows, counts))
    return Ratings(patterns, coded.scale, raters, items.moved(position), notes)


def _texts_as_numbers(rows: list[Column], counts: Array) -> list[Note]:
    """The note for one rater's 1 meeting another's "1"."""
    if len({column.numeric for column in rows}) == 1:
        return []
    numbers = {text for column in rows if column.numeric for text in column.compact().texts()}
    total = sum(
        column.counts(counts)[[text in numbers for text in column.texts()]].sum()
        for column in rows
        if not column.numeric and len(column.values)
    )
    message = "Merged numbers stored as text ({}) with the same numbers."
    return counted("merged_spellings", total, "rating", message)
