"""The episodes of agent.ts in Inspect AI: URL MODEL EPISODES CALLS LOGS. It prints the share that succeeded."""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool
from inspect_ai.util import store

url, model, episodes, calls, logs = sys.argv[1:]


@tool
def add():
    async def execute(note: str):
        """Adds one to the count.

        Args:
            note: Why.
        """
        store().set("count", store().get("count", 0) + 1)
        return store().get("count")

    return execute


@scorer(metrics=[accuracy()])
def counted():
    async def score(state, target):
        return Score(value=CORRECT if state.store.get("count") == int(calls) else INCORRECT)

    return score


samples = [Sample(input=f"Job {number}. Count to {calls}.") for number in range(int(episodes))]
task = Task(dataset=samples, solver=[use_tools(add()), generate()], scorer=counted())
[log] = eval(task, model=f"ollama/{model}", model_base_url=f"{url}/v1", max_connections=1, max_samples=1, display="none", log_dir=logs)
print(log.results.scores[0].metrics["accuracy"].value)
