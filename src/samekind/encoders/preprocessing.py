"""A model's preprocessing as plain data, so that it can be done without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling


@dataclass(frozen=True)
class Preprocessing:
    resize: Sequence[int]
    """The short side, or the height and width to squeeze a picture to."""
    crop: Sequence[int]
    """The height and width of the central part that is kept."""
    resampling: str
    mean: Sequence[float]
    std: Sequence[float]

    @classmethod
    def of_transform(cls, transform: Any) -> "Preprocessing | None":
        """From torchvision's steps, if they are the usual ones."""
        steps = {type(step).__name__: step for step in transform.transforms}
        if not (resize := steps.get("Resize")) or not (normalise := steps.get("Normalize")):
            return None
        size = np.ravel(resize.size).tolist()
        crop = list(steps["CenterCrop"].size) if "CenterCrop" in steps else size
        mean, std = ([float(value) for value in values] for values in (normalise.mean, normalise.std))
        return cls(size, crop, resize.interpolation.name, mean, std) if len(crop) == 2 else None

    def apply(self, image: Image) -> NDArray[np.uint8]:
        """(height, width, 3). It rounds as torchvision does."""
        if len(self.resize) == 1:
            width, height = (int(self.resize[0] * side / min(image.size)) for side in image.size)
        else:
            height, width = self.resize
        top, left = round((height - self.crop[0]) / 2), round((width - self.crop[1]) / 2)
        resized = image.resize((width, height), Resampling[self.resampling])
        return np.asarray(resized.crop((left, top, left + self.crop[1], top + self.crop[0])))
