"""The search screen's matches, options and cards, in a real browser and on one shared library."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect


def id_of(stock, name):
    return stock.api.get("search", params={"text": name}).json()["hits"][0]["id"]


def search_by(page, stock, name, options=""):
    page.goto(f"{stock.link}#/search?item={id_of(stock, name)}{options}")
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def names(scope, selector=".hit"):
    """A locator of the file names on these hits."""
    return scope.locator(f"{selector} .details .name")


def test_a_domain_without_the_class_says_none_here_and_only_matches_have_scores(page, stock):
    search_by(page, stock, "shop_blue_0.png")
    expect(page.locator(".verdict")).to_have_text("Taken for blue.")
    expect(page.locator(".row h2")).to_have_text(["shop", "shelf"])
    shelf = page.get_by_role("region", name="shelf")
    expect(shelf).to_contain_text("None here.")
    expect(shelf.locator(".card")).to_have_count(0)
    shelf.get_by_role("button", name="Show the nearest").click()
    expect(shelf.locator(".hit.other")).to_have_count(12)
    expect(shelf.locator(".score")).to_have_count(0)

    search_by(page, stock, "shop_red_0.png")
    expect(names(shelf, ".hit:not(.other)")).to_have_text([re.compile("shelf_red")] * 6)
    expect(names(shelf, ".divider ~ .hit")).to_have_text([re.compile("shelf_green")] * 6)
    expect(shelf.locator(".score")).to_have_count(6)
    page.get_by_role("button", name="Same look").click()
    expect(shelf.locator(".score")).to_have_count(12)


def test_a_typed_code_finds_its_item_and_says_where(page, stock):
    page.goto(stock.link)
    page.get_by_role("searchbox").press_sequentially("ab 103\n")
    expect(page.locator(".verdict")).to_have_text("Found by sku.")
    expect(names(page, ".hit:not(.other)")).to_have_text(["shop_red_2.png"])
    expect(page.locator(".reason")).to_have_text("sku: AB-103")


def test_filters_and_grouping_narrow_the_hits_and_outlast_a_reload_and_the_next_search(page, stock):
    search_by(page, stock, "shop_red_9.png")
    for column, sign, value in (("price", "<=", "2"), ("domain", "=", "shop")):
        page.get_by_role("button", name="Filter…").click()
        page.get_by_label("Column", exact=True).select_option(column)
        page.get_by_label("Comparison").select_option(sign)
        page.get_by_label("Value").press_sequentially(f"{value}\n")
    page.reload()
    expect(names(page)).to_have_text([re.compile(r"shop_\w+_[01]\.png")] * 6)

    page.get_by_role("button", name="One of each class").click()
    expect(page.locator(".hit")).to_have_count(3)
    page.locator(".card[title*=shop_green]").click()
    expect(page.locator(".verdict")).to_have_text("Taken for green.")
    assert sorted(page.locator(".class-line").all_inner_texts()) == ["blue", "green", "red"]

    page.goto(f"{page.url}&where=price>1000")
    expect(page.get_by_text("No item that could be found meets the filters.")).to_be_visible()
    page.get_by_role("button", name="Remove price>1000").click()
    expect(page.locator(".hit")).to_have_count(3)


def test_the_pages_of_a_domain_hold_each_of_its_items_once(page, stock):
    search_by(page, stock, "shop_red_0.png")
    page.get_by_role("region", name="shop").get_by_role("link", name="More").click()
    expect(names(page)).to_have_count(60)
    seen = names(page).all_inner_texts()
    page.get_by_role("button", name="Next").click()
    page.reload()
    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("61–76")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    expect(page.locator(".none")).to_contain_text("No more matches.")
    assert len({*seen, *names(page).all_inner_texts()}) == 76


def test_several_files_and_a_hit_make_one_query(page, stock, paint, tmp_path):
    files = [paint(tmp_path / f"mine{seed}.png", (30, 180, 30), 300 + seed) for seed in range(3)]
    page.goto(stock.link)
    for button, chosen in (("Choose a file", files[:2]), ("Add an example", files[2:])):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button).click()
        chooser.value.set_files(chosen)
    expect(page.get_by_role("heading", name="3 examples")).to_be_visible()
    with page.expect_request(re.compile(r"api/search\?item=\d+(&upload=[\w-]+){3}&")):
        page.get_by_role("button", name="Add shelf_green_0.png to the search").click()
    expect(page.locator(".verdict")).to_have_text("Taken for green.")
    page.get_by_role("button", name="Remove mine1.png").click()
    expect(page.locator(".query .picture.loaded")).to_have_count(3)

    page.locator("form input[type=file]").set_input_files(files * 6)
    expect(page.locator(".toast")).to_contain_text("at most 16 examples")


def test_a_hit_s_details_open_in_the_large_view_which_steps_through_the_hits(page, stock):
    search_by(page, stock, "shop_red_2.png")
    hits = names(page.get_by_role("region", name="shop"))
    expect(hits.first).to_have_text("shop_red_2.png")
    page.locator(".rows").get_by_role("button", name="Details of shop_red_2.png").click()
    expect(page.get_by_role("dialog")).to_contain_text("AB-103")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("dialog", name=hits.nth(1).inner_text())).to_be_visible()


def test_a_caption_leads_with_what_a_misfiled_item_looks_like(page, stock):
    search_by(page, stock, "misfiled.png")
    expect(page.locator(".card[title$='misfiled.png'] .class-line")).to_have_text("red? filed as blue")


def test_pictures_fill_their_tiles_and_white_does_not_glare_in_dark_mode(page, stock):
    def pixels(name):
        page.goto(f"{stock.link}#/search?text={name}")
        picture = page.locator(f".card[title$='{name}'] .picture.loaded")
        return np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("RGB")).astype(int)

    photo = pixels("wide.png")
    assert len(photo) >= 180
    assert (photo[[4, -5], 20:-20, 0] > photo[[4, -5], 20:-20, 2] + 50).all()  # red up to the edges

    whole = pixels("on_white.png")
    assert (whole[20:-20, [4, -5]] > 245).all()  # the ground is carried on to the tile's sides
    assert whole[14, 90, 1] > whole[14, 90, 0] + 50  # and the ellipse's top is not cut off
    assert whole[14, 62].min() > 200
    page.emulate_media(color_scheme="dark")
    assert pixels("on_white.png").max() < 200
