"""The routes that preview an item or an upload. They go by id, and never send a file's own bytes."""

from asyncio import wrap_future
from collections.abc import Callable
from typing import Literal

import numpy as np
from fastapi import APIRouter, HTTPException, Response

from samekind.errors import InputError
from samekind.library import Mesh
from samekind.web.items import printable
from samekind.web.state import Served, State

_SIDES = {"small": 384, "large": 960}
_JPEG = "image/jpeg"
_BYTES = "application/octet-stream"

router = APIRouter(tags=["previews"], default_response_class=Response)


@router.get("/items/{id_}/picture")
async def item_picture(
    served: Served, id_: int, size: Literal["small", "large"] = "small", v: str = ""
) -> Response:
    """A JPEG of the item. With the start of the item's digest as `v`, the browser may cache it."""
    return await _preview_response(served, id_, v, _JPEG, lambda: served.library.thumbnail(id_, _SIDES[size]))


@router.get("/items/{id_}/model")
async def item_model(served: Served, id_: int, v: str = "") -> Response:
    """The geometry of a 3D item, for the page to draw.

    It is little-endian: the numbers of vertices and of triangles, float32 vertices, and then uint32
    triangles.
    """
    if served.item(id_).kind == "image":
        raise HTTPException(404, "That item is a picture.")
    return await _preview_response(served, id_, v, _BYTES, lambda: _packed(served.library.model(id_)))


@router.get("/uploads/{id_}/picture")
def upload_picture(served: Served, id_: str) -> Response:
    """A JPEG of an upload that is held."""
    preview = served.upload(id_).preview
    return Response(preview and preview.jpeg, media_type=_JPEG)


@router.get("/uploads/{id_}/model")
def upload_model(served: Served, id_: str) -> Response:
    """The geometry of a 3D upload that is held, in the same form as an item's."""
    if not ((preview := served.upload(id_).preview) and preview.model):
        raise HTTPException(404, "That upload is a picture.")
    return Response(_packed(preview.model), media_type=_BYTES)


async def _preview_response(
    served: State, id_: int, version: str, media_type: str, draw: Callable[[], bytes]
) -> Response:
    """A response with what `draw` returns, which runs in the drawing pool.

    The browser may cache it only if `version` names the content, since an id may come to mean another file.
    """
    digest = served.item(id_).digest
    names_content = version and digest.startswith(version)
    try:
        content = await wrap_future(served.drawing.submit(draw))
    except InputError as error:
        raise HTTPException(404, printable(str(error))) from error
    headers = {"Cache-Control": "private, max-age=86400"} if names_content else {}
    return Response(content, media_type=media_type, headers=headers)


def _packed(model: Mesh) -> bytes:
    """The mesh in the binary form that `item_model` describes."""
    counts = np.array([len(model.vertices), len(model.faces)], dtype="<u4")
    return counts.tobytes() + model.vertices.astype("<f4").tobytes() + model.faces.astype("<u4").tobytes()
