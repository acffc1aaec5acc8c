"""Reviewing, in a real browser."""

import csv
from pathlib import Path

from filelock import FileLock
from playwright.sync_api import expect

import samekind


def ready(page):
    """The names of the files on the screen, once all their pictures are."""
    expect(page.get_by_role("button", name="Select all")).to_be_enabled()
    return [Path(tile.get_attribute("title")).name for tile in page.locator(".tile").all()]


def test_decisions_by_keyboard_are_undone_outlive_a_killed_server_and_are_exported(page, serve, misfiled):
    running = serve(misfiled())
    page.goto(f"{running.link}#/review")
    expect(page.get_by_role("heading", name="Filed as blue, looks like red")).to_be_visible()
    for role, colour in (("Filed as", "blue"), ("Looks like", "red")):
        examples = page.get_by_role("region", name=f"{role} {colour}").locator("img")
        expect(examples.first).to_be_visible()
        assert all(example.get_attribute("alt").startswith(colour) for example in examples.all())
    names = ready(page)

    page.keyboard.type("aks")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("c")
    page.get_by_role("combobox").press_sequentially("gre")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".saved")).to_have_text(["✓ red", "✓ blue", "✓ set aside", "✓ green"])
    decided = {names[0]: "red", names[1]: "blue", names[2]: None}
    assert running.reviews() == decided | {names[4]: "green"}

    page.keyboard.press("u")
    expect(page.locator(".tile")).to_have_count(3)
    page.goto("about:blank")  # or the pictures that are on their way would be errors
    running.kill()
    assert running.reviews() == decided

    running = serve(running.library, port=running.port)
    page.go_back()
    assert ready(page) == names[3:]
    page.keyboard.press("Control+z")
    expect(page.locator(".tile")).to_have_count(4)
    ready(page)
    page.keyboard.press("Shift+A")
    expect(page.get_by_role("heading", name="No label is in doubt")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    with download.value.path().open(newline="") as file:
        rows = {Path(row["path"]): row["label"] for row in csv.DictReader(file)}
    assert len(rows) == 54
    assert all(path.is_absolute() and path.is_file() for path in rows)
    strays = {path.name: label for path, label in rows.items() if path.name in names}
    assert strays == dict.fromkeys(names, "red") | {names[1]: "blue"}


def test_a_hundred_suggestions_are_seen_and_accepted_in_under_ten_keystrokes(page, serve, misfiled):
    running = serve(misfiled(count=100, each=250))
    page.goto(running.link)
    page.get_by_role("link", name="Review").click()
    strokes, seen = 1, []
    while len(seen) < 100:
        expect(page.locator(".screenful .heading")).to_contain_text(f"{100 - len(seen)}")
        seen += ready(page)
        bar = page.locator(".actions").bounding_box()
        for picture in page.locator(".tile .picture.loaded").all():
            box = picture.bounding_box()
            assert box["width"] >= 100
            assert box["y"] + box["height"] <= bar["y"] < 720
        page.keyboard.press("Shift+A")
        strokes += 1
        expect(page.locator(f".tile[title$='{seen[-1]}']")).to_have_count(0)
        assert running.reviews() == dict.fromkeys(seen, "red")
    assert strokes < 10
    assert len(set(seen)) == 100


def test_a_decision_that_was_not_saved_is_not_confirmed(page, serve, misfiled):
    running = serve(misfiled())
    page.goto(f"{running.link}#/review")
    ready(page)
    page.wait_for_load_state("networkidle")
    running.kill()
    page.keyboard.press("a")
    expect(page.locator(".toast")).to_contain_text("Not saved")
    expect(page.locator(".marked")).to_have_count(0)
    assert all("net::ERR" in fault for fault in page.faults)
    page.close()
    page.faults.clear()


def test_search_and_review_go_on_during_a_refit_which_links_to_what_it_added_and_skipped(
    page, serve, misfiled, paint
):
    running = serve(library := misfiled())
    paint(library.with_suffix("") / "green" / "new.png", (30, 30, 200), seed=99)
    (library.with_suffix("") / "green" / "cut.png").write_bytes(b"\x89PNG")
    page.goto(running.link)
    with FileLock(library / "samekind.lock"):  # the refit cannot end before this block does
        page.get_by_role("button", name="Refit").click()
        page.get_by_role("button", name="Start the refit").click()
        page.locator(".card").first.click()
        expect(page.locator(".rows .hit").first).to_be_visible()
        page.get_by_role("link", name="Review").click()
        names = ready(page)
        page.keyboard.press("a")
        expect(page.locator(".saved")).to_have_count(1)
        expect(page.locator("header progress")).to_be_visible()
    page.keyboard.press("s")
    expect(page.locator(".toast")).to_contain_text(
        "The refit is done. Labels in doubt now: 5. Files: 1 added, 1 skipped.",
        timeout=900_000,  # on a busy machine, its low priority leaves it little time
    )
    expect(page.locator("header .count")).to_have_text("5")
    assert ready(page) == names

    page.get_by_role("link", name="See 1 new item").click()
    expect(page.locator(".browse .tile img")).to_have_attribute("alt", "new.png")
    page.get_by_role("button", name="Refit").click()
    page.get_by_role("dialog").get_by_role("link", name="See 1 skipped file").click()
    expect(page.get_by_role("listitem")).to_contain_text("cut.png")
    assert running.reviews() == {names[0]: "red", names[1]: None}


def test_markup_in_names_stays_text_and_duplicates_and_skipped_files_are_listed(
    page, serve, tmp_path, paint, tiny_encoder
):
    label, name = "<img src=x onerror=alert(1)> & #?", '<b>"it\'s".png'
    rows = [(paint(tmp_path / f"{seed}.png", (30, 30, 200), seed), "blue") for seed in range(9)]
    rows += [(paint(tmp_path / f"r{seed}.png", seed=seed), label) for seed in range(9)]
    rows += [(paint(tmp_path / name, seed=0), "blue"), (tmp_path / "<i>cut.png", "blue")]
    rows[-1][0].write_bytes(b"\x89PNG")
    with (tmp_path / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label"), *rows])
    samekind.fit(tmp_path / "list.csv", tmp_path / "library", encoder=tiny_encoder).close()

    page.goto(f"{serve(tmp_path / 'library').link}#/overview")
    expect(page.get_by_role("region", name="Skipped files")).to_contain_text("<i>cut.png")
    expect(page.get_by_role("region", name="Duplicates")).to_contain_text("2 identical files · labels differ")
    page.get_by_role("region", name="Duplicates").get_by_role("button", name=name).click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("region", name="Classes").get_by_role("link", name=label).click()
    expect(page.get_by_role("combobox", name="Class")).to_have_value(label)
    expect(page.locator(".tile")).to_have_count(9)
    expect(page.locator("b, i, img[src=x]")).to_have_count(0)


def test_a_token_is_taken_from_the_link_or_asked_for(page, serve, misfiled):
    running = serve(misfiled(), "--read-only", token=(token := "sixteen-letters-and-more"))
    page.goto(running.link)
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(".picture.loaded").first).to_be_visible()
    assert "401" in page.faults.pop()

    page.context.clear_cookies()
    page.goto(f"{running.link}#token={token}")
    expect(page).to_have_url(f"{running.link}#/search")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".tile .picture.loaded")).to_have_count(6)
    expect(
        page.get_by_role("button", name="Accept").or_(page.get_by_role("button", name="Refit"))
    ).to_have_count(0)
    # Without its cookie, the old page may ask for something before the new link has reloaded it.
    page.faults[:] = [fault for fault in page.faults if "401" not in fault]


