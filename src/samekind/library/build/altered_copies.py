"""The features of altered copies of the fitted pictures, for a method that asks for them."""

from collections.abc import Sequence

import numpy as np

from samekind.arrays import Ints
from samekind.collection import Item
from samekind.encoders.pictures.augmentation import encode_altered
from samekind.encoders.pipelines import Pretrained
from samekind.library.build.scan import SourceScan
from samekind.methods.samples import AlteredCopies
from samekind.progress import Progress


def encode_altered_copies(
    scan: SourceScan, items: Sequence[Item], progress: Progress, rows: Ints
) -> AlteredCopies:
    """The copies of the pictures in these rows of `items`. Other kinds of item have none."""
    pipeline = scan.encoder.pipeline
    assert isinstance(pipeline, Pretrained)  # only its encoders read the class names
    digests = {
        row: scan.survey.digests[items[row].path] for row in rows.tolist() if items[row].kind == "image"
    }
    found = encode_altered(pipeline, {digest: items[row].path for row, digest in digests.items()}, progress)
    copies = [(row, copy) for row, digest in digests.items() for copy in found.get(digest, ())]
    return AlteredCopies(
        np.array([row for row, _ in copies], np.int64), np.array([copy for _, copy in copies])
    )
