"""Finds the assets of 3D models: their materials, textures and buffers, which are not items."""

import os
from collections.abc import Collection
from pathlib import Path

from samekind.collection.names import folded
from samekind.formats.references import may_name_files, named_files

_TEXTURED_SUFFIXES = {".obj", ".gltf", ".glb", ".fbx", ".dae", ".blend"}


def assets_among(paths: Collection[Path]) -> set[Path]:
    """The paths that are materials, are named by a model or a material, or lie in a `textures` folder."""
    assets = {path for path in paths if path.suffix.lower() == ".mtl"}
    if referrers := list(filter(may_name_files, paths)):
        # Most models are made on systems that ignore the case of file names.
        by_name = {folded(str(path)): path for path in paths} | {str(path): path for path in paths}
        for path in referrers:
            for candidates in named_files(path):
                names = (os.path.normpath(path.parent / candidate) for candidate in candidates)
                found = (by_name.get(name) or by_name.get(folded(name)) for name in names)
                # Only the first counts, since a photo beside the model may have the texture's name.
                if asset := next(filter(None, found), None):
                    assets.add(asset)
    return assets | _in_texture_folders(paths)


def _in_texture_folders(paths: Collection[Path]) -> set[Path]:
    """The files in a `textures` folder beside a model, which the model may embed or never name."""
    models = {path for path in paths if path.suffix.lower() in _TEXTURED_SUFFIXES}
    folders = {model.parent for model in models}
    folders |= {folder.parent for folder in folders if folder.name.lower() == "source"}
    if not folders:
        return set()
    return {
        path for path in paths if path.parent.name.lower() == "textures" and path.parent.parent in folders
    } - models
