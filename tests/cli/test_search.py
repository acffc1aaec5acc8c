import json


def test_files_and_words_are_one_query_only_when_asked(run, library, synthetic):
    files = [path for path, thing in synthetic[1].items() if thing == "fish"][:2]
    command = ["search", library.path, *files, "--text", "swimming", "--json"]
    assert len(run(*command).stdout.splitlines()) == 3
    answer = json.loads(run(*command, "--together", "--where", "domain=icon", "-k", 4, "--offset", 4).stdout)
    assert (answer["label"], answer["offset"], answer["more"]) == ("fish", 4, True)
    assert [(hit["domain"], hit["match"]) for hit in answer["hits"]] == [("icon", True)] * 2 + [
        ("icon", False)
    ] * 2


def test_the_table_parts_the_matches_from_the_rest(run, library, synthetic):
    fish = next(path for path, thing in synthetic[1].items() if thing == "fish")
    lines = run("search", library.path, fish, "--group", "label", "-k", 3).stdout.splitlines()
    assert (lines[0], lines[3], len(lines)) == (f"{fish} (taken for fish)", "  Not matches, but near:", 7)
    assert f"file name: {fish.name}" in run("search", library.path, "--text", fish).stdout.splitlines()[2]
