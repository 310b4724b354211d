"""Write simulated_project.csv: eight simulated raters sort 1,500 tickets, three to a ticket.

The faults that a report should find:
  - "billing" and "refund" are confused by everyone
  - rater_3 is careless, and answers at random on two items in five
  - rater_6 never uses "account"
And two things that only look like faults:
  - rater_8 is as good as anyone, but gets all the hard items
  - in week_4 most tickets are "shipping"; the raters work as always
"""

from pathlib import Path

import numpy as np
import pandas as pd

LABELS = np.array(["billing", "refund", "shipping", "account", "other"])
BILLING, REFUND, SHIPPING, ACCOUNT, OTHER = range(5)
USUAL_MIX = [0.26, 0.24, 0.22, 0.16, 0.12]
SKEWED_MIX = [0.02, 0.02, 0.92, 0.02, 0.02]
CARELESS, AVOIDS_A_LABEL, GETS_HARD_ITEMS = 2, 5, 7


def simulate(seed: int, *, faults: bool = True, per_batch: int = 300) -> pd.DataFrame:
    """One row a rating. Unlike the file, the frame has every item's true label."""
    rng = np.random.default_rng(seed)
    batch = np.repeat(np.arange(1, 6), per_batch)
    n = len(batch)
    truth = rng.choice(5, n, p=USUAL_MIX)
    hard = np.zeros(n, bool)
    if faults:
        truth = np.where(batch == 4, rng.choice(5, n, p=SKEWED_MIX), truth)
        hard = rng.random(n) < 0.15
    draw = rng.random((n, 8))
    draw[hard, GETS_HARD_ITEMS] = -1
    rater = np.sort(draw.argsort(1)[:, :3])

    def sometimes(chance: object) -> np.ndarray:
        return rng.random((n, 3)) < chance

    def guess() -> np.ndarray:
        return rng.integers(5, size=(n, 3))

    label = np.where(sometimes(np.where(hard, 0.45, 0.06)[:, None]), guess(), truth[:, None])
    if faults:
        label = np.where((label <= REFUND) & sometimes(0.22), BILLING + REFUND - label, label)
        label = np.where((rater == CARELESS) & sometimes(0.4), guess(), label)
        label = np.where((rater == AVOIDS_A_LABEL) & (label == ACCOUNT), OTHER, label)
    return pd.DataFrame(
        {
            "item": np.repeat([f"t{i + 1:04}" for i in range(n)], 3),
            "batch": np.repeat([f"week_{week}" for week in batch], 3),
            "rater": [f"rater_{j + 1}" for j in rater.ravel()],
            "label": LABELS[label.ravel()],
            "gold": np.repeat(LABELS[truth], 3),
        }
    )


if __name__ == "__main__":
    project = simulate(seed=0)
    project["gold"] = project["gold"].where(project["item"].str.endswith("0"))
    project.to_csv(Path(__file__).with_name("simulated_project.csv"), index=False)
