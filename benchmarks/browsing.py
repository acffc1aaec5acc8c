"""Measures the page's browse view and searches during a refit, as docs/results.md describes.

    python benchmarks/browsing.py filters [--items 100000] [--folder DIR]
    python benchmarks/browsing.py refit SOURCE

`filters` serves synthetic libraries of 1,000 and of `--items` items, and drives the page in Chromium. With
`--folder`, the libraries are kept for the next run. `refit` fits a library on SOURCE, and searches it through
the API before, during and after a refit.
"""

import argparse
import csv
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import httpx
import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

import samekind
from samekind.bench.report import markdown_row
from samekind.bench.speed.libraries import fit_sources, write_files
from samekind.bench.speed.measuring import cache_in, timed
from samekind.bench.speed.processes import Server, serving
from samekind.bench.speed.synthetic import made_up

SMALL = 1000
CLASSES = 10
"""So few that each filter fills the first screen of the small library too."""
LATER_SHARE = 0.1
DECISIONS = 100
TURNS = 5
SCREENS = (40, 120, 200)
PAUSE_SECONDS = 0.1
USUAL_SEARCHES = 60
FILTERS = {
    "class": {"label": "class3"},
    "domain": {"domain": "domain1"},
    "split": {"split": "val"},
    "finding": {"finding": "flagged"},
    "decision": {"decision": "decided"},
    "added lately": {"added": "lately"},
    "column": {"where": "price<20"},
    "a typed word": {"text": "oak"},
    "sorted by name": {"sort": "name"},
    "sorted by a column": {"sort": "column:price"},
}

WAIT_FOR_PICTURES = """async () => {
  const isComplete = () =>
    document.querySelector(".tile") && !document.querySelector(".scroller .picture:not(.loaded)");
  do await new Promise(requestAnimationFrame);
  while (!isComplete());
}"""
TIME_FIRST_SCREEN = f"""async (hash) => {{
  const [grid, started] = [document.querySelector(".scroller"), performance.now()];
  location.hash = hash;
  while (grid?.isConnected) await new Promise(requestAnimationFrame);
  await ({WAIT_FOR_PICTURES})();
  return performance.now() - started;
}}"""
SCROLL = f"""async ([screens, share]) => {{
  const grid = document.querySelector(".scroller");
  for (let screen = 0; screen < screens; screen++) {{
    grid.scrollTop += share * grid.scrollHeight;
    await new Promise(requestAnimationFrame);
    await ({WAIT_FOR_PICTURES})();
  }}
}}"""


