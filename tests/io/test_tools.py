import io
import json
import zipfile

import pandas as pd
import pytest

from agreement import InputError, report
from tests.helpers import lines, note
from tests.io import exports
from tests.io.exports import ITEMS, annotation


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.jsonl", text)
    return buffer.getvalue()


EXPORTS = {
    "Label Studio": (
        json.dumps(exports.LABEL_STUDIO),
        dict.fromkeys(["skipped", "drafts", "rejected", "predictions", "conflicting_ratings"], 8),
    ),
    "Label Studio JSON-MIN": (json.dumps(exports.LABEL_STUDIO_MIN), {"unannotated": 1}),
    "Label Studio CSV": (exports.TEXTS[-1], {"unannotated": 1}),
    "Prodigy": (lines(exports.PRODIGY), {"skipped": 8, "rejected": 8}),
    "Prodigy binary": (lines(exports.PRODIGY_BINARY), {}),
    "Argilla": (json.dumps(exports.ARGILLA), {"predictions": 8, "unknown_status": 0}),
    "Argilla flattened": (
        lines(exports.ARGILLA_FLAT),
        {"drafts": 8, "skipped": 8, "predictions": 8},
    ),
    "Argilla CSV": (pd.DataFrame(exports.ARGILLA_FLAT).to_csv(index=False), {"drafts": 8}),
    "Prodigy in two datasets": (
        lines(
            task | {"_session_id": f"week{task['_input_hash'] % 2}-{task['_session_id']}"}
            for task in exports.PRODIGY_BINARY
        ),
        {"merged_raters": 0},
    ),
    "Argilla Parquet": (pd.DataFrame(exports.ARGILLA_FLAT).to_parquet(), {"drafts": 8}),
    "doccano": (zipped(exports.DOCCANO), {"unannotated": 8}),
    "doccano 1.2": (lines(exports.DOCCANO_OLD), {}),
    "Mechanical Turk": (exports.MTURK, {"rejected": 8}),
    "Toloka": (exports.TOLOKA, {"rejected": 8}),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports_need_no_options_and_count_only_submitted_work(write, tool):
    content, left_out = EXPORTS[tool]
    result = report(write(content, "export"))
    assert (result.headline.value, result.question.n_items, result.question.n_raters) == (0.5, 8, 2)
    assert tool.split()[0] in note(result, "export").message
    assert {code: note(result, code).count for code in left_out} == left_out


def test_the_review_queue_has_the_exports_text(write):
    queue = report(write(json.dumps(exports.LABEL_STUDIO), "export.json")).disputes()
    assert queue["text"].tolist() == ["The text of item 3", "The text of item 4"]


def test_tolokas_control_tasks_are_the_truth(write):
    raters = report(write(exports.TOLOKA, "pool.tsv")).question.raters
    assert [rater.accuracy.value for rater in raters] == [1, 0.75]


def test_separate_label_studio_installs_are_joined_on_content(write):
    paths = [
        write(
            json.dumps(
                [
                    {
                        "id": first + step * i,
                        "data": {"image": f"/data/upload/{first}/{prefix}-img_{i}.jpg"},
                        "annotations": [annotation(1, said[who])],
                    }
                    for i, _, said in ITEMS
                ]
            ),
            f"{who}.json",
        )
        for who, first, step, prefix in (("A", 1, 1, "0a1b2c3d"), ("B", 8, -1, "ffee0011"))
    ]
    result = report(paths)
    assert (result.headline.value, list(result.question.marginals)) == (0.5, ["A", "B"])


def test_label_studio_ratings_and_several_choices_in_csv(write):
    frame = pd.DataFrame(exports.LABEL_STUDIO_MIN[:-1])
    frame["stars"] = frame["spam"].map({"yes": '[{"rating": 5}]', "no": '[{"rating": 1}]'})
    frame["spam"] = frame["spam"].replace("yes", '{"choices": ["ad", "scam"]}')
    spam, stars = report(write(frame.to_csv(index=False))).questions
    assert (stars.labels, stars.estimate.value) == (["1", "5"], 0.5)
    assert {one.label: one.kappa.value for one in spam.label_sets} == {
        "ad": 0.5,
        "no": 0.5,
        "scam": 0.5,
    }


def test_mturk_forms_packed_as_json(write):
    frame = pd.DataFrame(
        {
            "HITId": i,
            "WorkerId": who,
            "Answer.taskAnswers": json.dumps([{"spam": {"label": label}}]),
        }
        for i, _, said in ITEMS
        for who, label in said.items()
    )
    assert report(write(frame.to_csv(index=False))).headline.value == 0.5


SPAN = {"start": 0, "end": 3, "labels": ["ORG"]}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(
            [
                {
                    "id": 1,
                    "data": {},
                    "annotations": [
                        {"completed_by": 1, "result": [{"type": "labels", "value": SPAN}]}
                    ],
                }
            ]
        ),
        lines([{"id": 1, "annotator": 1, "annotation_id": 1, "lead_time": 1, "label": [SPAN]}] * 2),
        lines(
            [{"_input_hash": 1, "answer": "accept", "_view_id": "ner_manual", "spans": [SPAN]}] * 2
        ),
        json.dumps(
            [{"id": 1, "fields": {}, "responses": {"ner": [{"user_id": "A", "value": [SPAN]}]}}]
        ),
        zipped(dict.fromkeys("AB", lines([{"id": 1, "text": "t", "label": [[0, 3, "ORG"]]}] * 2))),
    ],
    ids=["Label Studio", "JSON-MIN", "Prodigy", "Argilla", "doccano"],
)
def test_span_tasks_get_a_clear_message(write, content):
    with pytest.raises(InputError, match=r"spans .* not supported"):
        report(write(content, "export"))


def test_a_shared_doccano_project_says_why_it_cannot_be_used(write):
    with pytest.raises(InputError, match="shared project"):
        report(write(zipped({"all": exports.DOCCANO["A"]}), "export.zip"))
