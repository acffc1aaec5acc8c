"""`samekind serve` on loopback: a query against the bare encoder, many clients, and the first screen."""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import sync_playwright

import samekind
from samekind.bench.speed.libraries import fit_sources, write_sources
from samekind.bench.speed.measuring import cache_in, timed
from samekind.collection import read_collection
from samekind.encoders import PRESETS, Encoder
from samekind.formats import kind_of

QUERIES, CLIENTS, SECONDS, VISITS = 200, 16, 60, 7
TOKEN = secrets.token_urlsafe()
AUTHORISED = {"Authorization": f"Bearer {TOKEN}"}
PAUSE = 0.1
"""So that neither side's idle threads slow the other."""

ALL_SHOWN = """() => {
  const pictures = [...document.querySelectorAll(".picture")].filter((one) => {
    const box = one.getBoundingClientRect();
    return box.top < innerHeight && box.left < innerWidth;
  });
  const isWhole = pictures.length > 1 && !document.querySelector(".loading");
  return isWhole && pictures.every((one) => one.matches(".loaded")) && performance.now();
}"""


@contextmanager
def serving(library):
    command = [sys.executable, "-m", "samekind", "serve", library, "--host", "127.0.0.1", "--port", "0"]
    environment = os.environ | {"SAMEKIND_TOKEN": TOKEN}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1], psutil.Process(server.pid)
        finally:
            server.kill()


def client_of(link):
    return httpx.Client(base_url=f"{link}api/", headers=AUTHORISED, timeout=300, trust_env=False)


def search_by(client, content):
    return client.post("search", files={"file": content})


def compare_with_the_encoder(link, paths):
    """The bare encoder decodes the file, frames it and runs the network. The two take turns."""
    tower, served, bare = Encoder(PRESETS["fast"]).pipeline.load(), [], []
    with client_of(link) as client:
        client.get("search", params={"text": "so that all is loaded"}).raise_for_status()
        for path in paths[:QUERIES]:
            seconds, answer = timed(search_by, client, path.read_bytes())
            answer.raise_for_status()
            served.append(seconds)
            time.sleep(PAUSE)
            bare.append(
                timed(
                    lambda file: tower.encode_image([tower.prepare(Image.open(file).convert("RGB"))]), path
                )[0]
            )
            time.sleep(PAUSE)
    ours, theirs = (1000 * np.percentile(times, [50, 95]) for times in (served, bare))
    print(f"query, median and p95: {ours.round(1)} ms; bare encoder {theirs.round(1)} ms")
    print(
        f"p95 over the encoder's median: {ours[1] / theirs[0]:.2f}; over its p95: {ours[1] / theirs[1]:.2f}"
    )


def crowd(link, server, paths):
    """Each client searches by a file, by words and by a hit, and fetches a picture, over and over."""
    end = time.monotonic() + SECONDS

    def visit(number):
        statuses = []
        with client_of(link) as client:
            for path in islice(cycle(paths), number, None, CLIENTS + 1):
                if time.monotonic() > end:
                    return statuses
                first = search_by(client, path.read_bytes()).raise_for_status()
                hit = first.json()["hits"][0]
                more = [f"search?text={path.stem}", f"search?item={hit['id']}", link + hit["picture"]]
                statuses += [answer.status_code for answer in (first, *map(client.get, more))]

    with ThreadPoolExecutor(CLIENTS) as clients:
        visits, memory = clients.map(visit, range(CLIENTS)), []
        for _ in range(6):
            time.sleep(SECONDS / 6)
            memory.append(round(server.memory_info().rss / 1e6))
        statuses = [status for own in visits for status in own]
    errors = sum(status != 200 for status in statuses)
    print(f"{CLIENTS} clients: {len(statuses):,} requests, {errors} errors; MB: {memory}")


def first_screens(work):
    """From the address to the last picture in the window, each time in a new browser profile."""
    for items in (1000, 100_000):
        write_sources(work / str(items), items, classes=20)
        fit_sources(work / str(items)).close()
    with (
        serving(work / "1000/library") as (small, _),
        serving(work / "100000/library") as (large, _),
        sync_playwright() as playwright,
    ):
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[only_loopback])

        def visit(address):
            window = {"width": 1280, "height": 720}
            with browser.new_context(viewport=window, extra_http_headers=AUTHORISED) as profile:
                (page := profile.new_page()).goto(address, wait_until="commit")
                return page.wait_for_function(ALL_SHOWN).json_value()

        for view in ("search", "review?by=suggestion", "review?status=all"):
            turns = [[visit(f"{link}#/{view}") for link in (small, large)] for _ in range(VISITS)]
            few, many = (median(times) for times in zip(*turns, strict=True))
            print(f"{view}: {few:.0f} ms for 1,000 items, {many:.0f} ms for 100,000: {many / few:.2f} times")


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("manifest", type=Path, help="of pictures; its test items are the queries")
    manifest = arguments.parse_args().manifest
    paths = [item.path for item in read_collection([manifest], kind_of).items if item.held_out]
    np.random.default_rng(0).shuffle(paths)
    with tempfile.TemporaryDirectory() as name:
        samekind.fit(manifest, (work := Path(name)) / "library").close()
        with serving(work / "library") as (link, server):
            compare_with_the_encoder(link, paths)
            crowd(link, server, paths)
        with cache_in(work / "cache"):
            first_screens(work)


if __name__ == "__main__":
    main()
