"""What a researcher would write instead of `rigbook scan`: n-gram counts and a cross-validated linear model, field by field."""

import json
import sys

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

with open(sys.argv[1], encoding="utf-8") as file:
    rows = [json.loads(line) for line in file]
labels, tasks = [row["label"] for row in rows], [row["task"] for row in rows]
scores = []
for field in sys.argv[2:]:
    counts = CountVectorizer(ngram_range=(1, 2), binary=True).fit_transform([row[field] for row in rows])
    folds = cross_val_score(LogisticRegression(), counts, labels, groups=tasks, cv=GroupKFold(5), scoring="balanced_accuracy")
    scores.append(folds.mean())
print(max(scores))
