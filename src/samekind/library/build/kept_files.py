"""The sources' files that a library keeps inside itself: saved data frames, and unpacked pictures."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from samekind.collection import Listing
from samekind.collection.manifests.frame_files import FRAMES, base_file, base_of, is_saved_frame, write_base
from samekind.collection.manifests.locating import Locator
from samekind.collection.names import folded
from samekind.errors import InputError
from samekind.library.build.scan import SourceScan
from samekind.library.sources import EMBEDDED, exists
from samekind.library.store.folder import read_live, sole_writer
from samekind.library.store.generation import Generation
from samekind.progress import Progress

_ROWS_COMPARED = 64


def remove_unused(library: Path, progress: Progress) -> None:
    """Delete the kept files that the live generation does not list. It takes the write lock."""
    if not (folders := _kept_folders(library)):
        return
    with sole_writer(library, progress):
        live = read_live(library)
        with closing(live.catalogue) as catalogue:
            listed = [listing.location for listing in catalogue.listings() if listing.location]
        frames = list(filter(is_saved_frame, live.source_paths))
        used = {folded(str(path)) for path in (*listed, *live.source_paths, *map(base_file, frames))}
        for folder in folders:
            for parent, _, names in os.walk(folder, topdown=False):
                with suppress(OSError):  # a folder in use is not empty, and the next writer tries again
                    for file in (Path(parent, name) for name in names):
                        if folded(str(file)) not in used:
                            file.unlink()
                    Path(parent).rmdir()


def check_still_kept(scan: SourceScan) -> None:
    """Raise `InputError` if another writer has removed what a plan saved. The caller holds the write lock."""
    kept = (f"{scan.library / EMBEDDED}{os.sep}", f"{scan.library / FRAMES}{os.sep}")
    paths = [*map(str, scan.survey.digests), *(source.path for source in scan.sources)]
    if not all(exists(Path(path)) for path in paths if path.startswith(kept)):
        raise InputError(
            f"Another fit or update of {scan.library} has removed the files that this fit had unpacked. The "
            "library is unchanged. Fit again; what has been encoded is cached."
        )


def follow_move(library: Path, live: Generation) -> None:
    """If the library has moved together with the files of its saved frames, start their paths there."""
    if live.record.home == str(library):
        return
    for manifest in live.source_paths:
        if is_saved_frame(manifest) and exists(manifest) and (base := base_of(manifest)) != manifest.parent:
            with suppress(ValueError):  # on Windows, the two may have been on different drives
                moved = Path(os.path.normpath(library / os.path.relpath(base, live.record.home)))
                listings = live.catalogue.listings()
                if not exists(base) or _found_from(moved, listings) > _found_from(base, listings):
                    write_base(manifest, moved if exists(moved) else base)


def _found_from(base: Path, listings: Sequence[Listing]) -> int:
    """How many of some rows lead from this folder to the places where the library finds their files."""
    locator = Locator(base)
    some: Iterable[Listing] = islice(listings, 0, None, max(1, len(listings) // _ROWS_COMPARED))
    return sum(locator.locate(one.cells["path"])[0] == one.path for one in some if one.path)


def _kept_folders(library: Path) -> list[Path]:
    """The library's folders of kept files. One that is a link may be shared, and is left alone."""
    folders = (library / EMBEDDED, library / FRAMES)
    return [folder for folder in folders if folder.is_dir() and not folder.is_symlink()]
