import csv
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from typing import ClassVar
from urllib.parse import urlsplit

import httpx
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright

import samekind
from samekind.demo import write_synthetic

expect.set_options(timeout=60_000)


class Running:
    """`samekind serve` in a process of its own, on loopback. Without a `token`, it makes one."""

    tokens: ClassVar[dict[int, str]] = {}
    """By port, for the servers that `api` and the `page` fixture are signed in to."""

    def __init__(self, library, *options, port=0, token=None, cache=None, signed_in=True):
        self.library, self.cache = library, cache
        command = [sys.executable, "-m", "samekind", "serve", library, "--host", "127.0.0.1", "--port", port]
        environment = {name: value for name, value in os.environ.items() if name != "SAMEKIND_TOKEN"}
        if cache:
            environment["SAMEKIND_CACHE"] = str(cache)
        self.process = subprocess.Popen(
            [*map(str, command), *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=environment | ({"SAMEKIND_TOKEN": token} if token else {}),
        )
        first = self.process.stdout.readline()
        assert first.startswith("Serving"), first + self.process.stdout.read()
        self.link, _, made = first.split()[-1].partition("#token=")
        self.token = token or made
        self.port = urlsplit(self.link).port
        self.api = httpx.Client(base_url=f"{self.link}api/", timeout=300, trust_env=False)
        if signed_in:
            self.api.headers["Authorization"] = f"Bearer {self.token}"
            self.tokens[self.port] = self.token

    def kill(self):
        if self.process.returncode is None:
            self.tokens.pop(self.port, None)
            self.api.close()
            self.process.kill()
            assert "Traceback" not in self.process.communicate()[0]

    def reviews(self):
        """By file name, as they are on disk."""
        with samekind.Library(self.library) as library:
            return {entry.path.name: entry.label for entry in library.audit().reviewed}


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(*arguments, token=None, **options):
            """A test that chooses the token signs in by itself. The usual one outlasts a restart."""
            options |= {"token": token or "the-token-of-the-tests", "signed_in": token is None}
            stack.callback((running := Running(*arguments, **options)).kill)
            return running

        yield serve


@pytest.fixture(scope="session")
def start_server():
    """For the fixtures that share one server among a file's tests. They must `kill` it."""
    return Running


@pytest.fixture(scope="session")
def mixed(tmp_path_factory, empty_cache):
    """Drawings, meshes and scans, fitted with every default. Tests must leave them as they are.

    The server has a cache of its own, so that whatever is written there is its doing.
    """
    folder = tmp_path_factory.mktemp("mixed").resolve()
    # The first three domains are those of the library's tests of shapes, so that they are encoded once.
    truth = write_synthetic(folder / "things", each=5, domains=["icon", "cad", "scan"])
    truth |= write_synthetic(folder / "things", each=5, domains=["sketch"])
    samekind.fit(folder / "things", folder / "things.library").close()
    running = Running(folder / "things.library", cache=empty_cache())
    running.truth = {str(path): thing for path, thing in truth.items()}
    yield running
    running.kill()


@pytest.fixture(scope="session")
def stock(tmp_path_factory, paint, tiny_encoder):
    """Pictures with codes and prices. Tests must leave them as they are.

    The domain `shop` has 24 of each of three colours, and `shelf` has 6 red and 6 green ones and no blue.
    `shop` also has a red picture that is filed as blue, a wide red one, a dark one and one on white.
    """
    folder = tmp_path_factory.mktemp("stock").resolve()
    colours = {"red": (200, 30, 30), "green": (30, 180, 30), "blue": (30, 30, 200)}
    rows = [("path", "label", "domain", "sku", "price")]
    for domain, labels, count in (("shop", colours, 24), ("shelf", ["red", "green"], 6)):
        for label in labels:
            for number in range(count):
                name = paint(folder / f"{domain}_{label}_{number}.png", colours[label], len(rows)).name
                rows.append((name, label, domain, f"AB-{100 + len(rows)}", number + 1))
    paint(folder / "misfiled.png", colours["red"], 200)
    blotches = Image.open(paint(folder / "wide.png", colours["red"], 201))
    blotches.resize((96, 72)).save(folder / "wide.png")
    blotches = Image.open(paint(folder / "night.png", colours["green"], 202))
    blotches.point(lambda level: level // 5).save(folder / "night.png")
    on_white = Image.new("RGB", (48, 64), "white")
    ImageDraw.Draw(on_white).ellipse((8, 2, 40, 62), colours["green"])
    on_white.save(folder / "on_white.png")
    for name, label in {"misfiled": "blue", "wide": "red", "night": "green", "on_white": "green"}.items():
        rows.append((f"{name}.png", label, "shop", "", 99))
    with (folder / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    samekind.fit(folder / "list.csv", folder / "stock.library", encoder=tiny_encoder).close()
    running = Running(folder / "stock.library")
    yield running
    running.kill()


@pytest.fixture
def misfiled(tmp_path, paint, tiny_encoder):
    """Make a library of three colours, in which so many red pictures are filed as blue."""

    def misfiled(count=6, each=16):
        folder = tmp_path.resolve() / "paints"
        for name, colour in {"red": (200, 30, 30), "green": (30, 180, 30), "blue": (30, 30, 200)}.items():
            for seed in range(each):
                paint(folder / name / f"{name}{seed}.png", colour, seed)
        for seed in range(count):
            paint(folder / "blue" / f"stray{seed}.png", (200, 30, 30), each + seed)
        with samekind.fit(folder, tmp_path / "paints.library", encoder=tiny_encoder) as library:
            assert [len(confusion.entries) for confusion in library.audit().confusions()] == [count]
        return library.path

    return misfiled


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[only_loopback, "--disable-quic"])


@pytest.fixture
def page(browser, serve):
    """It fails the test on any console error that is left in `page.faults`, and on a call to another host.

    It asks for `serve` so as to be closed before the servers are.
    """
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(60_000)

    def goto_signed_in(address, goto=page.goto, **options):
        if token := Running.tokens.get(port := urlsplit(address).port):
            cookie = {"name": f"samekind-{port}", "value": token, "domain": "127.0.0.1", "path": "/"}
            page.context.add_cookies([cookie])
        return goto(address, **options)

    page.goto, page.faults, addresses = goto_signed_in, [], set()
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(error.stack))
    page.on("request", lambda request: addresses.add(urlsplit(request.url.removeprefix("blob:")).hostname))
    yield page
    page.context.close()
    assert page.faults == []
    assert addresses == {"127.0.0.1"}
