"""The JSON API and its guards, on real servers."""

import io
import json
import os
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import numpy as np
import pytest
import trimesh
from PIL import Image

import samekind
from samekind.demo import draw
from samekind.web import Access, Server


def test_a_posted_file_gets_the_hits_that_the_library_gives_and_leaves_no_trace(mixed, tmp_path):
    def cached():
        count = 0
        for file in mixed.cache.glob("*.sqlite"):
            with closing(sqlite3.connect(file)) as database:
                count += database.execute("SELECT count(*) FROM entries").fetchone()[0]
        return count

    draw("fish", "sketch", np.random.default_rng(98)).save(path := tmp_path / "fish.png")
    mixed.api.get("search", params={"text": "an owl"})  # it caches the fixed words that texts are judged by
    before = cached()
    answer = mixed.api.post("search?in=cad&k=3", files={"file": path.read_bytes()}).json()
    assert mixed.api.get("search", params={"text": "something private"}).status_code == 200
    assert cached() == before
    with samekind.Library(mixed.library) as library:
        expected = library.search(path, in_domain="cad", k=3)
    assert answer["confident"] == expected.confident
    assert [(hit["path"], hit["label"]) for hit in answer["hits"]] == [
        (str(h.path), h.label) for h in expected
    ]
    assert [hit["score"] for hit in answer["hits"]] == pytest.approx(
        [hit.score for hit in expected], abs=1e-4
    )
    picture = mixed.api.get(mixed.link + answer["hits"][0]["picture"])
    assert Image.open(io.BytesIO(picture.content)).format == "JPEG"


