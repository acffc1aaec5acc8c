"""What a person is told when training does not fit on the GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samekind.errors import InputError

_SETTINGS_ADVICE = "Pass a smaller --set batch_size=N or --set image_size=N, or --set device=cpu."


class _LackOfMemory(InputError):
    """The GPU has run out of memory."""


@contextmanager
def explaining_lack_of_memory(advice: str = _SETTINGS_ADVICE) -> Iterator[None]:
    """Turn the GPU's running out of memory into a message with some advice.

    Of two such blocks, one within the other, the outer one gives the advice.

    The batch is not shrunk automatically, as an encoder's is, because its size changes what is learnt.
    """
    try:
        yield
    except (torch.OutOfMemoryError, _LackOfMemory) as error:
        raise _LackOfMemory(f"The GPU has too little free memory for this training. {advice}") from error
