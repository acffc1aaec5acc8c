"""3D files to meshes and point clouds."""

from pathlib import Path

import numpy as np

from samekind.formats import limits
from samekind.formats.digests import stored_bytes
from samekind.formats.files import is_lfs_pointer, open_regular
from samekind.formats.readers import FORMAT_BY_SUFFIX
from samekind.formats.shape import Shape
from samekind.formats.soundness import sound
from samekind.formats.turns import holding_a_file
from samekind.formats.unreadable import UnreadableFile


@holding_a_file()
def read_shape(path: Path) -> Shape:
    """The file's geometry, without its non-finite points and the faces that use them.

    Raises `UnreadableFile`. Safe to call from many threads.
    """
    if (shape_format := FORMAT_BY_SUFFIX.get(path.suffix.lower())) is None:
        raise UnreadableFile(f"it is in no 3D format that is read; save it as {', '.join(FORMAT_BY_SUFFIX)}")
    with open_regular(path) as file, np.errstate(all="ignore"):
        try:
            limits.check_bytes(stored_bytes(path), limits.MAX_BYTES)
            if is_lfs_pointer(file.read(64)):
                raise UnreadableFile("the file is a Git LFS pointer; fetch the model with git lfs pull")
            file.seek(0)
            return sound(shape_format.read(file))
        except (UnreadableFile, ImportError):
            raise
        except MemoryError as error:
            raise UnreadableFile("the model does not fit in memory; save a simplified copy") from error
        except Exception as error:  # damage shows as anything from KeyError to struct.error
            raise UnreadableFile(
                f"the file is truncated or damaged ({str(error).strip()[:200]}); copy or export it again"
            ) from error
