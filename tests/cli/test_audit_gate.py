import json

import pytest

import samekind


def test_the_json_lists_the_misfiled_drawings(library, synthetic, run):
    record = json.loads(run("audit", library.path, "--json", "--sample", 4).stdout)
    misfiled = {str(path): thing for path, thing in synthetic[1].items() if path.parent.name != thing}
    flagged = {item["path"]: item["suggested_label"] for item in record["flagged"]}
    assert len(flagged.items() & misfiled.items()) >= 0.9 * max(len(flagged), len(misfiled))
    assert record["estimated_noise"] == pytest.approx(16 / 108, abs=0.03)
    assert (record["counts"]["items"], record["counts"]["flagged"]) == (108, len(flagged))
    assert len(record["sample"]) == 4


def test_too_many_wrong_labels_fail_with_status_1_after_the_reports_are_written(library, run, tmp_path):
    done = run("audit", library.path, "--fail-above", "0.05", "--json", "--csv", tmp_path / "a.csv", status=1)
    assert "above 5.00%" in done.stderr
    assert json.loads(done.stdout)["flagged"]
    assert (tmp_path / "a.csv").exists()
    run("audit", library.path, "--fail-above", "5%", status=1)
    run("audit", library.path, "--fail-above", "30%")


@pytest.mark.parametrize("share", ["5", "-0.1", "nan", "few", "0,05"])
def test_a_share_that_is_none_is_bad_input(library, run, share):
    assert "from 0 to 1" in run("audit", library.path, f"--fail-above={share}", status=2).stderr


def test_labels_that_were_not_judged_do_not_pass(colours, tiny_encoder, run, tmp_path):
    samekind.fit(colours / "red", tmp_path / "library", encoder=tiny_encoder).close()
    assert "no label was judged" in run("audit", tmp_path / "library", "--fail-above", "1", status=2).stderr
