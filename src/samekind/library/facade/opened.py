"""Opening a library, and reading its items and its audit."""

import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Self, TypeVar

from samekind.arguments import checked
from samekind.encoders import Encoder
from samekind.errors import InputError
from samekind.formats import UnreadableFile
from samekind.library.audit.audit import Audit
from samekind.library.audit.browser import Browser
from samekind.library.audit.summary import Summary
from samekind.library.info import Info
from samekind.library.search.encoding import QueryReader, encoder_of
from samekind.library.sources import PathLike
from samekind.library.store.catalogue import Entry
from samekind.library.store.generation import Generation
from samekind.library.store.snapshot import Snapshot
from samekind.previews import Mesh, mesh_of, thumbnail
from samekind.progress import SILENT, Progress

T = TypeVar("T")


class OpenLibrary:
    """The current snapshot of a library and its encoder, which all other methods of `Library` use."""

    @checked
    def __init__(self, path: PathLike, progress: Progress = SILENT) -> None:
        self.path = Path(path).expanduser().resolve()
        self._progress = progress
        self._snapshot = Snapshot(self.path)
        self._encoders: dict[object, Encoder] = {}
        self._snapshot_lock = threading.RLock()
        self._encoder_lock = threading.Lock()
        for file in self._snapshot.generation.damaged_index:
            progress.note(f"{file} is damaged, so searches are slower. `samekind update` builds it again.")

    def close(self) -> None:
        """Close the library's files, as leaving a `with` block does.

        >>> library.close()
        """
        self._snapshot.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def refresh(self) -> None:
        """Take up the fits, updates and reviews of others. It costs almost nothing if there were none.

        >>> with samekind.Library("photos.library") as other:
        ...     _ = other.decide({8: "red"})
        >>> library.refresh()
        >>> library.item(8).label
        'red'
        """
        if not self._snapshot.is_current():
            self._reopen()

    def info(self) -> Info:
        """The library's sizes, how it was fitted, and its estimated label noise.

        >>> library.info().classes
        {'blue': 8, 'red': 6}
        """
        return Info.of(self._snapshot)

    def item(self, id_: int) -> Entry:
        """The item with this id.

        >>> entry = library.item(8)
        >>> entry.path.name, entry.label, entry.suggested_label
        ('misfiled.png', 'blue', 'red')
        """
        return self._snapshot.find(id_)

    def thumbnail(self, id_: int, size: int = 256) -> bytes:
        """A JPEG of the item, with no side longer than `size`.

        >>> Path("thumbnail.jpg").write_bytes(library.thumbnail(8, size=32)) > 0
        True
        """
        return self._shown(id_, partial(thumbnail, size=size))

    def model(self, id_: int) -> Mesh:
        r"""A 3D item's vertices and faces, simplified if there are too many to draw at once.

        >>> _ = Path("photos/red/sail.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3")
        >>> (added,) = library.update().added
        >>> library.model(added.id).faces.shape
        (1, 3)
        """
        return self._shown(id_, mesh_of)

    def browse(self) -> Browser:
        """A `Browser`, which counts and pages through the items without reading them all.

        >>> library.browse().items("flagged").total
        1
        """
        return Browser(self._snapshot)

    def audit(self) -> Audit:
        """The verdict on every label, with the library's other findings.

        >>> [entry.path.name for entry in library.audit().flagged]
        ['misfiled.png']
        """
        return Audit.of(self.path, self._snapshot)

    def summary(self) -> Summary:
        """The audit's main figures, without the time that reading every item takes.

        >>> library.summary().flagged
        1
        """
        return Summary.of(self._snapshot)

    def _shown(self, id_: int, show: Callable[[Path], T]) -> T:
        """Call `show` on an item's file, and report an unreadable file as an `InputError`."""
        path = self.item(id_).path
        try:
            return show(path)
        except UnreadableFile as error:
            raise InputError(f"{path} cannot be shown: {error}.") from error

    def _reader(self, snapshot: Snapshot, scheduler: str | None = None) -> QueryReader:
        generation = snapshot.generation
        if scheduler is None:
            return QueryReader(generation, partial(self._shared_encoder, generation), self._progress)
        on_cluster = cache(partial(encoder_of, generation, self._progress, scheduler))
        return QueryReader(generation, on_cluster, self._progress)

    def _shared_encoder(self, generation: Generation) -> Encoder:
        """The generation's encoder, whose network stays loaded through reviews, updates and refits."""
        last = generation.record.fit
        key = (last.encoder, last.recipe, last.tuned and last.tuned.digest, last.adapted)
        with self._encoder_lock:
            if key not in self._encoders:
                self._encoders = {key: encoder_of(generation, self._progress)}
            return self._encoders[key]

    def _reopen(self, opened: Snapshot | None = None) -> Snapshot:
        """Move on to the library as it is now. A snapshot that was just `opened` spares opening it again."""
        with self._snapshot_lock:
            self._snapshot = (opened or self._snapshot).renewed()
            return self._snapshot