@pytest.mark.parametrize(
    ("address", "status", "told"),
    [
        ("search", 400, "Give one of"),
        ("search?text=%20", 400, "empty"),
        ("search?item=1&in=photos", 400, 'no domain "photos"'),
        ("search?item=1&k=0", 422, "k: "),
        ("search?item=99999999999999999999999", 404, "no item"),
        ("search?upload=gone", 404, "no longer held"),
        ("search?item=1&label=yacht", 400, 'no class "yacht"'),
        (
            "search?item=1&domain=cad",
            422,
            'no parameter "domain". This address takes: by, each_domain, from,',
        ),
        ("search?item=1&in_domain=cad", 422, 'no parameter "in_domain"'),
        ("search?item=1&in=cad&in=icon", 422, '"in" is given 2 times'),
        ("items?colour=red", 422, 'no parameter "colour"'),
        ("items/0/picture", 404, "no item"),
        ("items/..%2F..%2Fsamekind.json/picture", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_told_why(mixed, address, status, told):
    answer = mixed.api.get(address)
    assert answer.status_code == status
    assert told in answer.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Host": "localhost.shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(mixed, headers):
    assert mixed.api.get("items/1/picture", headers=headers).status_code == 403
    assert mixed.api.post("refit", headers=headers).status_code == 403
    assert mixed.api.get("library", headers={"Host": "localhost:9000"}).json()["refit"]["state"] == "idle"


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(mixed):
    with socket.create_connection(("127.0.0.1", mixed.port), timeout=60) as connection:
        connection.sendall(
            b"POST /api/search HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 256000001\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\n"
            + f"Authorization: Bearer {mixed.token}\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"
    big = io.BytesIO()
    Image.new("RGB", (1200, 1000), "red").save(big, "BMP")
    assert mixed.api.post("search", files={"file": big.getvalue()}).status_code == 200
    assert mixed.api.post("decisions", json={"padding": "x" * 2_000_000}).status_code == 413


@pytest.mark.parametrize("further", [[], [{"uri": 7}]])
def test_an_uploaded_model_cannot_have_the_server_s_files_read(mixed, tmp_path, further):
    files = trimesh.creation.box().scene().export(file_type="gltf", merge_buffers=True)
    model = json.loads(files["model.gltf"])
    (private := tmp_path / "private.bin").write_bytes(files[model["buffers"][0]["uri"]])
    model["buffers"][0]["uri"] = "../" * 12 + private.as_posix().lstrip("/")
    model["buffers"] += further
    answer = mixed.api.post("uploads", files={"file": ("box.gltf", json.dumps(model))})
    assert (answer.status_code, answer.json()["detail"][:23]) == (400, "box.gltf cannot be read")


def test_a_filter_that_a_posted_search_would_ignore_is_refused(mixed):
    answer = mixed.api.post("search", data={"in": "cad"}, files={"file": b"x"})
    assert (answer.status_code, 'no form field "in"' in answer.json()["detail"]) == (422, True)
    assert mixed.api.post("search?colour=red", files={"file": b"x"}).status_code == 422


def test_by_default_another_user_of_the_machine_is_not_let_in(mixed):
    with httpx.Client(base_url=f"{mixed.link}api/", trust_env=False) as stranger:
        assert [stranger.get(address).status_code for address in ("items", "items/1/picture")] == [401] * 2
        assert stranger.post("refit").status_code == 401


def test_connections_send_small_responses_at_once(library):
    listening = Server(library, Access("t" * 16), "127.0.0.1", 0)._socket
    with listening, socket.create_connection(listening.getsockname()), listening.accept()[0] as accepted:
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_every_server_gets_a_token_of_its_own():
    hosts = ("127.0.0.1", "::1", "localhost", "0.0.0.0", "::", "", "shop.example")
    made = {Access.for_host(host, None, False).token for host in hosts}
    assert [len(token) for token in made] == [32] * 7
    with pytest.raises(samekind.InputError, match="at least 16"):
        Access.for_host("0.0.0.0", "", False)


def test_a_token_guards_every_route_and_read_only_refuses_changes(serve, misfiled):
    running = serve(misfiled(), "--read-only", token=(token := "sixteen-letters-and-more"))
    right, wrong = ({"Authorization": f"Bearer {one}", "Host": "shop.example"} for one in (token, token[:-1]))
    routes = running.api.get("openapi.json", headers=right).json()["paths"]
    assert len(routes) > 15
    for route, methods in routes.items():
        for method, headers in ((method, headers) for method in methods for headers in ({}, wrong)):
            address = running.link + route[1:].format(id_=1)
            assert running.api.request(method, address, headers=headers).status_code == 401
    decisions = {"decisions": [{"id": 1, "label": "red"}]}
    rename = {"old": "red", "new": "crimson"}
    for route, body in {"decisions": decisions, "rename": rename, "undo": {"batch": 1}, "refit": {}}.items():
        assert running.api.post(route, json=body, headers=right).status_code == 403
    assert running.reviews() == {}


def test_undo_takes_back_its_own_batch_and_others_changes_are_seen(serve, misfiled):
    running = serve(misfiled())
    mine, theirs = running.api.get("items?status=flagged").json()["items"][:2]
    stale = {"decisions": [{"id": mine["id"], "label": "red", "digest": theirs["digest"]}]}
    assert running.api.post("decisions", json=stale).status_code == 409
    batch = running.api.post("decisions", json={"decisions": [mine | {"label": "red"}]}).json()["batch"]
    with samekind.Library(running.library) as elsewhere:
        elsewhere.decide({theirs["id"]: "green"})
    assert running.api.get("library").json()["counts"]["reviewed"] == 2
    assert running.api.post("undo", json={"batch": batch}).json() == {"decisions": 1}
    assert running.reviews() == {theirs["name"]: "green"}


def test_clients_search_and_decide_throughout_a_refit(serve, misfiled):
    running = serve(misfiled())
    flagged = running.api.get("items?status=flagged").json()["items"]
    version = running.api.get("library").json()["fit_version"]
    assert running.api.post("refit").json()["state"] == "running"

    def work(item):
        running.api.post("decisions", json={"decisions": [item | {"label": "red"}]}).raise_for_status()
        while running.api.get("library").json()["refit"]["state"] == "running":
            assert running.api.get(f"search?item={item['id']}").json()["hits"][0]["id"] == item["id"]
            time.sleep(0.05)

    with ThreadPoolExecutor(len(flagged)) as clients:
        list(clients.map(work, flagged))
    after = running.api.get("library").json()
    assert (after["refit"]["state"], after["fit_version"] != version) == ("done", True)
    assert running.reviews() == {item["name"]: "red" for item in flagged}


def test_files_that_are_gone_or_oddly_named_are_still_listed_and_found(serve, misfiled):
    folder = (library := misfiled()).with_suffix("")
    (folder / "red" / "red0.png").rename(folder / "red" / os.fsdecode(b"caf\xe9.png"))
    with samekind.Library(library) as opened:
        opened.update()
    running = serve(library)
    folder.rename(folder.with_name("unplugged"))
    assert "not valid Unicode" in running.api.get("skipped").json()["files"][0]["reason"]
    item = running.api.get("items/1").json()
    assert running.api.get(f"search?item={item['id']}").json()["hits"][0]["id"] == item["id"]
    assert "cannot be shown" in running.api.get(running.link + item["picture"]).json()["detail"]
    running.api.post("refit")
    while (refit := running.api.get("library").json()["refit"])["state"] == "running":
        time.sleep(0.05)
    assert (refit["state"], "paints" in refit["outcome"]) == ("missing_files", True)


def test_a_port_that_is_taken_is_named(mixed, run):
    told = run("serve", mixed.library, "--host", "127.0.0.1", "--port", mixed.port, status=2).stderr
    assert "Choose another --port" in told
