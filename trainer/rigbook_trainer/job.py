import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    batch: int
    weight_decay: float
    warmup: float
    validations: int
    checkpoint: Literal["best", "last"]
    precision: Literal["auto", "float32", "bfloat16"]


@dataclass(frozen=True)
class Job:
    folder: Path
    encoder: str
    seed: int
    recipe: Recipe
    device: str
    threads: int
    padding: int
    token_types: bool
    #: The size of a chain's memory; None for single steps.
    memory: int | None


def read_job(folder: Path) -> Job:
    fields = json.loads((folder / "job.json").read_text("utf-8"))
    return Job(**{**fields, "folder": folder, "recipe": Recipe(**fields["recipe"])})
