"""Signing in, uploads, toasts, the overview's links and small windows, in a real browser."""

import pytest
from playwright.sync_api import expect

UNREACHABLE = """() => {
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const controls = [...scope.querySelectorAll("button:enabled, header a, input:not([hidden]), select")];
  return controls.filter((control) => {
    control.scrollIntoView({ block: "center", inline: "center" });
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    const isOnTop = control.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    const isCutOff = control.matches("button, nav a") && control.scrollWidth > control.clientWidth + 1;
    return !isInside || !isOnTop || isCutOff;
  }).map((control) => control.outerHTML);
}"""


@pytest.fixture
def held_upload(page, stock, paint, tmp_path):
    """The route of an upload that has been started from the search screen, and that waits until let go."""
    routes = []
    page.route("**/api/uploads", lambda route: routes.append(route))
    page.goto(stock.link)
    with page.expect_request("**/api/uploads"):
        page.locator("input[type=file]").set_input_files(paint(tmp_path / "slow.png", seed=300))
    expect(page.locator(".toast")).to_contain_text("Reading slow.png")
    return routes[0]


def forgive(page, cause):
    """Accept the console's errors if they all have this cause."""
    assert all(cause in fault for fault in page.faults)
    page.faults.clear()


def test_a_lost_sign_in_shows_the_form_which_leads_back_to_the_same_place(page, stock):
    page.goto(stock.link)
    expect(page.locator(".strip")).to_have_count(2)
    page.get_by_role("searchbox").press_sequentially("green")
    page.wait_for_load_state("networkidle")  # or a late picture would bring up the form first
    page.context.clear_cookies()
    page.keyboard.press("Enter")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    page.get_by_label("Token").press_sequentially(f"{stock.token}\n")
    expect(page.locator(".verdict")).to_have_text("Taken for green.")
    forgive(page, "401")


def test_a_slow_upload_can_be_cancelled(page, stock, held_upload):
    with page.expect_event("requestfailed") as failed:
        page.get_by_role("button", name="Cancel").click()
    assert failed.value.url == held_upload.request.url
    expect(page.locator(".toast")).to_have_count(0)
    expect(page).to_have_url(stock.link)


def test_a_slow_upload_does_not_pull_you_off_another_screen(page, stock, held_upload):
    page.get_by_role("link", name="Browse").click()
    held_upload.continue_()
    expect(page.locator(".toast")).to_contain_text("The search by slow.png is ready.")
    expect(page).to_have_url(f"{stock.link}#/browse")
    page.get_by_role("link", name="Show it").click()
    expect(page.get_by_role("heading", name="slow.png")).to_be_visible()


def test_an_error_goes_by_itself_when_the_server_answers_again(page, stock):
    page.goto(stock.link)
    expect(page.locator(".strip")).to_have_count(2)
    page.context.set_offline(True)
    page.get_by_role("searchbox").press_sequentially("green\n")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Export").click()
    expect(page.locator(".toast.fault")).to_contain_text("does not answer")

    page.context.set_offline(False)
    expect(page.locator(".toast.fault")).to_have_count(0)
    expect(page.locator(".verdict")).to_have_text("Taken for green.")
    forgive(page, "net::ERR_INTERNET_DISCONNECTED")


def test_pictures_that_failed_during_an_outage_load_after_it(page, stock):
    held = []
    page.route("**/items/*/picture*", lambda route: held.append(route))
    page.goto(f"{stock.link}#/browse?domain=shelf", wait_until="commit")
    expect(page.locator(".tile")).to_have_count(12)
    page.context.set_offline(True)
    while len(held) < 12:
        page.wait_for_timeout(20)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("api/library")):
        for route in held:
            route.abort("internetdisconnected")
    expect(page.locator(".picture.missing")).to_have_count(12)

    page.unroute("**/items/*/picture*")
    page.context.set_offline(False)
    expect(page.locator(".picture.loaded")).to_have_count(12)
    forgive(page, "net::ERR_INTERNET_DISCONNECTED")


def test_the_map_s_legend_has_the_dots_colours_and_makes_one_class_stand_out(page, stock):
    page.goto(f"{stock.link}#/overview")
    legend = page.get_by_role("group", name="Legend").get_by_role("button")
    expect(legend).to_have_text(["blue", "green", "red"])
    legend.first.click()
    dots = page.locator(".map .dots circle")
    expect(dots).to_have_count(25)
    colour = legend.first.evaluate("(entry) => entry.style.getPropertyValue('--colour')")
    assert dots.evaluate_all("(dots) => dots.map((dot) => dot.getAttribute('fill'))") == [colour] * 25
    page.get_by_role("group", name="Colour").get_by_role("button", name="Domain").click()
    expect(legend).to_have_text(["shelf", "shop"])
    expect(dots).to_have_count(88)


def test_see_all_and_the_overview_s_counts_open_those_items_in_browse(page, stock):
    total = page.locator(".browse .actions .selection")
    page.goto(stock.link)
    page.get_by_role("region", name="shelf").get_by_role("link", name="See all").click()
    expect(total).to_have_text("12 items")
    for link, count in (("items in 2 domains", "88 items"), ("blue", "25 items"), ("1 dark", "1 item")):
        page.get_by_role("link", name="Overview").click()
        scope = page.get_by_role("region", name="Classes") if link == "blue" else page
        scope.get_by_role("link", name=link).click()
        expect(total).to_have_text(count)
    expect(page.locator(".tile img")).to_have_attribute("alt", "night.png")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_in_a_small_window_every_control_is_in_reach_and_a_hit_s_details_show(page, stock, width, height):
    page.set_viewport_size({"width": width, "height": height})
    places = {
        "search": ".card",
        "overview": ".legend",
        "search?item=1&item=2&item=3&text=red&in=shop": ".pager, .hit",
        "search?item=1&where=price<3": ".divider",
    }
    for place, last_to_load in places.items():
        page.goto(f"{stock.link}#/{place}")
        expect(page.locator(last_to_load).first).to_be_attached()
        assert page.evaluate(UNREACHABLE) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width

    page.locator(".rows").get_by_role("button", name="Details of shop_red_1.png").click()
    (code := page.get_by_role("dialog").get_by_text("AB-102")).scroll_into_view_if_needed()
    expect(code).to_be_in_viewport()
    assert page.evaluate(UNREACHABLE) == []
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Refit").click()
    expect(page.get_by_role("button", name="Start the refit")).to_be_attached()
    assert page.evaluate(UNREACHABLE) == []
