import os
from pathlib import Path
from typing import Any

import torch


def save(state: object, path: Path) -> None:
    """The file is replaced whole or not at all."""
    partial = path.with_suffix(".partial")
    try:
        # Through Python's file, whose error says that the disk is full.
        with partial.open("wb") as file:
            torch.save(state, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path) -> Any:
    return torch.load(path, map_location="cpu", weights_only=True)
