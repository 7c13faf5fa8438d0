"""The Transformers Trainer on Rigbook's token ids: `peer.py FOLDER [group_by_length]`. Prints its training time."""

import json
import sys
from pathlib import Path

from rigbook_trainer.job import read_job
from rigbook_trainer.rows import read_rows
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

job = read_job(Path(sys.argv[1]))
rows = [{"input_ids": row.steps[0].ids.tolist(), "labels": row.label} for row in read_rows(job.folder / "epoch-0.ids")]
order = {"train_sampling_strategy": sys.argv[2]} if sys.argv[2:] else {}
arguments = TrainingArguments(job.folder / "peer", num_train_epochs=1, save_strategy="no", disable_tqdm=True, **order)
trainer = Trainer(
    AutoModelForSequenceClassification.from_pretrained(job.encoder),
    arguments,
    train_dataset=rows,
    processing_class=AutoTokenizer.from_pretrained(job.encoder),
)
result = trainer.train()
assert result.global_step == -(-len(rows) // arguments.per_device_train_batch_size)
print(json.dumps({"seconds": result.metrics["train_runtime"]}))
