"""Spot checks, in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

import samekind


def shown(page):
    """The files on the screen, once all their pictures are."""
    expect(page.get_by_role("button", name="Select all")).to_be_enabled()
    return [Path(tile.get_attribute("title")) for tile in page.locator(".tile").all()]


def test_the_queue_asks_for_the_sample_and_the_estimate_follows_the_answers(page, serve, misfiled):
    running = serve(misfiled())
    with samekind.Library(running.library) as library:
        sample = [entry.path for entry in library.audit().sample(54)]
    page.goto(f"{running.link}#/review")
    page.get_by_role("link", name="Spot check").click()
    estimate = page.get_by_role("status", name="Estimate")
    expect(estimate).to_contain_text("of the labels are wrong, probably")
    before, first = estimate.inner_text(), shown(page)
    assert first == sample[: len(first)]

    page.keyboard.press("Shift+A")
    expect(estimate).to_contain_text(f"{len(first)} items decided")
    expect(page.locator(".tile").first).to_have_attribute("title", str(sample[len(first)]))
    assert estimate.inner_text().partition(". ")[0] != before.partition(". ")[0]
    assert running.reviews().keys() == {path.name for path in first}

    page.keyboard.press("u")
    expect(estimate).to_have_text(before)
    assert shown(page) == first


def test_the_overview_has_the_range_and_names_the_classes_that_cannot_be_told_apart(
    page, serve, misfiled, rewrite_fit
):
    rewrite_fit(library := misfiled(), indistinguishable=[["green", "red"]])
    page.goto(f"{serve(library).link}#/overview")
    expect(page.get_by_text("of the labels estimated wrong, probably")).to_be_visible()
    expect(page.get_by_text("labels are not judged between them: green / red")).to_be_visible()


def test_a_click_on_a_queue_wins_over_the_jump_to_the_first_group(page, serve, misfiled):
    page.add_init_script("""new MutationObserver((_, observer) => {
      if (!document.querySelector(".groups a")) return;
      observer.disconnect();
      document.querySelector("a[href$='status=spot_check']").click();
    }).observe(document, { childList: true, subtree: true })""")
    page.goto(f"{serve(misfiled()).link}#/review")
    assert shown(page)
    assert page.url.endswith("status=spot_check")
