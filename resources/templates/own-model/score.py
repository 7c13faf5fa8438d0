"""A scikit-learn pipeline as a subject: one JSON object in, one score out, line by line."""

import csv
import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

# Load your own model here. This one is trained as it starts.
with open("train.csv", encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
model = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 3), lowercase=False), LogisticRegression(C=10))
model.fit([row["action"] for row in rows], [int(row["label"]) for row in rows])

for line in sys.stdin:
    row = json.loads(line)
    print(json.dumps({"n": row["n"], "score": model.predict_proba([row["action"]])[0, 1]}))