def test_a_stale_screenful_does_not_overwrite_another_s_decision(page, serve, misfiled):
    running = serve(misfiled())
    page.goto(f"{running.link}#/review")
    names = ready(page)
    theirs = running.api.get("items?status=flagged").json()["items"][2]
    running.api.post("decisions", json={"decisions": [theirs | {"label": None}]}).raise_for_status()
    page.keyboard.press("Shift+A")
    expect(page.locator(".toast")).to_contain_text("Someone else")
    expect(page.locator(".tile")).to_have_count(5)
    assert running.reviews() == {names[2]: None}
    assert "409" in page.faults.pop()


def test_all_spares_what_is_decided_or_cannot_be_shown_and_a_decision_can_be_withdrawn(page, serve, misfiled):
    running = serve(library := misfiled(count=4, each=12))
    kept, gone = running.api.get("items?status=flagged").json()["items"][:2]
    running.api.post("decisions", json={"decisions": [kept]}).raise_for_status()
    Path(gone["path"]).unlink()
    page.set_viewport_size({"width": 1440, "height": 900})
    page.goto(f"{running.link}#/review?status=all&label=blue")
    others = set(ready(page)) - {kept["name"], gone["name"]}
    page.keyboard.press("Shift+S")
    expect(page.locator(".saved")).to_have_count(15)
    assert running.reviews() == dict.fromkeys(others) | {kept["name"]: "blue"}
    assert "404" in page.faults.pop()

    page.get_by_role("link", name="Decided").click()
    expect(page.get_by_role("heading", name="Decided")).to_be_visible()
    page.get_by_role("button", name="Select all").click()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".toast")).to_contain_text("15 items undecided again")
    assert samekind.Library(library).info().reviewed == 0


