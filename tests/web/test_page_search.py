"""Searching and the overview, in a real browser."""

import io
import re
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import samekind
from samekind.demo import build, draw, write_mesh
from samekind.web import Access, Server

DOMAINS = ["cad", "icon", "scan", "sketch"]

HAND_OVER = """([bytes, how]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


def first_hits(page, mixed):
    """What the best hit of each domain really shows."""
    expect(page.locator(".rows .row h2")).to_have_text(DOMAINS)
    firsts = page.locator(".rows .hit:first-child:not(.other) .card")
    expect(firsts).to_have_count(len(DOMAINS))
    return {mixed.truth[card.get_attribute("title")] for card in firsts.all()}


def pick(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def test_a_picked_picture_finds_its_kind_in_every_domain_and_survives_back_and_reload(page, mixed, tmp_path):
    draw("house", "icon", np.random.default_rng(99)).save(tmp_path / "mine.png")
    page.goto(mixed.link)
    pick(page, tmp_path / "mine.png")
    assert first_hits(page, mixed) == {"house"}
    with samekind.Library(mixed.library) as library:
        best = library.search(tmp_path / "mine.png", in_domain=DOMAINS[0])[0].score
    expect(page.locator(".rows .card .score").first).to_have_text(f"{best:.2f}")
    expect(page.locator(".verdict")).to_have_text("Taken for house.")

    page.get_by_role("link", name="Overview").click()
    page.go_back()
    page.reload()
    expect(page.get_by_role("heading", name="mine.png")).to_be_visible()
    assert first_hits(page, mixed) == {"house"}


@pytest.mark.parametrize("how", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted_in_any_view(page, mixed, how):
    draw("tree", "icon", np.random.default_rng(99)).save(content := io.BytesIO(), "PNG")
    page.goto(f"{mixed.link}#/review")
    expect(page.locator(".tile").first).to_be_visible()
    page.evaluate(HAND_OVER, [list(content.getvalue()), how])
    assert first_hits(page, mixed) == {"tree"}


def test_a_mesh_finds_its_kind_and_turns_under_the_mouse(page, mixed, tmp_path):
    write_mesh(tmp_path / "mine.obj", build("car", np.random.default_rng(99)))
    page.goto(mixed.link)
    pick(page, tmp_path / "mine.obj")
    assert first_hits(page, mixed) == {"car"}

    for canvas in (
        page.locator(".query canvas"),
        page.get_by_role("region", name="scan").locator("canvas").first,
    ):
        views = []
        for across in (0.5, 0.3):
            canvas.hover(position={"x": across * canvas.bounding_box()["width"], "y": 60})
            expect(canvas).to_have_class("live")
            views.append(np.asarray(Image.open(io.BytesIO(canvas.screenshot())).convert("L")) < 230)
        assert all(0.04 < view.mean() < 0.8 for view in views)
        assert (views[0] != views[1]).mean() > 0.02


def test_words_and_then_a_click_search_and_back_returns_to_the_words(page, mixed):
    page.goto(mixed.link)
    page.get_by_role("searchbox").fill("boat")
    page.keyboard.press("Enter")
    assert first_hits(page, mixed) == {"boat"}
    expect(page.locator(".verdict")).to_have_text("Taken for boat.")
    expect(page.locator(".score")).to_have_count(0)
    assert page.locator(".rows .card").first.bounding_box()["x"] < 40  # no column stands beside the hits

    clicked = page.get_by_role("region", name="icon").locator(".card").nth(1)
    path = clicked.get_attribute("title")
    clicked.click()
    best = page.get_by_role("region", name="icon").locator(".card").first
    expect(best).to_have_attribute("title", path)
    expect(best.locator(".score")).to_have_text("1.00")

    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("boat")
    assert first_hits(page, mixed) == {"boat"}


def test_a_picture_of_nothing_gets_a_notice_and_a_broken_file_its_reason(page, mixed, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    (tmp_path / "notes.jpg").write_text("not a picture")
    page.goto(mixed.link)
    pick(page, tmp_path / "noise.png")
    expect(page.locator(".notice")).to_contain_text("No confident match")
    expect(page.locator(".none")).to_have_text(["None here. These only come nearest."] * len(DOMAINS))
    expect(page.locator(".score, .hit:not(.other)")).to_have_count(0)
    pick(page, tmp_path / "notes.jpg")
    expect(page.locator(".toast")).to_contain_text("notes.jpg cannot be read")
    assert "400" in page.faults.pop()
    page.get_by_role("searchbox").press_sequentially("boat\n")
    expect(page.locator(".toast")).to_have_count(0)


def test_words_join_a_picture_and_stay_when_it_is_removed(page, mixed, tmp_path):
    draw("house", "icon", np.random.default_rng(99)).save(tmp_path / "mine.png")
    page.goto(mixed.link)
    pick(page, tmp_path / "mine.png")
    expect(page.locator(".verdict")).to_have_text("Taken for house.")
    page.get_by_role("searchbox").press_sequentially("boat\n")
    expect(page.get_by_role("heading", name="mine.png and “boat”")).to_be_visible()
    expect(page.locator(".verdict")).to_have_text("Taken for boat.")
    page.get_by_role("button", name="Remove mine.png").click()
    expect(page).to_have_url(f"{mixed.link}#/search?text=boat")


def test_the_confusion_map_opens_its_items_and_the_map_searches(page, mixed):
    page.goto(f"{mixed.link}#/overview")
    expect(page.get_by_role("region", name="Domains").locator("tbody tr")).to_have_count(4)
    expect(page.get_by_role("region", name="Classes").locator("tbody tr")).to_have_count(6)
    cell = page.locator(".confusions .cell").first
    group, count = re.fullmatch(r"(.*): (\d+) items?", cell.get_attribute("title")).groups()
    cell.click()
    expect(page.get_by_role("heading", name=group)).to_be_visible()
    expect(page.locator(".tile")).to_have_count(int(count))

    page.go_back()
    expect(page.locator(".map g circle")).to_have_count(len(mixed.truth))
    page.locator(".map g circle").last.click(force=True)
    expect(page.locator(".rows .row h2")).to_have_text(DOMAINS)


@pytest.mark.parametrize("view", ["search", "search?item=1", "review", "overview"])
def test_nothing_spills_over_a_phone_s_width(page, mixed, view):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{mixed.link}#/{view}")
    expect(page.locator(".card, .tile, .confusions").first).to_be_visible()
    expect(page.locator(".loading")).to_have_count(0)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_the_browser_is_let_in_by_a_private_file_or_by_pasting_the_link(browser, mixed):
    with samekind.Library(mixed.library) as library:
        server = Server(library, Access(mixed.token), "127.0.0.1", 0)
    server._socket.close()
    with server.redirecting_file() as file, browser.new_context() as profile:
        assert sys.platform == "win32" or file.parent.stat().st_mode & 0o077 == 0
        file.write_text(file.read_text().replace(server.link, mixed.link))  # to the server that runs
        (page := profile.new_page()).goto(file.as_uri())
        expect(page.locator(".picture.loaded").first).to_be_visible()
        expect(page).to_have_url(f"{mixed.link}#/search")

        profile.clear_cookies()
        page.reload()
        page.get_by_label("Token").fill(f"{mixed.link}#token={mixed.token}")
        page.keyboard.press("Enter")
        expect(page.locator(".picture.loaded").first).to_be_visible()
    assert not file.exists()
