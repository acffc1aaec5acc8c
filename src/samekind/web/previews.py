"""Routes that show an item or an upload. They go by id, and never send a file's own bytes."""

from asyncio import wrap_future
from collections.abc import Callable
from typing import Literal

import numpy as np
from fastapi import APIRouter, HTTPException, Response

from samekind.errors import InputError
from samekind.library import Mesh
from samekind.web.items import printable
from samekind.web.state import Served, State

_SIDES = {"small": 256, "large": 960}
_JPEG, _BYTES = "image/jpeg", "application/octet-stream"

router = APIRouter(tags=["previews"], default_response_class=Response)


@router.get("/items/{id_}/picture")
async def item_picture(
    served: Served, id_: int, size: Literal["small", "large"] = "small", v: str = ""
) -> Response:
    return await _drawn(served, id_, v, _JPEG, lambda: served.library.thumbnail(id_, _SIDES[size]))


@router.get("/items/{id_}/model")
async def item_model(served: Served, id_: int, v: str = "") -> Response:
    """Little-endian: the numbers of vertices and of triangles, float32 vertices, then uint32 triangles."""
    if served.item(id_).kind == "image":
        raise HTTPException(404, "That item is a picture.")
    return await _drawn(served, id_, v, _BYTES, lambda: _packed(served.library.model(id_)))


@router.get("/uploads/{id_}/picture")
def upload_picture(served: Served, id_: str) -> Response:
    preview = served.upload(id_).preview
    return Response(preview and preview.jpeg, media_type=_JPEG)


@router.get("/uploads/{id_}/model")
def upload_model(served: Served, id_: str) -> Response:
    if not ((preview := served.upload(id_).preview) and preview.model):
        raise HTTPException(404, "That upload is a picture.")
    return Response(_packed(preview.model), media_type=_BYTES)


async def _drawn(
    served: State, id_: int, version: str, media_type: str, draw: Callable[[], bytes]
) -> Response:
    """A browser may keep it if the address names the content: the id alone may come to mean another file."""
    is_pinned = version and served.item(id_).digest.startswith(version)
    try:
        content = await wrap_future(served.drawing.submit(draw))
    except InputError as error:
        raise HTTPException(404, printable(str(error))) from error
    headers = {"Cache-Control": "private, max-age=86400"} if is_pinned else {}
    return Response(content, media_type=media_type, headers=headers)


def _packed(model: Mesh) -> bytes:
    counts = np.array([len(model.vertices), len(model.faces)], dtype="<u4")
    return counts.tobytes() + model.vertices.astype("<f4").tobytes() + model.faces.astype("<u4").tobytes()
