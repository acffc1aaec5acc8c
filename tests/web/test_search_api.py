"""Filters, pages and combined queries in the JSON API, and the API that is limited to some columns."""

import dataclasses
import json

import pytest

import samekind
from samekind.web.routes.search import Hit


@pytest.fixture
def priced(colours, tmp_path, tiny_encoder):
    """A library in a folder called `backroom`, with a `price` to show and a `cost` to hide."""
    folder = colours.rename(tmp_path / "backroom")
    rows = [f"{c}/{n}.png,{c},shop,{n}.50,SECRET-{c}{n}9" for c in ("red", "blue") for n in range(6)]
    (folder / "stock.csv").write_text("\n".join(["path,label,domain,price,cost", *rows]))
    samekind.fit(folder / "stock.csv", folder / "library", encoder=tiny_encoder).close()
    return folder


def test_the_api_filters_pages_combines_and_says_what_matched(serve, priced):
    api = serve(priced / "library").api
    named = api.get("search", params={"text": "secret red19"}).json()
    (hit,) = named["hits"]
    assert (named["confident"], hit["match"], hit["matched_column"]) == (True, True, "cost")
    query = {"item": [hit["id"], hit["id"]], "where": ["price>1", "price<3"], "k": 3}
    first, second = (api.get("search", params=query | {"offset": offset}).json() for offset in (0, 3))
    assert (first["label"], first["more"], second["more"]) == ("red", True, False)
    assert [hit["match"] for hit in first["hits"] + second["hits"]] == [True, True, False, False]
    files = [("file", (priced / "red" / f"{n}.png").read_bytes()) for n in range(2)]
    answer = api.post("search?text=blue&group=label", files=files).json()
    assert [hit["label"] for hit in answer["hits"]] == ["blue", "red"]
    assert api.post("search", files=files * 9).status_code == 422
    assert api.post("uploads", files=files).status_code == 422
    assert 'no column "size"' in api.get("search?item=1&where=size<3").json()["detail"]


def test_a_limited_server_gives_away_no_path_and_no_other_column(serve, priced):
    every_route = serve(priced / "library").api.get("openapi.json").json()["paths"]
    running = serve(priced / "library", "--only-columns", "Price")
    api = running.api
    hit = api.get("search?item=1&where=price<1").json()["hits"][0]
    assert (hit["path"], hit["columns"]) == ("0.png", {"price": "0.50"})
    assert api.get("items/1").json()["columns"] == {"price": "0.50"}
    assert api.get(running.link + hit["picture"]).status_code == 200
    with samekind.Library(priced / "library") as library:
        library.decide({2: None})
    for address in ("items/{}", "items/{}/picture", "search?item={}"):
        aside, absent = api.get(address.format(2)), api.get(address.format(99))
        assert (aside.status_code, aside.text) == (404, absent.text.replace("99", "2"))
    answers = [api.post("search", files={"file": (priced / "red" / "0.png").read_bytes()})]
    for colour in ("red", "blue"):
        (priced / colour).rename(priced / f"{colour} gone")
    answers += [
        api.get(address) for address in ("search?item=1", "search?item=1&by=shape", "search?text=0.png")
    ]
    statuses = {}
    for route, methods in every_route.items():
        for method in methods:
            answers.append(api.request(method, running.link + route[1:].replace("{id_}", "1")))
            statuses[method, route] = answers[-1].status_code
    assert [answer.text for answer in answers if "backroom" in answer.text or "SECRET" in answer.text] == []
    assert statuses["get", "/api/items/{id_}/picture"] == 404
    closed = [
        ("get", "/api/export"),
        ("get", "/api/library"),
        ("post", "/api/decisions"),
        ("post", "/api/refit"),
    ]
    assert [statuses[route] for route in closed] == [403] * 4

    def reply(parameter, guess):
        answer = api.get("search", params={parameter: guess} | ({"item": 1} if parameter == "where" else {}))
        return answer.status_code, answer.text.replace(guess.partition("=")[0], "")

    assert reply("where", "cost=SECRET-red19") == reply("where", "nothing=1")
    assert reply("text", "SECRET-red19") == reply("text", "SECRET-red77")


def test_an_unknown_column_stops_the_server_from_starting(run, priced):
    told = run("serve", priced / "library", "--host", "127.0.0.1", "--only-columns", "prize", status=2).stderr
    assert 'no column "prize"' in told


def test_a_matched_name_that_is_not_unicode_is_sent_as_json(priced):
    with samekind.Library(priced / "library") as library:
        hit = dataclasses.replace(library.search(item=1)[0], matched_value="caf\udce9 17.png")
    assert json.loads(Hit.of(hit).model_dump_json())["matched_value"] == "caf? 17.png"
