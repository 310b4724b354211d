"""Roles in a table with one row an item."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreement.io.options import Options
from agreement.io.roles import long
from agreement.io.roles.profile import (
    LABEL,
    QUESTION,
    RATER,
    Profile,
    alike,
    largest_alike,
    names_of,
    words_of,
)
from agreement.io.roles.puzzle import Puzzle
from agreement.io.table import FILE
from agreement.ratings.scale import MANY_VALUES
from agreement.ratings.spelling import key_of
from agreement.ratings.wording import quote, quoted


def item_columns(puzzle: Puzzle) -> tuple[str, ...]:
    """The columns named as ids, or else one whose cells could be nothing else."""
    free = puzzle.free
    if puzzle.given.item:
        return puzzle.given.item
    ids = names_of(p for p in free if p.names_the_item and p.filled)
    if ids and (ids != (puzzle.given.cluster,) or not puzzle.table[ids[0]].repeats()):
        return ids
    for p in free:
        if p.names_a_rater or p.aside or p.fractional or not p.unique or len(p.values) < 3:
            continue
        others = [other for other in free if other is not p]
        serial = p.numbers and np.ptp(p.numbers) == len(p.numbers) - 1 and len(p.numbers) > 5
        lone = not any(alike(p, other) for other in others)
        varied = all(len(other.values) < len(p.values) / 2 for other in others)
        if (
            p.unnamed
            or (lone and not p.numbers and not p.free_text)
            or (lone and serial)
            or (varied and len(p.values) > MANY_VALUES and not p.free_text)
        ):
            return (p.name,)
    return ()


def solve(puzzle: Puzzle, alone: bool) -> Options:
    o = replace(puzzle.given, item=item_columns(puzzle))
    columns = puzzle.candidates(*o.item)
    _refuse_missing_header(puzzle)
    if (puzzle.table.origin is not None or not alone) and (found := _by_file(puzzle, o, columns)):
        return found
    if o.label:
        raise puzzle.doubt("--label is given, but no column names the rater")
    if len(columns) < 2 and (
        (o.truth or o.judge) if columns else not alone and (o.truth or o.judge or o.by)
    ):
        return replace(o, raters=names_of(columns))
    if len(columns) < 2:
        which = f"only {quote(columns[0].name)} looks" if columns else "no column looks"
        raise puzzle.doubt(f"agreement needs two raters or more, but {which} like ratings")
    return replace(o, raters=_raters(puzzle, o, columns))


def _refuse_missing_header(puzzle: Puzzle) -> None:
    cells = {key for p in puzzle.free for key in p.values}
    like = [p for p in puzzle.free if key_of(re.sub(r" \(\d+\)$", "", p.name)) in cells]
    if puzzle.table.first_row > 1 and len(like) > max(1, len(puzzle.free) / 2):
        reason = "the first row looks like ratings, so add a header row. Or it may be a header"
        names = tuple(p.name for p in like)
        guesses = replace(puzzle.given, raters=names), replace(puzzle.given, counts=names)
        raise puzzle.doubt(reason, *guesses)


def _by_file(puzzle: Puzzle, o: Options, columns: list[Profile]) -> Options | None:
    """Among several files, one with a single column of labels is one rater."""
    table = puzzle.table
    named = [p for p in columns if p.names_the_label]
    single = columns if len(columns) == 1 else named if not largest_alike(columns) else []
    if o.label or len(single) == 1:
        item = o.item or long.item_columns(puzzle, FILE)
        return replace(o, item=item, rater=FILE, label=o.label or names_of(single))
    if table.origin and o.item and table.groups([*o.item, FILE]) > 1.5 * table.groups(o.item):
        names = names_of(columns)
        raise puzzle.doubt(
            "the files share item ids, so each may be one rater, or a batch with ids of its own",
            replace(o, rater=FILE, label=names),
            replace(o, item=(FILE, *o.item), raters=names),
        )
    return None


def _raters(puzzle: Puzzle, o: Options, columns: list[Profile]) -> tuple[str, ...]:
    def choosing(chosen: list[Profile]) -> Options:
        return replace(o, raters=names_of(chosen))

    plain = [p for p in columns if not p.fractional]
    scores = [p for p in columns if p.fractional]
    if len(plain) > 1 and all(
        len(p.values) > MANY_VALUES and not alike(p, plain[0]) for p in scores
    ):
        columns = plain  # beside labels, these are models' scores
    group, family = largest_alike(columns), [p for p in columns if p.names_a_rater]
    only_family = len(family) > 1 and set(group) <= set(family)
    chosen = family if only_family else columns
    if crossed := _questions(names_of(chosen)):
        guesses = (replace(o, raters=names) for names in crossed[:4])
        reason = "the headings look like raters crossed with questions"
        raise puzzle.doubt(reason, *guesses, choosing(chosen))
    if only_family:
        return names_of(family)
    if len(family) > 1:
        reason = "only some of the columns with labels are named as raters"
        raise puzzle.doubt(reason, choosing(family), choosing(group))
    _refuse_other_layouts(puzzle, o, columns)
    # Headings such as "prompt" or "group 2" are set aside, but not if they hold the labels.
    unsure = [p for p in puzzle.free if p.aside and not p.gold and p.name not in puzzle.descriptive]
    if unsure := [p for p in unsure if not p.numbers and alike(p, columns[0])]:
        reason = f"{quote(unsure[0].name)} may be a rater too"
        raise puzzle.doubt(reason, choosing(columns), choosing(columns + unsure))
    # Two raters who spell the labels differently are read, and then flagged.
    pair = len(columns) == 2 and not (o.item and puzzle.table.groups(o.item) < puzzle.table.n_rows)
    few = all(len(p.values) <= MANY_VALUES and not p.has(LABEL) for p in columns)
    if len(group) == len(columns) or (pair and few):
        return names_of(columns)
    if not group:
        raise puzzle.doubt("no two columns hold the same labels")
    odd = quoted(names_of(p for p in columns if p not in group))
    reason = f"the labels in {odd} are unlike those of the other columns"
    raise puzzle.doubt(reason, choosing(group), choosing(columns))


def _refuse_other_layouts(puzzle: Puzzle, o: Options, columns: list[Profile]) -> None:
    if _look_like_votes(columns):
        votes = replace(o, counts=tuple(p.name for p in columns))
        reason = "the columns may hold votes per label, or one rater each"
        raise puzzle.doubt(reason, votes, replace(o, raters=names_of(columns)))
    if all(p.words[:1] and p.words[0] in QUESTION for p in columns):
        raise puzzle.doubt("the columns look like questions, and none names the rater")


def _look_like_votes(columns: list[Profile]) -> bool:
    """Whole numbers whose row sums vary far less than the columns do, as ratings' never would."""
    if not all(p.numbers and min(p.numbers) >= 0 and not p.fractional for p in columns):
        return False
    cells = [[key_of(cell) for cell in p.sample.cells()] for p in columns]
    votes = np.array([[key if isinstance(key, float) else 0 for key in row] for row in cells])
    # Gaps read as zeros make a sparse design look a little like votes too.
    gaps = any(p.filled < len(p.sample) for p in columns)
    steady = votes.sum(0).var() < (0.05 if gaps else 0.6) * votes.var(1).sum()
    return bool(steady and votes.min() == 0 and np.median(votes.sum(0)) >= 2)


def _questions(names: Sequence[str]) -> list[tuple[str, ...]]:
    """For headings such as a_tone, a_topic, b_tone and b_topic, each question's columns."""
    for pattern in (r"(.+?)[ _.:-]+(.+)", r"(.+)[ _.:-]+(.+)"):
        parts = {name: found.groups() for name in names if (found := re.fullmatch(pattern, name))}
        heads, tails = ({pair[k] for pair in parts.values()} for k in (0, 1))
        if min(len(heads), len(tails)) > 1 and len(heads) * len(tails) == len(parts):
            side = int(not all(RATER & set(words_of(tail)) for tail in tails))
            questions = sorted((heads, tails)[side])
            return [tuple(n for n, pair in parts.items() if pair[side] == q) for q in questions]
    return []
