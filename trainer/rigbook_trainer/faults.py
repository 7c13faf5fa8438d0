import errno

import torch


class Fault(Exception):
    """A failure that Rigbook can name, by its code."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


def code_of(error: BaseException | None) -> str:
    """PyTorch reports a full disk or memory as a RuntimeError, sometimes while handling the real cause."""
    code = "trainer-failed"
    while error is not None:
        words = str(error).lower()
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
            phrase in words for phrase in ("out of memory", "allocate memory", "not enough memory", "bad_alloc")
        ):
            return "out-of-memory"
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return "disk-full"
        if isinstance(error, Fault):
            code = error.code
        error = error.__cause__ or error.__context__
    return code
