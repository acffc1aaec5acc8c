"""Browsing, and the review's queues and dialogs, in a real browser and on one shared library."""

import csv
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from playwright.sync_api import expect

import samekind

COLOURS = {"bathtub": (220, 200, 40), "blue": (30, 30, 200), "green": (30, 180, 30), "red": (200, 30, 30)}
EACH = 60
STRAYS = [f"stray{number}.png" for number in range(6)]
ITEMS = len(COLOURS) * EACH + len(STRAYS) + 5


@pytest.fixture(scope="module")
def served_catalogue(tmp_path_factory, paint, tiny_encoder, start_server):
    """Items with domains, splits and prices. Some are misfiled, leaked, dark, unlabelled or added late."""
    folder = tmp_path_factory.mktemp("catalogue").resolve()
    rows = []

    def add(name, label, colour=None, domain="shop", split="train", price=500):
        if colour:
            paint(folder / name, colour, seed=len(rows))
        rows.append({"path": name, "label": label, "domain": domain, "split": split, "price": price})

    def write_manifest():
        with (folder / "list.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    for label, colour in COLOURS.items():
        for n in range(EACH):
            add(
                f"{label}_{n}.png",
                label,
                colour,
                ["shop", "street"][n % 2],
                "test" if n >= 55 else "train",
                n + 1,
            )
    for name in STRAYS:
        add(name, "blue", COLOURS["red"])
    shutil.copy(folder / "green_0.png", folder / "leaked.png")
    add("leaked.png", "green", split="test")
    Image.open(paint(folder / "night.png", COLOURS["green"], 999)).point(lambda v: v // 5).save(
        folder / "night.png"
    )
    add("night.png", "green")
    add("unnamed_0.png", "", COLOURS["red"])
    add("unnamed_1.png", "", COLOURS["green"])
    write_manifest()
    with samekind.fit(folder / "list.csv", folder / "library", encoder=tiny_encoder) as library:
        add("late.png", "red", COLOURS["red"])
        write_manifest()
        library.update()
        running = start_server(library.path)
        yield SimpleNamespace(running=running, library=library, folder=folder)
        running.kill()


@pytest.fixture
def shop(served_catalogue):
    """The shared server. Whatever a test decides is undone after it."""
    yield served_catalogue.running
    library = served_catalogue.library
    library.refresh()
    while library.info().reviewed or library.browse().classes != list(COLOURS):
        library.undo_review()


def tile(page, name):
    return page.locator(f".tile[title$='/{name}']")


def names(page):
    """A locator of the tiles' file names."""
    return page.locator(".tile .details .name")


def action(page, name):
    return page.get_by_role("group", name="Actions").get_by_role("button", name=name)


def expect_total(page, count):
    expect(page.locator(".actions .selection")).to_have_text(
        f"{count} item" if count == 1 else f"{count} items"
    )


def ready(page):
    """The names of the files on a review screen, once they have been in sight for a moment."""
    expect(page.get_by_role("button", name="Select all")).to_be_enabled()
    return names(page).all_inner_texts()


def first_in_sight(page):
    """The name under the topmost tile that is mostly in sight."""
    return page.evaluate("""() => {
      const top = document.querySelector(".scroller").getBoundingClientRect().top;
      const isInSight = (tile) => tile.getBoundingClientRect().top + tile.offsetHeight / 2 > top;
      return [...document.querySelectorAll(".tile")].find(isInSight).querySelector("img").alt;
    }""")


def test_each_filter_narrows_the_grid_and_they_combine(page, shop):
    page.goto(f"{shop.link}#/browse")
    expect_total(page, ITEMS)
    page.get_by_label("Class").select_option("red")
    expect_total(page, EACH + 1)
    page.get_by_label("Domain").select_option("street")
    expect_total(page, EACH // 2)
    page.get_by_label("Split").select_option("test")
    expect(names(page)).to_have_text(["red_55.png", "red_57.png", "red_59.png"])
    page.get_by_role("button", name="Column…").click()
    page.get_by_label("Comparison").select_option(">")
    page.get_by_label("Value").fill("56")
    page.keyboard.press("Enter")
    expect(names(page)).to_have_text(["red_57.png", "red_59.png"])
    page.get_by_label("Sort").select_option("-column:price")
    expect(names(page)).to_have_text(["red_59.png", "red_57.png"])
    page.get_by_role("button", name="price>56").click()
    expect_total(page, 3)

    page.get_by_role("link", name="Clear").click()
    page.get_by_role("button", name="Added lately").click()
    expect(names(page)).to_have_text(["late.png"])
    page.go_back()
    for finding, expected in {"leak": ["green_0.png", "leaked.png"], "dark": ["night.png"]}.items():
        page.goto(f"{shop.link}#/browse?sort=name")
        page.get_by_label("Finding").select_option(finding)
        expect(names(page)).to_have_text(expected)
    page.get_by_label("Find by name").fill("stray3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="No item matches")).to_be_visible()
    page.get_by_label("Finding").select_option("flagged")
    expect(names(page)).to_have_text(["stray3.png"])
    expect(page.locator(".tile .class-line")).to_have_text("red? filed as blue")


def test_the_grid_holds_few_tiles_and_keeps_its_place_through_reload_back_and_resizing(page, shop):
    page.goto(f"{shop.link}#/browse?sort=name")
    expect(names(page).nth(10)).to_have_text("bathtub_10.png")  # numbers sort as numbers
    page.locator(".scroller").evaluate("(grid) => grid.scrollTo(0, grid.scrollHeight * 0.6)")
    expect(tile(page, "green_30.png")).to_be_visible()
    expect(page).to_have_url(re.compile("at=1"))
    assert page.locator(".tile").count() < 50
    expect(tile(page, "bathtub_0.png")).to_have_count(0)
    place = first_in_sight(page)

    page.reload()
    expect(tile(page, place)).to_be_in_viewport()
    assert first_in_sight(page) == place
    page.get_by_role("link", name="Overview").click()
    page.go_back()
    expect(tile(page, place)).to_be_in_viewport()
    assert first_in_sight(page) == place

    width = tile(page, place).bounding_box()["width"]
    page.get_by_label("Thumbnail size").fill("100")
    expect(tile(page, place)).not_to_have_css("width", f"{width}px")
    page.reload()
    expect(tile(page, place)).to_be_in_viewport()
    assert tile(page, place).bounding_box()["width"] < 0.7 * width
    page.locator(".scroller").evaluate("(grid) => grid.scrollTo(0, grid.scrollHeight)")
    expect(tile(page, "unnamed_1.png")).to_be_in_viewport(ratio=1)


def test_a_selection_reaches_past_the_screen_and_a_double_press_decides_it_once(page, shop):
    page.goto(f"{shop.link}#/browse?sort=name")
    tile(page, "bathtub_2.png").click(modifiers=["Control"])
    page.locator(".scroller").evaluate("(grid) => grid.scrollTo(0, grid.scrollHeight * 0.6)")
    tile(page, "green_30.png").click(modifiers=["Shift"])
    tile(page, "green_29.png").wait_for()
    chosen = [f"{label}_{n}.png" for label in ("bathtub", "blue", "green") for n in range(EACH)][
        2 : 2 * EACH + 31
    ]
    expect(page.locator(".actions .selection")).to_contain_text(f"{len(chosen)} selected")
    tile(page, "green_29.png").click(modifiers=["Control"])
    chosen.remove("green_29.png")

    action(page, "Set aside").dblclick()
    expect(tile(page, "green_30.png")).to_contain_text("set aside")
    assert shop.reviews() == dict.fromkeys(chosen)
    page.get_by_label("Decision").select_option("set aside")
    expect_total(page, len(chosen))
    page.get_by_role("button", name="Undo").first.click()
    expect(tile(page, "green_30.png")).to_contain_text("green", use_inner_text=True)
    expect(page.locator(".actions").get_by_role("button", name="Undo")).to_be_disabled()
    assert shop.reviews() == {}


def test_the_keyboard_selects_and_accepts(page, shop):
    page.goto(f"{shop.link}#/browse?where=price%3D500&label=blue&sort=name")
    expect(names(page)).to_have_text(STRAYS)
    for key in ("ArrowRight", "ArrowRight", "Space", "k"):
        page.keyboard.press(key)
    expect(tile(page, STRAYS[1]).locator(".class-line")).to_have_text("✓ blue")
    page.keyboard.press("Control+a")
    page.keyboard.press("a")
    expect(names(page)).to_have_text([STRAYS[1]])
    assert shop.reviews() == dict.fromkeys(STRAYS, "red") | {STRAYS[1]: "blue"}


def test_the_large_view_steps_copies_the_path_decides_and_closes_on_back(page, shop, served_catalogue):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{shop.link}#/browse?label=green&sort=name")
    tile(page, "green_0.png").click()
    view = page.get_by_role("dialog")
    expect(view.get_by_role("region", name="Copies")).to_contain_text("leaked.png")
    for _ in range(21):
        position = view.locator(".position").inner_text()
        page.keyboard.press("ArrowRight")
        expect(view.locator(".position")).not_to_have_text(position)
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("at=.*open="))
    page.reload()
    expect(view.locator(".position")).to_have_text(f"21 of {EACH + 2}")
    expect(view.locator("dd", has_text=re.compile("^21$"))).to_be_visible()  # its price
    view.get_by_role("button", name="Copy path").click()
    expect(view.get_by_role("button", name="Copied")).to_be_visible()
    assert Path(page.evaluate("navigator.clipboard.readText()")) == served_catalogue.folder / "green_20.png"

    view.get_by_role("button", name="Set aside").dblclick()
    expect(view.get_by_role("status")).to_contain_text("Saved: green_20.png set aside")
    expect(view.get_by_role("heading", name="green_21.png")).to_be_visible()
    expect(view.locator(".position")).to_have_text(f"21 of {EACH + 1}")
    assert shop.reviews() == {"green_20.png": None}
    page.go_back()
    expect(view).to_have_count(0)
    expect(tile(page, "green_21.png")).to_be_in_viewport()

    tile(page, "green_21.png").click()
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("open="))
    expect(view).to_have_count(0)


def test_two_tabs_show_each_other_s_decisions_when_they_regain_focus(page, shop):
    page.goto(f"{shop.link}#/review")
    first, second, *_ = shown = ready(page)
    with page.expect_popup() as opened:
        page.evaluate("open('#/browse?label=blue&where=price%3D500')")
    other = opened.value
    tile(other, first).locator(".tick").click()
    action(other, "Set aside").click()
    expect(tile(other, first)).to_have_count(0)

    # A headless browser lets every tab keep the focus.
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(names(page)).to_have_text(shown[1:])
    ready(page)
    page.keyboard.press("k")
    expect(page.locator(".saved")).to_have_text("✓ blue")

    tile(other, second).locator(".tick").click()
    action(other, "Accept").click()
    expect(other.locator(".toast")).to_contain_text("Someone else has decided otherwise")
    expect(tile(other, second).locator(".class-line")).to_have_text("✓ blue")
    page.keyboard.press("a")
    expect(page.locator(".saved")).to_have_count(2)
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(tile(other, shown[2])).to_have_count(0)
    assert shop.reviews() == {first: None, second: "blue", shown[2]: "red"}


def test_quick_clicks_all_count_but_none_reaches_the_next_screenful(page, shop):
    page.goto(f"{shop.link}#/review?status=undecided")
    shown = ready(page)
    action(page, "Keep").click(click_count=3)
    expect(page.locator(".saved")).to_have_count(3)
    decided = tile(page, shown[0])
    expect(decided.locator("img")).to_have_css("opacity", "1")
    expect(decided).to_contain_text(shown[0])
    page.locator(".actions").get_by_role("button", name="Undo").click(click_count=2)
    expect(names(page).first).to_have_text(shown[1])
    assert list(shop.reviews()) == shown[:1]

    shown = ready(page)
    tile(page, shown[-2]).click(modifiers=["Shift"])
    tile(page, shown[0]).click(modifiers=["Control"])
    action(page, "Keep").click()
    expect(page.locator(".saved")).to_have_count(len(shown) - 2)
    page.keyboard.press("k")
    expect(page.locator(".saved")).to_have_count(len(shown) - 1)
    # The second press comes as soon as the next screenful's first picture has.
    page.evaluate("""() => new Promise((resolve) => {
      const press = () =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "k", bubbles: true }));
      const old = document.querySelector(".tile");
      new MutationObserver((_, observer) => {
        if (old.isConnected || !document.querySelector(".tile:first-child .loaded")) return;
        observer.disconnect();
        resolve(press());
      }).observe(document.body, { subtree: true, attributes: true, childList: true });
      press();
    })""")
    assert not set(ready(page)) & set(shown)
    assert len(shop.reviews()) == len(shown) + 1


def test_enter_takes_the_class_as_typed_and_an_emptied_class_disappears(page, shop):
    page.goto(f"{shop.link}#/review")
    first, second, *_ = ready(page)
    page.keyboard.type("c")
    page.get_by_role("combobox").press_sequentially("tub\n")
    expect(page.locator(".saved")).to_have_text("✓ tub")
    page.keyboard.type("c")
    page.get_by_role("combobox").press_sequentially("bath")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".saved")).to_have_text(["✓ tub", "✓ bathtub"])
    assert shop.reviews() == {first: "tub", second: "bathtub"}

    page.goto(f"{shop.link}#/browse?label=bathtub")
    expect_total(page, EACH + 1)
    page.get_by_role("button", name="Select all").click()
    action(page, "Other…").click()
    page.get_by_role("dialog").get_by_role("combobox").press_sequentially("TUB\n")
    expect(page.get_by_role("heading", name="No item matches")).to_be_visible()
    page.get_by_role("link", name="Show everything").click()
    classes = ["Class", f"blue ({EACH + 4})", f"green ({EACH + 2})", f"red ({EACH + 1})", f"tub ({EACH + 2})"]
    expect(page.get_by_label("Class").locator("option")).to_have_text(classes)
    tile(page, "blue_0.png").click(modifiers=["Control"])
    page.keyboard.type("c")
    expect(page.get_by_role("dialog").get_by_role("option")).to_have_text(["blue", "green", "red", "tub"])


