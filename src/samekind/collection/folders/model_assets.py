"""Finds the assets of 3D models: their materials, textures and buffers, which are not items."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from samekind.collection.names import folded
from samekind.formats.references import may_name_files, named_files
from samekind.formats.suffixes import suffix_of

_TEXTURED_SUFFIXES = {".obj", ".gltf", ".glb", ".fbx", ".dae", ".blend"}


def assets_among(locations: Sequence[str]) -> set[str]:
    """The files that are materials, are named by a model or a material, or lie in a `textures` folder."""
    by_suffix = defaultdict(list)
    for location in locations:
        by_suffix[suffix_of(location)].append(location)
    referrers = [Path(one) for alike in by_suffix.values() if may_name_files(alike[0]) for one in alike]
    models = {one for suffix in _TEXTURED_SUFFIXES for one in by_suffix[suffix]}
    return {*by_suffix[".mtl"], *_named_by(referrers, locations), *_in_texture_folders(models, locations)}


def _named_by(referrers: Sequence[Path], locations: Sequence[str]) -> set[str]:
    """The files that these models and materials name."""
    if not referrers:
        return set()
    # Most models are made on systems that ignore the case of file names.
    by_name = {folded(one): one for one in locations} | {one: one for one in locations}
    assets = set()
    for path in referrers:
        for candidates in named_files(path):
            names = (os.path.normpath(path.parent / candidate) for candidate in candidates)
            found = (by_name.get(name) or by_name.get(folded(name)) for name in names)
            # Only the first counts, since a photo beside the model may have the texture's name.
            if asset := next(filter(None, found), None):
                assets.add(asset)
    return assets


def _in_texture_folders(models: set[str], locations: Sequence[str]) -> set[str]:
    """The files in a `textures` folder beside a model, which the model may embed or never name."""
    folders = {Path(model).parent for model in models}
    folders |= {folder.parent for folder in folders if folder.name.lower() == "source"}
    if not folders:
        return set()
    parents = {one: Path(one).parent for one in locations if "textures" in one.lower() and one not in models}
    return {
        one
        for one, parent in parents.items()
        if parent.name.lower() == "textures" and parent.parent in folders
    }
