"""Test items and leaks, in a real browser."""

import shutil

from playwright.sync_api import expect

import samekind


def test_a_leak_is_marked_and_a_misfiled_test_item_is_reviewed(page, serve, colours, paint, tiny_encoder):
    data = colours.with_name("data")
    shutil.move(colours, data / "train")
    paint(data / "test" / "red" / "misfiled.png", (30, 30, 200), 9)
    shutil.copy(data / "train" / "red" / "0.png", data / "test" / "red" / "copy.png")
    samekind.fit(data, library := data.with_name("library"), encoder=tiny_encoder).close()
    running = serve(library)

    page.goto(f"{running.link}#/overview")
    expect(page.get_by_text("leak between splits")).to_be_visible()
    page.get_by_title(str(data / "test" / "red" / "copy.png")).click()
    expect(page.get_by_text("test (not fitted)")).to_be_visible()
    page.keyboard.press("Escape")

    page.goto(f"{running.link}#/review")
    expect(page.get_by_role("button", name="Select all")).to_be_enabled()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("Shift+A")
    assert running.reviews() == {"misfiled.png": "blue"}