def make_library(folder: Path, items: int) -> Path:
    """Fit a synthetic library with splits and columns, add some items by an update, and decide a few."""
    if (folder / "library").exists():
        return folder / "library"
    data, random = made_up(items, CLASSES), np.random.default_rng(0)
    columns = {
        "path": write_files(folder / "files", data.features),
        "label": [f"class{label}" for label in data.labels],
        "domain": [f"domain{domain}" for domain in data.domains],
        "split": random.choice(["train", "val"], items),
        "price": random.uniform(1, 100, items).round(2),
        "wood": random.choice(["oak", "ash", "pine"], items),
    }
    rows = list(zip(*columns.values(), strict=True))

    def write_manifest(count: int) -> None:
        with (folder / "list.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([tuple(columns), *rows[:count]])

    write_manifest(round(items * (1 - LATER_SHARE)))
    with fit_sources(folder) as library:
        write_manifest(items)
        library.update()
        library.decide({entry.id: entry.label for entry in library.browse().sample(count=DECISIONS)})
        return library.path


def open_page(browser: Browser, served: Server) -> Page:
    """The browse view in a window of 1440 by 900 pixels, with the browser's cache off."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(600_000)
    page.goto(f"{served.link}#token={served.token}")
    page.get_by_role("link", name="Browse").click()
    page.get_by_label("Class").wait_for()
    page.evaluate(WAIT_FOR_PICTURES)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCacheDisabled", {"cacheDisabled": True})
    return page


def time_filters(pages: list[Page], servers: list[Server], sizes: list[int]) -> None:
    """Print the milliseconds from choosing each filter until all pictures are there. The sizes take turns."""
    first = np.zeros((len(FILTERS), len(pages)))
    later, requests = np.zeros((2, TURNS, *first.shape))
    for turn in range(-1, TURNS):
        for row, values in enumerate(FILTERS.values()):
            for size, (page, served) in enumerate(zip(pages, servers, strict=True)):
                milliseconds = page.evaluate(TIME_FIRST_SCREEN, f"#/browse?{urlencode(values)}")
                if turn < 0:
                    first[row, size] = milliseconds
                    continue
                later[turn, row, size] = milliseconds
                address = f"/api/items?{urlencode({'sort': 'class', 'limit': 80} | values)}"
                requests[turn, row, size] = 1000 * timed(served.client.get, address)[0]
    print(f"Milliseconds among {sizes[0]:,} items, among {sizes[1]:,}, and the ratio.\n")
    print(markdown_row(["filter", "first screen, first use", "first screen, median", "its request alone"]))
    print(markdown_row(["---"] * 4))
    for name, *pairs in zip(FILTERS, first, np.median(later, 0), np.median(requests, 0), strict=True):
        print(markdown_row([name, *(f"{few:.0f}, {many:.0f}: {many / few:.2f}" for few, many in pairs)]))


def measure_scrolling(browser: Browser, page: Page, served: Server) -> None:
    """Print the memory in use at several points on the way from the top of the whole grid to its end."""
    page.evaluate(TIME_FIRST_SCREEN, "#/browse")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    print(f"\n{markdown_row(['screens seen', 'DOM nodes', 'JavaScript heap', 'renderer', 'server'])}")
    print(markdown_row(["---"] * 5))
    for before, screens in zip((0, *SCREENS), SCREENS, strict=False):
        page.evaluate(SCROLL, [screens - before, 1 / SCREENS[-1]])
        session.send("HeapProfiler.collectGarbage")
        metrics = {one["name"]: one["value"] for one in session.send("Performance.getMetrics")["metrics"]}
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        renderer = max(
            psutil.Process(one["id"]).memory_info().rss for one in processes if one["type"] == "renderer"
        )
        sizes = (metrics["JSHeapUsedSize"], renderer, psutil.Process(served.pid).memory_info().rss)
        print(
            markdown_row(
                [str(screens), f"{metrics['Nodes']:.0f}", *(f"{size / 1e6:.1f} MB" for size in sizes)]
            )
        )


def filters(folder: Path, items: int) -> None:
    sizes = [SMALL, items]
    with cache_in(folder / "cache"), ExitStack() as stack:
        libraries = [make_library(folder / str(size), size) for size in sizes]
        servers = [stack.enter_context(serving(library)) for library in libraries]
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(
            executable_path=shutil.which("chromium"), args=[only_loopback, "--disable-quic"]
        )
        pages = [open_page(browser, served) for served in servers]
        time_filters(pages, servers, sizes)
        pages[0].close()
        measure_scrolling(browser, pages[1], servers[1])


def time_searches(
    api: httpx.Client, pictures: dict[int, bytes], goes_on: Callable[[int], bool]
) -> list[list[float]]:
    """The milliseconds of searches by an item and by an uploaded picture, in turn, while `goes_on(count)`."""
    times: list[list[float]] = []
    while goes_on(len(times)):
        id_, picture = list(pictures.items())[len(times) % len(pictures)]
        by_item = api.get("/api/search", params={"item": id_}).raise_for_status()
        time.sleep(PAUSE_SECONDS)
        by_picture = api.post("/api/search", files={"file": ("query.jpg", picture)}).raise_for_status()
        time.sleep(PAUSE_SECONDS)
        times.append([1000 * answer.elapsed.total_seconds() for answer in (by_item, by_picture)])
    return times


def refit(folder: Path, source: Path) -> None:
    with samekind.fit(source, folder / "library") as library:
        # Thumbnails are new files to the library, so each upload goes through the encoder.
        pictures = {entry.id: library.thumbnail(entry.id) for entry in library.browse().sample(count=50)}
        items = library.info().items
    with serving(folder / "library") as served:
        api = served.client

        def state() -> str:
            return str(api.get("/api/library").json()["refit"]["state"])

        time_searches(api, pictures, lambda count: count < 10)  # the encoder is loaded meanwhile
        usual = time_searches(api, pictures, lambda count: count < USUAL_SEARCHES)
        api.post("/api/refit").raise_for_status()
        seconds, during = timed(time_searches, api, pictures, lambda _: state() == "running")
        if state() != "done":
            raise SystemExit(api.get("/api/library").json()["refit"]["outcome"])
        usual += time_searches(api, pictures, lambda count: count < USUAL_SEARCHES)
    print(f"The refit of {items:,} items took {seconds:.0f} s, with {len(during)} searches of each sort.\n")
    print(markdown_row(["search", "usual p95", "p95 during the refit", "ratio"]))
    print(markdown_row(["---"] * 4))
    slowest = (np.percentile(times, 95, axis=0) for times in (usual, during))
    for name, before, busy in zip(("by an item", "by an uploaded picture"), *slowest, strict=True):
        print(markdown_row([name, f"{before:.1f} ms", f"{busy:.1f} ms", f"{busy / before:.2f}"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = parser.add_subparsers(dest="part", required=True)
    of_filters = parts.add_parser("filters")
    of_filters.add_argument("--items", type=int, default=100_000)
    of_filters.add_argument("--folder", type=Path)
    parts.add_parser("refit").add_argument("source", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        if options.part == "filters":
            filters((options.folder or Path(temporary)).resolve(), options.items)
        else:
            refit(Path(temporary).resolve(), options.source)


if __name__ == "__main__":
    main()
