"""What a person is told when training does not fit on the GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samekind.errors import InputError


@contextmanager
def explaining_lack_of_memory() -> Iterator[None]:
    """Turn the GPU's running out of memory into a message that names the settings to lower.

    The batch is not shrunk automatically, as an encoder's is, because its size changes what is learnt.
    """
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            "The GPU has too little free memory for this training. Pass a smaller --set batch_size=N or "
            "--set image_size=N, or --set device=cpu."
        ) from error
