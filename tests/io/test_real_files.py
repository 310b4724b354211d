"""Public data sets that are not part of the project. AGREEMENT_REAL_DATA names their folder.

The figures are from the krippendorff package and scikit-learn.
"""

import os
from pathlib import Path

import pytest
from pytest import approx

import agreement

FOLDER = Path(os.environ.get("AGREEMENT_REAL_DATA", ""))
pytestmark = pytest.mark.skipif(not (FOLDER / "xsum").is_dir(), reason="needs the public data sets")
XSUM = {"item": ["bbcid", "system"], "missing": "NULL"}
EMOTIONS = "neutral,happiness,surprise,sadness,anger,disgust,fear,contempt,unknown,NF"


def files(pattern):
    return sorted(FOLDER.glob(pattern))


@pytest.mark.parametrize(
    ("pattern", "options", "alpha", "n_items"),
    [
        ("pandalm/testset*", {}, 0.864221, 999),
        ("nordiachange/*.tsv", {"missing": 0, "order": "1,2,3,4"}, 0.761043, 4024),
        ("xsum/*.csv", XSUM, 0.773606, 1858),
        ("ferplus/*.csv", {"counts": EMOTIONS}, 0.515067, 35887),
        ("presto/single*", {}, 0.682557, 593),
        ("reprohum/*.xlsx", {"item": "Input.code", "label": "Answer.best_coh"}, 0.128966, 200),
        ("mturk/*.csv", {}, 0.185349, 42),
        ("toloka/*.tsv", {}, 0.772181, 130),
    ],
)
def test_each_data_set_gives_its_figure(pattern, options, alpha, n_items):
    found = agreement.report(files(pattern), **options).headline
    assert (found.value, found.n_items) == (approx(alpha, abs=1e-6), n_items)


def test_slices_and_pairs():
    by_system = agreement.report(files("xsum/*.csv"), by="system", **XSUM).batches()["headline"]
    assert by_system.tolist() == approx([0.794465, 0.681055, 0.788804, 0.779062], abs=1e-6)
    for pattern, kappas in (
        ("pandalm/testset*", [0.852023, 0.878944, 0.861661]),
        ("presto/multi*", [0.423893, 0.643346, 0.477619]),
    ):
        assert agreement.report(files(pattern)).pairwise()["kappa"].tolist() == approx(
            kappas, abs=1e-6
        )


def test_two_judges_in_files_of_their_own():
    found = agreement.judge(
        files("pandalm/*.json"), judge=["gpt_result", "pandalm_result"], map="Tie=0"
    )
    assert [(one.n_items, one.verdict) for one in found.result.judges] == [(999, "fail")] * 2