def test_enter_does_not_take_a_class_that_differs_in_an_accent_or_a_final_hyphen(page, shop):
    page.goto(f"{shop.link}#/review")
    files, typed = ready(page), ["réd", "red-", "RED"]
    for count, name in enumerate(typed, start=1):
        page.keyboard.type("c")
        page.get_by_role("combobox").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".saved")).to_have_count(count)
    assert shop.reviews() == dict(zip(files, ["réd", "red-", "red"], strict=False))


def test_a_toast_s_undo_acts_once_whatever_the_browser_counts_as_a_double_click(page, shop):
    page.goto(f"{shop.link}#/review")
    first, second, *_ = ready(page)
    page.keyboard.type("aa")
    expect(page.locator(".toast")).to_contain_text(f"Saved: {second}")
    page.locator(".toast").get_by_role("button", name="Undo").evaluate(
        "button => [2, 3].forEach((detail) => button.dispatchEvent(new MouseEvent('click', { detail })))"
    )
    expect(page.locator(".toast")).to_contain_text("Took back 1 decision")
    assert ready(page)[0] == second
    assert shop.reviews() == {first: "red"}


def test_the_browser_asks_before_it_leaves_a_decision_that_is_not_saved_yet(page, shop):
    is_asking = "() => !dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    held = []
    page.route("**/api/decisions", lambda route: held.append(route))
    page.goto(f"{shop.link}#/review")
    ready(page)
    with page.expect_request("**/api/decisions"):
        page.keyboard.type("a")
    assert page.evaluate(is_asking)
    held[0].continue_()
    expect(page.locator(".saved")).to_have_count(1)
    assert not page.evaluate(is_asking)


