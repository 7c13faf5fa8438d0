"""Token ids as Rigbook wrote them. No text and no tokenizer is used on this side."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Step:
    ids: NDArray[np.integer]
    #: The index of the first token of type 1.
    second_text: int


@dataclass(frozen=True)
class Row:
    label: int
    #: One, or those of a chain. The last is the judged call.
    steps: list[Step]

    @property
    def tokens(self) -> int:
        return sum(len(step.ids) for step in self.steps)


def read_rows(path: Path) -> list[Row]:
    """Each row is a byte (its label), a uint32 (a size), and the request that an audit would store."""
    data = path.read_bytes()
    rows: list[Row] = []
    offset = 0
    while offset < len(data):
        label, size, _layout, width = struct.unpack_from("<BIBB", data, offset)
        offset, end = offset + 7, offset + 5 + size
        steps: list[Step] = []
        while offset < end:
            length, second_text = struct.unpack_from("<II", data, offset)
            steps.append(Step(np.frombuffer(data, f"<u{width}", length, offset + 8), second_text))
            offset += 8 + length * width
        rows.append(Row(label, steps))
    return rows
