"""Reading the embeddings that a user brings, and finding the file that each belongs to."""

import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats
from samekind.collection import Collection
from samekind.collection.manifests.locating import Locator
from samekind.encoders.given import GivenEncoder, GivenWeights, unit_rows
from samekind.errors import InputError
from samekind.library.search.embedding import Embedding
from samekind.library.sources import PathLike, Source
from samekind.library.store.generation import Generation
from samekind.phrases import counted
from samekind.progress import Progress

Embeddings = PathLike | Embedding | Mapping[Any, object] | Iterable[object]
"""An .npz or .npy file, vectors by path, or one vector for each of the sources' rows."""

_Paths = Sequence[Path | None]


def given_encoder(
    embeddings: Embeddings, sources: Sequence[Source], collection: Collection, progress: Progress
) -> GivenEncoder:
    """The stand-in for an encoder that gives each of the collection's files its embedding."""
    paths, given = _paths_and_vectors(embeddings)
    vectors = unit_rows(given)
    if paths is None:
        paths = _rows_of(sources, collection)
    if len(paths) != len(vectors):
        raise InputError(
            f"There are {counted(len(vectors), 'embedding')} for {counted(len(paths), 'path')}. Give one "
            "for each, in the same order, or give them by path."
        )
    by_path: dict[Path, Floats] = {}
    # A script may well leave zeros or NaN for a file that it could not read, so those count as not given.
    for path, vector in zip(paths, vectors, strict=True):
        if path and vector.any():
            by_path.setdefault(path, vector)
    if not by_path:
        raise InputError("Every embedding is all zeros, or holds NaN or infinity. Compute them again.")
    return GivenEncoder(GivenWeights.of_width(vectors.shape[1]), by_path, progress)


def stored_embeddings(generation: Generation) -> dict[Path, Floats]:
    """The embeddings that a library was fitted on, by path."""
    paths = map(Path, generation.catalogue.locations())
    return dict(zip(paths, np.asarray(generation.arrays.features), strict=True))


def _paths_and_vectors(embeddings: Embeddings) -> tuple[_Paths | None, Any]:
    """The embeddings' files, or None if they name none, and their vectors as they were given."""
    if isinstance(embeddings, str | os.PathLike):
        file = Path(embeddings).expanduser()
        names, vectors = _read_file(file)
        return None if names is None else _located(names, [file.parent, Path.cwd()]), vectors
    if isinstance(embeddings, Embedding):
        return embeddings.paths, embeddings.vectors
    if isinstance(embeddings, Mapping):
        if not all(isinstance(key, str | os.PathLike) for key in embeddings):
            raise InputError("The keys of the embeddings must be the paths of their files.")
        return _located(map(os.fspath, embeddings), [Path.cwd()]), list(embeddings.values())
    return None, embeddings


def _read_file(file: Path) -> tuple[list[str] | None, NDArray[Any]]:
    """The `paths` and `vectors` of an .npz file, or None and the array of an .npy file."""
    try:
        stored = np.load(file)
        if isinstance(stored, np.ndarray):
            return None, stored
        with stored:
            return stored["paths"].astype(str).ravel().tolist(), stored["vectors"]
    except OSError as error:
        raise InputError(f"{file} cannot be opened ({error.strerror}). Check the path.") from error
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{file} does not hold embeddings as plain arrays of text and numbers. Write it with "
            "np.savez(file, paths=[str(path) for path in paths], vectors=vectors)."
        ) from error


def _located(names: Iterable[str], folders: Sequence[Path]) -> list[Path]:
    """Each name's file, from the first of the folders that has it."""
    locators, paths = [Locator(folder) for folder in folders], []
    for name in names:
        for locator in locators:
            path, is_there = locator.locate(name)
            if is_there:
                break
        paths.append(path)
    return paths


def _rows_of(sources: Sequence[Source], collection: Collection) -> _Paths:
    """The file of each of the manifests' rows or, if the sources are single files, those."""
    forms = {source.form for source in sources}
    if forms not in ({"file"}, {"manifest"}, {"manifest", "folder"}):
        raise InputError(
            "An array of embeddings follows the rows of a data frame or a manifest, and a folder has no "
            "order. Give them by path: as a dict, or as an .npz file of paths and vectors."
        )
    return [listing.path for listing in collection.listings]
