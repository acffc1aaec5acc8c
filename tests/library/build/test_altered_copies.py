"""A catalogue with one picture of each class, under the default encoder."""

import shutil

import samekind
from samekind.methods.consensus import priors


class Tasks(samekind.Progress):
    def __init__(self):
        self.steps = {}

    def task(self, name, steps):
        self.steps[name] = steps
        return super().task(name, steps)


def test_altered_copies_are_encoded_once_and_each_picture_finds_itself(synthetic, tmp_path, monkeypatch):
    monkeypatch.setattr(priors, "FEWEST_ALTERED", 3)
    pictures = {name: path for path, name in synthetic[1].items() if "icon" in path.parts}
    for name, path in pictures.items():
        (tmp_path / "catalogue" / name).mkdir(parents=True)
        shutil.copy(path, tmp_path / "catalogue" / name)
    for expected in (len(pictures), 0):
        tasks = Tasks()
        with samekind.fit(tmp_path / "catalogue", tmp_path / "library", progress=tasks) as library:
            assert tasks.steps["Encoding altered copies"] == expected
            assert [library.search(path, k=1)[0].label for path in pictures.values()] == list(pictures)
