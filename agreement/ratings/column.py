"""A column of cells as integer codes, so that cleaning costs by the distinct value, not the row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from agreement.errors import InputError
from agreement.ratings.spelling import EXACT, text_of
from agreement.stats.arrays import Array, number

SMALL_RANGE = 2048  # whole numbers within this range serve as their own codes


@dataclass(frozen=True, eq=False)
class Column:
    """``codes`` index ``values``; -1 is an empty cell. Some values may be unused.

    ``values`` is a numpy array of finite numbers, a list of texts, or an Arrow array of texts
    (which keeps millions of item ids out of Python objects).
    """

    codes: Array
    values: Any
    order: tuple[str, ...] = ()  # declared by an ordered Categorical

    @classmethod
    def of(cls, data: Any) -> Column:
        """From a list, a numpy or Arrow array, or a pandas or Polars Series."""
        if isinstance(data, Column):
            return data
        if isinstance(data, np.ma.MaskedArray):
            data = data.tolist()
        if isinstance(data, np.ndarray):
            return _of_array(data)
        library = type(data).__module__.partition(".")[0]
        if library == "pandas":
            return _of_pandas(data)
        if library in ("pyarrow", "polars"):
            return _of_arrow(data.to_arrow() if library == "polars" else data)
        return _of_array(np.fromiter(data, object))

    @classmethod
    def constant(cls, text: str, length: int) -> Column:
        return cls(np.zeros(length, np.int32), [text])

    @classmethod
    def empty(cls, length: int) -> Column:
        return cls(np.full(length, -1, np.int32), np.zeros(0))

    @classmethod
    def concat(cls, columns: Sequence[Column]) -> Column:
        if len(columns) == 1:
            return columns[0]
        if all(column.numeric for column in columns):
            values, position = number(np.concatenate([column.values for column in columns]))
        else:
            import pyarrow as pa

            merged = _of_arrow(pa.chunked_array([column.arrow() for column in columns]))
            values, position = merged.values, merged.codes
        codes, start = [], 0
        for column in columns:
            codes.append(recode(column.codes, position[start : start + len(column.values)]))
            start += len(column.values)
        orders = {column.order for column in columns} - {()}
        if len(orders) > 1:
            first, second = (",".join(order) for order in sorted(orders)[:2])
            raise InputError(
                f"The ordered Categoricals declare different scales: {first} and {second}. "
                "Give them the same categories."
            )
        return cls(np.concatenate(codes), values, *orders)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    def take(self, rows: Array | slice) -> Column:
        return Column(self.codes[rows], self.values, self.order)

    def counts(self, freq: Array | None = None) -> Array:
        """How often each value occurs."""
        return np.bincount(self.codes.astype(np.intp) + 1, freq, len(self.values) + 1)[1:]

    def texts(self) -> list[str]:
        """Every value as text."""
        if self.numeric:
            return [text_of(value) for value in self.values.tolist()]
        return self.values if isinstance(self.values, list) else self.values.to_pylist()

    def cells(self) -> list[str]:
        """Every cell as text."""
        column = self.compact()
        texts = [*column.texts(), ""]
        return [texts[code] for code in column.codes.tolist()]

    def arrow(self) -> Any:
        """Every value as text, in an Arrow array."""
        import pyarrow as pa

        if self.numeric and (self.values == self.values.round()).all():
            return pa.array(self.values.astype(np.int64)).cast(pa.large_string())
        if isinstance(self.values, pa.Array):
            return self.values.cast(pa.large_string())
        return pa.array(self.texts(), pa.large_string())

    def repeats(self) -> bool:
        """Whether any value stands in more than one cell."""
        crowded = len(self.values) < np.count_nonzero(self.codes >= 0)
        return bool(crowded or self.counts().max(initial=0) > 1)

    def equals(self, text: str) -> Array:
        """Which cells hold exactly this text."""
        import pyarrow.compute as pc

        value = pc.index(self.arrow(), text).as_py()
        return (self.codes == value) & (value >= 0)

    def compact(self) -> Column:
        """Without the values that no cell holds."""
        used = np.zeros(len(self.values) + 1, bool)
        used[self.codes] = True
        kept = np.flatnonzero(used[:-1])
        if len(kept) == len(self.values):
            return self
        if isinstance(self.values, list):
            values: Any = [self.values[code] for code in kept.tolist()]
        else:
            values = self.values.take(kept)
        return Column(recode(self.codes, used[:-1].cumsum() - 1), values, self.order)

    def trimmed(self) -> Column:
        """As ids: without outer spaces, and with blank cells empty."""
        if self.numeric:
            return self
        import pyarrow.compute as pc

        values = self.arrow() if isinstance(self.values, list) else self.values
        trimmed = pc.utf8_trim_whitespace(values)
        blank = pc.equal(pc.binary_length(trimmed), 0)
        if not isinstance(self.values, list) and trimmed.equals(values) and not blank.true_count:
            return self
        merged = _of_arrow(pc.if_else(blank, None, trimmed))
        return Column(recode(self.codes, merged.codes), merged.values)

    def rewrite(self, texts: Sequence[Any]) -> Column:
        """With each value replaced by the one at its position here; None empties the cell."""
        merged = Column.of([None if text is None else text_of(text) for text in texts])
        return Column(recode(self.codes, merged.codes), merged.values)


def recode(codes: Array, lookup: Array) -> Array:
    """``lookup[codes]``, with -1 staying -1."""
    table = np.empty(len(lookup) + 1, np.int32)
    table[:-1], table[-1] = lookup, -1
    return table[codes]


def _of_array(data: Array) -> Column:
    if data.dtype.kind == "b":
        return Column(data.astype(np.int8), ["False", "True"])
    if data.dtype.kind == "f" and len(data):
        with np.errstate(invalid="ignore"):
            small = data.astype(np.int8)
        empty = np.isnan(data)
        if (((small == data) & (small >= 0)) | empty).all():
            return Column(np.where(empty, np.int8(-1), small), np.arange(max(small.max(), 0) + 1.0))
    if data.dtype.kind in "iu" and len(data):
        low, high = int(data.min()), int(data.max())
        if low >= 0 and high < SMALL_RANGE:
            return Column(data.astype(np.int16), np.arange(high + 1.0))
        if -SMALL_RANGE < low < 0 and high < SMALL_RANGE:
            return Column(data.astype(np.int16) - low, np.arange(low, high + 1.0))
    if data.dtype.kind == "U":
        import pyarrow as pa

        return _of_arrow(pa.array(data))
    return _factorize(data)


def _of_pandas(data: Any) -> Column:
    import pandas as pd

    if isinstance(data.dtype, pd.CategoricalDtype):
        data = pd.Categorical(data)
        column = Column(data.codes, _values(np.asarray(data.categories)))
        return replace(column, order=tuple(column.texts())) if data.ordered else column
    if isinstance(data.dtype, np.dtype):
        return _of_array(data.to_numpy())
    if isinstance(data.dtype, pd.ArrowDtype) or getattr(data.dtype, "storage", "") == "pyarrow":
        import pyarrow as pa

        return _of_arrow(pa.array(data))
    return _factorize(data)


def _factorize(data: Any) -> Column:
    import pandas as pd

    try:
        codes, values = pd.factorize(data)
    except TypeError:  # lists, sets and dicts have no hash
        cells = (None if cell is None or cell is pd.NA else text_of(cell) for cell in data)
        codes, values = pd.factorize(np.fromiter(cells, object))
    return Column(codes, _values(np.asarray(values)))


def _values(values: Array) -> Any:
    """Distinct values as numbers if all of them are, else as texts."""
    if values.dtype == object and all(
        isinstance(value, int | float | np.number) and not isinstance(value, bool)
        for value in values
    ):
        values = np.array(values.tolist())
    if values.dtype.kind == "f" and values.itemsize < 8:
        values = values.astype(str).astype(float)  # 0.1 stays 0.1
    if values.dtype.kind in "iuf" and (np.abs(values.astype(float)) < EXACT).all():
        return values.astype(float) + 0.0
    return [text_of(value) for value in values]


def _of_arrow(data: Any) -> Column:
    import pyarrow as pa
    import pyarrow.compute as pc

    kind = data.type
    if pa.types.is_nested(kind):
        return Column.of(data.to_pylist())
    if pa.types.is_dictionary(kind):
        data = pa.chunked_array([data]) if isinstance(data, pa.Array) else data
        data = data.combine_chunks()
        values = _of_arrow(data.dictionary)
        codes = recode(data.indices.cast(pa.int32()).fill_null(-1).to_numpy(), values.codes)
        return Column(codes, values.values, tuple(values.cells()) if kind.ordered else ())
    if (pa.types.is_integer(kind) and not data.null_count) or pa.types.is_floating(kind):
        return _of_array(data.to_numpy(zero_copy_only=False))
    if pa.types.is_null(kind) or pa.types.is_string_view(kind):
        data = data.cast(pa.large_string())
    coded = pc.dictionary_encode(data)
    chunks = coded.chunks if isinstance(coded, pa.ChunkedArray) else [coded]
    if not chunks:
        return Column(np.zeros(0, np.int32), [])
    # All chunks share the last one's dictionary.
    codes = np.concatenate([chunk.indices.fill_null(-1).to_numpy() for chunk in chunks])
    values = chunks[-1].dictionary
    if not (pa.types.is_string(values.type) or pa.types.is_large_string(values.type)):
        values = _values(np.fromiter(values.to_pylist(), object))
    return Column(codes, values)


def row_keys(columns: Sequence[Column]) -> tuple[Array, int]:
    """One integer a row, equal where all the cells are, and a bound on these integers."""
    key, size = np.zeros(len(columns[0]), np.int16), 1
    for column in columns:
        radix = len(column.values) + 1
        if size * radix >= 2**62:
            distinct, key = number(key)
            size = len(distinct)
        size *= radix
        key = key.astype(np.int16 if size < 2**15 else np.int64, copy=False)
        key *= radix
        key += column.codes
        key += 1
    return key, size


def group_rows(columns: Sequence[Column]) -> tuple[Array, int]:
    """Number the distinct rows of these columns. Also gives how many there are."""
    distinct, group = number(*row_keys(columns))
    return group, len(distinct)
