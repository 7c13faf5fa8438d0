"""Reads the logs in a folder with Inspect AI, and prints what it understood as JSON."""

import json
import sys

from inspect_ai.log import list_eval_logs, read_eval_log

found = {}
for info in list_eval_logs(sys.argv[1]):
    log = read_eval_log(info)
    assert read_eval_log(info, header_only=True).eval.model == log.eval.model
    found[f"{log.eval.task} {log.eval.model}"] = {
        "status": log.status,
        "accuracy": {score.name: score.metrics["accuracy"].value for score in log.results.scores},
        "samples": [
            {
                "id": sample.id,
                "epoch": sample.epoch,
                "asked": sample.input[-1].text,
                "reply": sample.output.completion,
                "calls": [call.function for choice in sample.output.choices for call in choice.message.tool_calls or []],
                "values": [score.value for score in (sample.scores or {}).values()],
                "failed": sample.error is not None,
            }
            for sample in log.samples
        ],
    }
print(json.dumps(found))
