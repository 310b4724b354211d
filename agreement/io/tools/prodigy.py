"""Prodigy: JSON Lines with one decision a line."""

from agreement.io.options import Options
from agreement.io.table import Table
from agreement.io.tools.shared import Collector, has, mapping, records

NAME = "Prodigy"


def recognises(table: Table) -> bool:
    return has(table, "_input_hash", "answer")


def read(source: Table) -> tuple[Table, Options]:
    found = Collector(source)
    tasks, files = records(source), source.files.cells()
    several = any(
        mapping(task.get("config")).get("choice_style") == "multiple"
        or (isinstance(task.get("accept"), list) and len(task["accept"]) > 1)
        for task in tasks
    )
    for row, task in enumerate(tasks):
        item, answer, view = task.get("_input_hash"), task.get("answer"), str(task.get("_view_id"))
        choice = task.get("options") is not None or task.get("accept") is not None
        if answer == "ignore":
            found.left_out["skipped"] += 1
            continue
        if choice and answer == "reject":
            found.left_out["rejected"] += 1
            continue
        if choice:
            answers = {"accept": task.get("accept") or ([] if several else None)}
        elif (
            "manual" in view
            or view == "relations"
            or (task.get("spans") and view != "ner" and not task.get("label"))
        ):
            found.spans.add("spans")
            continue
        else:
            # A yes-or-no question is asked of one text once for each label or suggested span.
            asked = task.get("_task_hash") if view == "ner" else task.get("label")
            item, answers = item if asked is None else f"{item} {asked}", {"answer": answer}
        rater = task.get("_annotator_id") or task.get("_session_id") or files[row]
        fields = {name: task.get(name) for name in ("id", "text", "label", "meta")}
        found.add(row, item, rater, answers, fields, task.get("_timestamp"))
    return found.finish()