def test_a_class_is_renamed_and_merged_and_both_are_undone(page, shop):
    page.goto(f"{shop.link}#/browse?label=red")
    page.get_by_role("button", name="Rename or merge…").click()
    page.get_by_role("dialog").get_by_role("combobox").press_sequentially("crimson & co\n")
    expect(page.locator(".toast")).to_contain_text(f"Renamed red to crimson & co: {EACH + 1} items.")
    expect(page.locator(".tile .class-line").first).to_have_text("crimson & co")

    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", name="Filed as blue, looks like crimson & co")).to_be_visible()
    page.get_by_role("button", name="Rename or merge a class…").click()
    page.get_by_role("combobox").press_sequentially("bath\n")
    page.get_by_role("option", name="Merge into green").click()
    expect(page.locator(".toast")).to_contain_text(f"Merged bathtub into green: {EACH} items.")
    assert shop.api.get("library").json()["classes"] == ["blue", "crimson & co", "green"]
    page.keyboard.type("uu")
    expect(page.locator(".toast")).to_contain_text("The class red is back.")
    expect(page.locator(".tile .class-line").first).to_have_text("red")
    assert shop.api.get("library").json()["classes"] == list(COLOURS)


def test_leaks_bad_pictures_unlabelled_and_set_aside_items_have_queues(page, shop):
    page.goto(f"{shop.link}#/review")
    queues = page.get_by_role("navigation", name="Queues")
    expect(names(page)).to_have_count(len(STRAYS))  # these tiles' grid is reused by the next queue
    queues.get_by_role("link", name="Leaks").click()
    expect(page.get_by_role("region", name="Copies")).to_contain_text("test · green")
    assert ready(page) == ["green_0.png", "leaked.png"]
    action(page, "Set aside").click()
    expect(queues.get_by_role("link", name="Leaks")).to_have_text("Leaks0")

    queues.get_by_role("link", name="Bad pictures").click()
    expect(tile(page, "night.png")).to_contain_text("dark")
    action(page, "Set aside").click()
    expect(page.locator(".saved")).to_have_count(1)
    queues.get_by_role("link", name="Set aside").click()
    expect(names(page)).to_have_text(["night.png", "green_0.png"])
    action(page, "Withdraw").click()
    expect(page.locator(".mark")).to_have_text("Undecided again")

    queues.get_by_role("link", name="Unlabelled").click()
    expect(page.get_by_role("heading", name="Unlabelled")).to_be_visible()
    page.get_by_role("button", name="Accept all").dblclick()
    expect(page.locator(".saved")).to_have_count(2)
    assert shop.reviews() == {"green_0.png": None, "unnamed_0.png": "red", "unnamed_1.png": "green"}


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320), (844, 390)])
def test_on_a_phone_every_button_is_whole_and_within_reach(page, shop, width, height):
    def check_controls(within):
        faults = page.locator(within).evaluate("""(part) =>
          [...part.querySelectorAll("button, select, input")]
          .filter((control) => control.checkVisibility({ opacityProperty: true }))
          .filter((control) => {
            control.scrollIntoView({ block: "nearest" });
            const { left, right, top, bottom } = control.getBoundingClientRect();
            const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight + 1;
            const topmost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return !isInside || !control.contains(topmost) || control.scrollWidth > control.clientWidth;
          })
          .map((control) => control.outerHTML)""")
        assert faults == []
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [width, height]

    page.set_viewport_size({"width": width, "height": height})
    page.goto(f"{shop.link}#/review")
    ready(page)
    check_controls("main")
    bar = page.locator(".actions").bounding_box()
    for box in (one.bounding_box() for one in page.locator(".tile").all()):
        assert box["width"] >= 88
        assert box["y"] + box["height"] <= bar["y"]
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="File as red")).to_be_enabled()
    check_controls("dialog")

    page.goto(f"{shop.link}#/browse?label=red&where=price<9")
    page.locator(".tick").first.click()
    page.get_by_role("button", name="Filters (2)").click()
    expect(page.get_by_label("Finding")).to_be_visible()
    check_controls("main")
