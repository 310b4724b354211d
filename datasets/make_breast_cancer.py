"""Write out-of-fold predictions and scores on Breast Cancer Wisconsin. Needs scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "forest": RandomForestClassifier(n_estimators=300, random_state=0),
}


def predictions(features: np.ndarray, malignant: np.ndarray, cases: np.ndarray) -> pd.DataFrame:
    """Five-fold, trained on these cases alone. A score is the probability of "malignant"."""
    names = np.array(["benign", "malignant"])
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    x, y = features[cases], malignant[cases]
    scores = {
        name: cross_val_predict(model, x, y, cv=folds, method="predict_proba")[:, 1].round(6)
        for name, model in MODELS.items()
    }
    labels = {name: names[(score >= 0.5).astype(int)] for name, score in scores.items()}
    return pd.DataFrame(
        {"case": cases, "truth": names[y]} | labels | {f"{n}_score": s for n, s in scores.items()}
    )


if __name__ == "__main__":
    data = load_breast_cancer()
    is_malignant = (data.target_names[data.target] == "malignant").astype(int)
    few = np.random.default_rng(0).choice(np.flatnonzero(is_malignant), 18, replace=False)
    samples = {
        "breast_cancer.csv": np.arange(len(is_malignant)),
        "breast_cancer_rare.csv": np.union1d(np.flatnonzero(is_malignant == 0), few),
    }
    for file, chosen in samples.items():
        frame = predictions(data.data, is_malignant, chosen)
        frame.to_csv(Path(__file__).with_name(file), index=False)
