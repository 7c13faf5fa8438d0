"""A batch is drawn at random, and only then split by length. So the split saves padding and changes no gradient."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from .rows import Row, Step

#: The tokens whose activations are held at once.
TOKENS_AT_ONCE = 4096
#: Kernels are compiled for each shape, so there should be few.
LENGTH_STEP = 16


def batches_of(rows: Sequence[Row], size: int, seed: int, epoch: int) -> list[list[Row]]:
    order = np.random.default_rng([seed, epoch]).permutation(len(rows))
    return [[rows[index] for index in order[start : start + size]] for start in range(0, len(rows), size)]


def portions(rows: Sequence[Row]) -> Iterator[list[int]]:
    """The rows' indices, longest first, in portions that fit into memory."""
    portion: list[int] = []
    tokens = 0
    for index in sorted(range(len(rows)), key=lambda index: -rows[index].tokens):
        if portion and tokens + rows[index].tokens > TOKENS_AT_ONCE:
            yield portion
            portion, tokens = [], 0
        portion.append(index)
        tokens += rows[index].tokens
    yield portion


def by_length(steps: Sequence[Step], most_padding: int) -> list[list[int]]:
    """The steps' indices, in groups. A group ends where padding the rest to its length costs more than a pass."""
    order = sorted(range(len(steps)), key=lambda index: -len(steps[index].ids))
    groups: list[list[int]] = []
    for rank, index in enumerate(order):
        gap = padded(steps[groups[-1][0]]) - padded(steps[index]) if groups else 0
        if not groups or gap * (len(order) - rank) > most_padding:
            groups.append([])
        groups[-1].append(index)
    return groups


def padded(step: Step) -> int:
    return -(-len(step.ids) // LENGTH_STEP) * LENGTH_STEP


def tensors_of(steps: Sequence[Step], padding: int, longest: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Ids, mask and token types. `longest` is the most that the encoder takes."""
    length = max(max(len(step.ids), min(padded(step), longest)) for step in steps)
    ids = np.full((len(steps), length), padding, np.int64)
    mask, types = np.zeros_like(ids), np.zeros_like(ids)
    for row, step in enumerate(steps):
        ids[row, : len(step.ids)] = step.ids
        mask[row, : len(step.ids)] = 1
        types[row, step.second_text : len(step.ids)] = 1
    return torch.from_numpy(ids), torch.from_numpy(mask), torch.from_numpy(types)
