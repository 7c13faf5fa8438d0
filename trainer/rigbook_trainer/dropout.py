from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

LEVELS = 2**16


class QuickDropout(TorchFunctionMode):
    """PyTorch draws a CPU's dropout masks number by number on one core, which is over a third of a step.

    Within this, they are cut from NumPy's raw bits instead.
    """

    def __init__(self, seed: np.random.SeedSequence) -> None:
        super().__init__()
        self.bits = np.random.PCG64(seed)

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (self.dropout if func is torch.nn.functional.dropout else func)(*args, **(kwargs or {}))

    def dropout(self, values: Tensor, p: float, training: bool, inplace: bool) -> Tensor:
        if not training or p == 0:
            return values
        draws = self.bits.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
        kept = torch.from_numpy((draws >= round(p * LEVELS)).view(np.uint8)).view(values.shape)
        return values * kept.to(values.dtype).mul_(1 / (1 - p))
