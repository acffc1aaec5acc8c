"""The requests that the part `growth` times, in their order, and a client that sends them."""

from pathlib import Path
from typing import Any, NamedTuple

from samekind.bench.speed.mixed_sources import MESH_DOMAIN
from samekind.bench.speed.processes import Server
from samekind.errors import InputError


class Request(NamedTuple):
    """A request, in whose address and JSON `Visitor` fills in each `{name}`."""

    method: str
    address: str
    json: str | None = None
    file: str | None = None
    """The name of the file to upload."""
    keep: tuple[str, str] | None = None
    """A key of the answer, and the name under which later requests get its value."""

    def __str__(self) -> str:
        return f"{self.method} {self.address}" + (f" with {self.file}" if self.file else "")


SEARCH_BY_PICTURE = Request("POST", "/api/search", file="query.jpg")
SEARCH_BY_WORDS = Request("GET", "/api/search?text=a+sailing+boat")
_BATCH = ("batch", "batch")

REQUESTS = (
    Request("GET", "/"),
    Request("POST", "/api/session"),
    Request("GET", "/api/openapi.json"),
    Request("POST", "/api/decisions", '{{"decisions": [{{"id": {picture}, "label": null}}]}}', keep=_BATCH),
    Request("GET", "/api/library"),
    Request("GET", "/api/items?status=flagged"),
    Request("GET", "/api/items?status=unlabelled"),
    Request("GET", "/api/items?status=spot_check"),
    Request("GET", "/api/groups"),
    Request("GET", "/api/examples?label=class1"),
    Request("POST", "/api/undo", '{{"batch": {batch}}}'),
    Request("GET", "/api/choices"),
    Request("GET", "/api/items?sort=name"),
    Request("GET", "/api/items?where=price<20&sort=column:price"),
    Request("GET", "/api/items?text=oak"),
    Request("GET", "/api/items/{picture}"),
    Request("GET", "/api/items/{copied}/copies"),
    Request("GET", "/api/items/{picture}/picture"),
    Request("GET", "/api/items/{mesh}/picture"),
    Request("GET", "/api/items/{mesh}/model"),
    Request("GET", "/api/overview"),
    Request("GET", "/api/duplicates"),
    Request("GET", "/api/other-sizes"),
    Request("GET", "/api/skipped"),
    Request("GET", "/api/map"),
    Request("GET", "/api/sample"),
    SEARCH_BY_PICTURE,
    SEARCH_BY_WORDS,
    Request("GET", "/api/search?text=A-17"),
    Request("GET", "/api/search?item={picture}&each_domain=true"),
    Request("GET", "/api/search?item={picture}&by=look"),
    Request("GET", "/api/search?item={picture}&where=price<20"),
    Request("GET", "/api/search?item={picture}&text=at+night"),
    Request("GET", "/api/search?item={picture}&text=at+night&by=look"),
    Request("GET", "/api/search?item={mesh}&by=shape"),
    Request("POST", "/api/uploads", file="query.obj", keep=("id", "upload")),
    Request("GET", "/api/uploads/{upload}"),
    Request("GET", "/api/uploads/{upload}/picture"),
    Request("GET", "/api/uploads/{upload}/model"),
    Request("GET", "/api/export"),
)
"""One round, which leaves the labels as they were. Its decisions outdate what the server has worked out."""

LAST_REQUESTS = (
    Request("POST", "/api/rename", '{{"old": "class0", "new": "renamed"}}'),
    Request("POST", "/api/refit"),
)
"""Each is sent once, since it makes the server read the library anew. The refit ends with the server."""


class Visitor:
    """Sends requests to the server of a library of `write_mixed_sources`, whose files are in `folder`."""

    def __init__(self, server: Server, folder: Path) -> None:
        self.server = server
        self._folder = folder
        self._values: dict[str, object] = {}

    def choose_items(self) -> None:
        """Find the ids for `{picture}`, `{mesh}` and `{copied}`."""
        choices = {
            "picture": "status=undecided&split=train&domain=domain0",
            "mesh": f"split=train&domain={MESH_DOMAIN}",
            "copied": "sort=copies",
        }
        for name, query in choices.items():
            page = self.send(Request("GET", f"/api/items?{query}&limit=1")).json()
            self._values[name] = page["items"][0]["id"]

    def send(self, request: Request) -> Any:
        """The server's response. If that is an error, this raises `InputError`."""
        response = self.server.client.request(
            request.method,
            request.address.format_map(self._values),
            content=request.json and request.json.format_map(self._values),
            headers=request.json and {"Content-Type": "application/json"},
            files=request.file and {"file": (request.file, (self._folder / request.file).read_bytes())},
        )
        if not response.is_success:
            raise InputError(f"{request} failed with {response.status_code}: {response.text}")
        if request.keep:
            key, name = request.keep
            self._values[name] = response.json()[key]
        return response
