"""Thresholds, slices and calibration by scikit-learn, for the rows on stdin."""

import json
import sys

import numpy
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, confusion_matrix, roc_curve

given = json.load(sys.stdin)
labels, scores, teams = (numpy.array([row[key] for row in given["rows"]]) for key in ("label", "score", "team"))
rates, _, thresholds = roc_curve(labels, scores, drop_intermediate=False)
threshold = thresholds[rates <= given["rate"]].min()
positive, mean = calibration_curve(labels, scores, n_bins=10)
slices = {
    team: confusion_matrix(labels[teams == team], scores[teams == team] >= threshold, labels=[0, 1]).ravel().tolist()
    for team in set(teams.tolist())
}
figures = {"brier": brier_score_loss(labels, scores), "positive": positive.tolist(), "mean": mean.tolist()}
print(json.dumps({"threshold": threshold, "slices": slices, **figures}))
