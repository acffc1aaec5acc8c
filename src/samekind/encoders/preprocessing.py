"""A model's preprocessing as plain data, so that it can be applied without PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling


@dataclass(frozen=True)
class Preprocessing:
    """A resize, a central crop, and the mean and standard deviation that normalise each channel.

    The field names are stored in the metadata of converted models, so they must not change.

    >>> from PIL.Image import new
    >>> preprocessing = Preprocessing([256], [224, 224], "BICUBIC", mean=[0.5] * 3, std=[0.5] * 3)
    >>> preprocessing.apply(new("RGB", (640, 480))).shape
    (224, 224, 3)
    """

    resize: Sequence[int]
    """One number is the length of the short side. Two are the height and width to squeeze a picture to."""
    crop: Sequence[int]
    """These are the height and width of the central part that is kept."""
    resampling: str
    """This is the name of one of Pillow's resampling filters."""
    mean: Sequence[float]
    std: Sequence[float]

    @classmethod
    def of_transform(cls, transform: Any) -> "Preprocessing | None":
        """Describe a torchvision transform, or return None if it is not of the usual form."""
        steps = {type(step).__name__: step for step in transform.transforms}
        if "Resize" not in steps or "Normalize" not in steps:
            return None
        resize, normalise = steps["Resize"], steps["Normalize"]
        size = np.ravel(resize.size).tolist()
        crop = list(steps["CenterCrop"].size) if "CenterCrop" in steps else size
        mean = [float(value) for value in normalise.mean]
        std = [float(value) for value in normalise.std]
        return cls(size, crop, resize.interpolation.name, mean, std) if len(crop) == 2 else None

    def apply(self, image: Image) -> NDArray[np.uint8]:
        """Resize and crop the picture to (height, width, 3) bytes, rounding as torchvision does.

        The normalisation is left to the converted model.
        """
        if len(self.resize) == 1:
            width, height = (int(self.resize[0] * side / min(image.size)) for side in image.size)
        else:
            height, width = self.resize
        top, left = round((height - self.crop[0]) / 2), round((width - self.crop[1]) / 2)
        resized = image.resize((width, height), Resampling[self.resampling])
        return np.asarray(resized.crop((left, top, left + self.crop[1], top + self.crop[0])))