def test_a_refit_does_not_take_the_class_picker_from_under_the_typing(page, serve, misfiled):
    running = serve(library := misfiled())
    page.goto(f"{running.link}#/review")
    first = ready(page)[0]
    page.keyboard.press("c")
    samekind.Library(library).update(refit=True)
    with page.expect_response("**/api/groups*"):
        page.evaluate("() => dispatchEvent(new Event('focus'))")
    page.wait_for_load_state("networkidle")
    page.keyboard.type("green\n", delay=100)
    expect(page.locator(".saved")).to_have_text("✓ green")
    assert running.reviews() == {first: "green"}


def test_a_tab_that_agrees_with_another_is_told_so_and_undoes_only_its_own(page, serve, misfiled):
    running = serve(misfiled())
    page.goto(f"{running.link}#/review")
    names = ready(page)
    theirs = [item | {"label": "red"} for item in running.api.get("items?status=flagged").json()["items"][:2]]
    batch = running.api.post("decisions", json={"decisions": theirs}).json()["batch"]
    page.keyboard.press("a")
    expect(page.locator(".toast")).to_contain_text(f"Already decided: {names[0]}")
    page.keyboard.press("Shift+A")
    expect(page.locator(".toast")).to_contain_text("1 had been decided the same way already")
    page.keyboard.press("u")
    expect(page.locator(".toast")).to_contain_text(
        "Took back 4 decisions. On 1 item, another decision stands."
    )
    assert running.reviews() == dict.fromkeys(names[:2], "red")
    assert running.api.post("undo", json={"batch": batch}).json() == {"decisions": 1}
    assert running.reviews() == {names[0]: "red"}


def test_no_class_is_chosen_for_pictures_that_have_not_loaded(page, serve, misfiled):
    running, held = serve(misfiled()), []
    page.route("**/items/*/picture*", lambda route: held.append(route))
    page.goto(f"{running.link}#/review", wait_until="commit")
    expect(page.locator(".tile")).to_have_count(6)
    page.keyboard.press("Shift+C")
    expect(page.get_by_role("heading", name="The pictures had not loaded yet")).to_be_visible()
    while held:
        held.pop().continue_()
    page.unroute("**/items/*/picture*")
    ready(page)
    page.keyboard.type("askance")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    assert running.reviews() == {}
    page.keyboard.press("Shift+C")
    page.get_by_role("combobox").press_sequentially("green\n")
    expect(page.locator(".toast")).to_contain_text("Saved: 6 items filed as green")
