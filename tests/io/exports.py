"""The two raters of helpers.py as each tool would export them, with what must not be counted."""

import json

import pandas as pd

from tests.helpers import A, B, lines

ITEMS = [(i, f"The text of item {i}", {"A": A[i], "B": B[i]}) for i in range(8)]


def choice(label, name="spam"):
    return {"from_name": name, "type": "choices", "value": {"choices": [label]}}


def annotation(user, label, day=2, **more):
    return {
        "completed_by": user,
        "result": [choice(label)],
        "created_at": f"2024-01-0{day}T10:00:00Z",
        **more,
    }


LABEL_STUDIO = [
    {
        "id": i,
        "data": {"text": text},
        "annotations": [
            annotation(1, said["A"], ground_truth=True),
            annotation(2, said["B"]),
            annotation(2, "outdated", day=1),
            annotation(3, "no", was_cancelled=True),
            annotation(4, "no", reviews=[{"accepted": False}]),
        ],
        "drafts": [annotation(5, "no")],
        "predictions": [{"model_version": "m", "result": [choice("no")]}],
    }
    for i, text, said in ITEMS
]
LABEL_STUDIO_MIN = [
    {
        "id": i,
        "text": text,
        "source": "web",
        "spam": label,
        "annotator": who,
        "annotation_id": f"{i}{who}",
        "lead_time": i,
    }
    for i, text, said in ITEMS
    for who, label in said.items()
] + [{"id": 9, "text": "Nobody saw this one"}]
PRODIGY = [
    {
        "text": text,
        "_input_hash": i,
        "_task_hash": f"{i}{who}",
        "options": [{"id": "yes"}, {"id": "no"}],
        "accept": [label],
        "answer": {"C": "ignore", "D": "reject"}.get(who, "accept"),
        "_annotator_id": who,
    }
    for i, text, said in ITEMS
    for who, label in (said | {"C": "no", "D": "no"}).items()
]
PRODIGY_BINARY = [
    {
        "_input_hash": i // 2,
        "label": "PQ"[i % 2],
        "answer": "accept" if label == "yes" else "reject",
        "_session_id": who,
    }
    for i, _, said in ITEMS
    for who, label in said.items()
]
ARGILLA = [
    {
        "id": f"r{i}",
        "fields": {"text": text},
        "status": "pending",
        "suggestions": {"spam": {"value": "no", "agent": "m"}},
        "responses": {
            "spam": [{"user_id": who, "value": label} for who, label in said.items()],
            "comment": [{"user_id": "A", "value": f"I was unsure about number {i}"}],
        },
    }
    for i, text, said in ITEMS
]
ARGILLA_FLAT = [
    {
        "id": f"r{i}",
        "text": text,
        "spam.responses": [*said.values(), "no", "no"],
        "spam.responses.users": [*said, "C", "D"],
        "spam.responses.status": ["submitted", "submitted", "draft", "discarded"],
        "spam.suggestion": "no",
    }
    for i, text, said in ITEMS
]
DOCCANO_OLD = [
    {
        "id": i,
        "text": text,
        "annotations": [{"user": who, "label": int(x == "yes")} for who, x in said.items()],
    }
    for i, text, said in ITEMS
]
DOCCANO = {
    who: lines(
        {"id": i, "text": text, "label": [said[who]] if who in said else [], "Comments": []}
        for i, text, said in ITEMS
    )
    for who in ("A", "B", "admin")
}
WORK = [(i, text, who, x) for i, text, said in ITEMS for who, x in (said | {"C": "no"}).items()]
MTURK = (
    pd.DataFrame(
        {
            "HITId": f"H{i}",
            "WorkerId": who,
            "AssignmentStatus": "Rejected" if who == "C" else "Submitted",
            "SubmitTime": "Sun May 17 10:28:21 PDT 2020",
            "Input.text": text,
            "Answer.spam.yes": label == "yes",
            "Answer.spam.no": label == "no",
            "Answer.feedback": "Thanks" if i == 0 else "",
        }
        for i, text, who, label in WORK
    )
    .to_csv(index=False)
    .replace("\n", ",Approve,Reject\n", 1)
)
TOLOKA = pd.DataFrame(
    {
        "INPUT:text": text,
        "OUTPUT:spam": label,
        "GOLDEN:spam": "yes" if i < 4 else "",
        "ASSIGNMENT:task_id": f"t{i}",
        "ASSIGNMENT:worker_id": who,
        "ASSIGNMENT:status": "REJECTED" if who == "C" else "APPROVED",
    }
    for i, text, who, label in WORK
).to_csv(index=False, sep="\t")

NESTED = [
    LABEL_STUDIO,
    LABEL_STUDIO_MIN,
    PRODIGY,
    PRODIGY_BINARY,
    ARGILLA,
    ARGILLA_FLAT,
    DOCCANO_OLD,
]
TEXTS = [
    MTURK,
    TOLOKA,
    json.dumps(LABEL_STUDIO_MIN),
    pd.DataFrame(LABEL_STUDIO_MIN).to_csv(index=False),
]
