"""What a column's heading and a sample of its cells suggest about its role."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agreement.io.table import Table
from agreement.ratings.cleaner import AMBIGUOUS, BLANK
from agreement.ratings.column import Column
from agreement.ratings.spelling import DECIMAL_COMMA, Key, as_number, natural
from agreement.stats.arrays import Array

SAMPLE_ROWS = 2000


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


RATER = _words(
    "rater annotator coder worker judge labeler labeller assessor reviewer observer grader marker "
    "evaluator user username who contributor turker reader expert human model ann annot by"
)
LABEL = _words(
    "label labels rating judgment judgement answer category class tag tags score annotation grade "
    "response code value choice decision verdict sentiment prediction predicted pred result vote"
)
ID = _words("id idx index uid uuid identifier hash")
ITEM = _words(
    "item unit subject case doc document instance example sample task image filename patient "
    "record row essay clip no nr number key"
)
QUESTION = _words("question criterion criteria aspect dimension attribute variable q")
GOLD = _words(
    "gold golden truth true groundtruth gt reference expected actual target adjudicated final "
    "consensus majority resolved goldstandard tiebreak tiebreaker konsens "
    "référence referenz consenso verdad vérité 正解"
)
TEXT = _words("text sentence tweet content summary prompt instruction input utterance review post")
REMARK = _words("comment comments note notes remark remarks reason rationale explanation feedback")
ABOUT_THE_ITEM = _words(
    "time date timestamp created updated duration seconds batch split round source domain topic "
    "language lang group fold usage confidence difficulty weight length status agree agreement "
    "match url title year age week day phase page total same flag conf avg mean median sum min max "
    "diff sd std correct"
)
FREQUENCY = _words("count freq frequency n")
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}|.*\d\d?:\d\d:\d\d")


def words_of(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


@dataclass(frozen=True, eq=False)
class Profile:
    """One column, judged by these rows from all over the table."""

    name: str
    table: Table
    rows: Array

    @cached_property
    def sample(self) -> Column:
        return self.table.part(self.name, self.rows).compact()

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.name)

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def is_just(self, words: frozenset[str]) -> bool:
        """Whether the heading is one of these words, perhaps with "id" or "name"."""
        rest = [word for word in self.words if word not in ID | {"name", "email"}]
        compound = "".join(self.words).removesuffix("id").removesuffix("name")
        return compound in words or (len(rest) == 1 and rest[0] in words)

    @cached_property
    def values(self) -> Counter[Key]:
        """The sampled cells that could be ratings."""
        column = self.sample
        values: Counter[Key] = Counter()
        for text, times in zip(column.texts(), column.counts().tolist(), strict=True):
            key = as_number(text.replace(",", ".") if DECIMAL_COMMA.fullmatch(text) else text)
            if key not in BLANK and key not in AMBIGUOUS:
                values[key] += times
        return values

    @cached_property
    def members(self) -> Counter[Key]:
        """As ``values``, but a cell that may be a label set counts as each of its labels."""
        members: Counter[Key] = Counter()
        for key, times in self.values.items():
            for part in re.split(r"[][{}'\"|;,#]+\s*", key) if isinstance(key, str) else [key]:
                members[part] += times * (part != "")
        return +members

    @cached_property
    def numbers(self) -> list[float]:
        """The distinct values, if nearly all cells are numbers."""
        numbers = [key for key in self.values if isinstance(key, float)]
        return numbers if sum(map(self.values.__getitem__, numbers)) > 0.9 * self.filled else []

    @property
    def filled(self) -> int:
        return self.values.total()

    @property
    def fractional(self) -> bool:
        return any(number % 1 for number in self.numbers)

    @property
    def unique(self) -> bool:
        return len(self.values) == self.filled >= 0.9 * len(self.sample)

    @property
    def unnamed(self) -> bool:
        return self.words[:1] == ["unnamed"] or self.name == "#"

    @property
    def names_the_rater(self) -> bool:
        by = self.words[-1:] == ["by"] and self.words[0] not in ("updated", "reviewed")
        return self.is_just(RATER) or by

    @property
    def names_the_label(self) -> bool:
        return self.has(LABEL) and not self.aside and not self.names_the_item

    @property
    def names_a_rater(self) -> bool:
        """As "annotator2" and "r1" do."""
        lettered = re.fullmatch(r"[rch]_?\d+", self.name, re.I) is not None
        return lettered or (self.has(RATER - {"by", "who"}) and not self.aside and not self.has(ID))

    @property
    def names_the_item(self) -> bool:
        if self.name in self.table.index:
            return not self.names_the_rater
        if self.has(RATER | ABOUT_THE_ITEM - {"page"} | LABEL - {"response", "answer"}):
            return False
        last = [word for word in self.words if not word.isdigit()][-1:]
        joined = "".join(self.words).removesuffix("id")
        named = bool(self.words) and set(self.words) <= ITEM | {"name", "file"}
        return (
            named or not ID.isdisjoint(last) or (joined in ITEM | TEXT and self.words != [joined])
        )

    @property
    def gold(self) -> bool:
        return self.has(GOLD) or self.words == ["answer", "key"]

    @property
    def aside(self) -> bool:
        """Whether the heading says that this is about the item, not a rating of it."""
        return self.gold or self.has(REMARK | ABOUT_THE_ITEM) or self.is_just(TEXT | FREQUENCY)

    @cached_property
    def mean_length(self) -> float:
        lengths = (len(key) * n for key, n in self.values.items() if isinstance(key, str))
        return sum(lengths) / max(self.filled, 1)

    @cached_property
    def free_text(self) -> bool:
        """Words that seldom repeat, or long ones of many kinds."""
        kinds = len(self.values)
        if self.numbers or all(str(key).startswith(("[", "{")) for key in self.values):
            return False
        return (kinds > 20 and self.mean_length > 30) or (
            kinds > 0.6 * self.filled and self.filled > 3 and self.mean_length > 15
        )

    @property
    def dates(self) -> bool:
        return all(isinstance(key, str) and DATE.match(key) for key in self.values)

    @property
    def could_be_labels(self) -> bool:
        return bool(self.filled) and not (self.free_text or self.dates)


def alike(first: Profile, second: Profile) -> bool:
    """Whether two columns draw on the same labels, or on the same range of scores."""
    many = min(len(first.values), len(second.values)) > 5
    if first.numbers and second.numbers and (many or (first.fractional and second.fractional)):
        low, high = zip(*((min(p.numbers), max(p.numbers)) for p in (first, second)), strict=True)
        return min(high) - max(low) >= 0.5 * (max(high) - min(low))
    sides = first.members, second.members
    shared = sides[0].keys() & sides[1].keys()
    parts = [sum(side[key] for key in shared) / max(side.total(), 1) for side in sides]
    return min(parts) >= 0.4 or (max(parts) == 1 and max(map(len, sides)) <= 12)


def alike_groups(columns: list[Profile]) -> list[list[Profile]]:
    """The chains of two columns or more that are alike, the largest first."""
    groups, left = [], list(columns)
    while left:
        group = [left.pop(0)]
        for member in group:
            joining = [p for p in left if alike(member, p)]
            group += joining
            left = [p for p in left if p not in joining]
        groups += [group] * (len(group) > 1)
    return sorted(groups, key=len, reverse=True)


def profiles(table: Table, names: Iterable[str]) -> list[Profile]:
    rows = np.linspace(0, table.n_rows - 1, min(table.n_rows, SAMPLE_ROWS)).round().astype(int)
    return [Profile(name, table, rows) for name in names]


def names_of(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(sorted((column.name for column in columns), key=natural))
