"""From a file to what it holds."""

from samekind.formats.images import MAX_PIXELS, read_image, thumbnail
from samekind.formats.kinds import kind_of
from samekind.formats.unreadable import UnreadableFile

__all__ = ["MAX_PIXELS", "UnreadableFile", "kind_of", "read_image", "thumbnail"]
