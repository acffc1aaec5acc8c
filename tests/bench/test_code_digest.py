import importlib
import sys

import pytest

from samekind.bench import run_experiment
from samekind.bench.code_digest import code_digest
from samekind.demo import write_synthetic

METHOD = """
from samekind.methods.registry import method_class

class Mine(method_class("none")):
    def fit(self, *arguments):
        import my_helper
        my_helper.FITS.append(1)
        return super().fit(*arguments)
"""


@pytest.fixture
def rewrite(tmp_path, monkeypatch):
    """Write a file beside the method, and import the method anew."""
    (folder := tmp_path / "code").mkdir()
    (folder / "my_method.py").write_text(METHOD)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for module in ("my_method", "my_helper"):
            sys.modules.pop(module, None)

    def rewrite(name, text):
        (folder / name).write_text(text)
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("my_method").Mine

    yield rewrite
    forget()


def test_the_digest_follows_the_method_and_its_imports_but_not_comments_or_other_files(rewrite):
    first = code_digest(rewrite("my_helper.py", "FITS = []"))
    assert code_digest(rewrite("my_helper.py", "FITS = []  # counts")) == first
    assert code_digest(rewrite("plot.py", "print(1)")) == first
    second = code_digest(rewrite("my_helper.py", "FITS = [1]"))
    third = code_digest(rewrite("my_method.py", METHOD.replace("(1)", "(2)")))
    assert len({first, second, third}) == 3


def test_a_figure_is_measured_again_once_its_method_has_changed(rewrite, tmp_path, tiny_encoder):
    write_synthetic(tmp_path / "things", each=5, domains=["icon", "sketch"])

    def fits(helper):
        rewrite("my_helper.py", helper)
        options = {"methods": ["my_method:Mine"], "rates": [0.4], "seeds": [1], "encoder": tiny_encoder}
        run_experiment("roda-table1", "things", tmp_path / "things", tmp_path / "bench", **options)
        return len(importlib.import_module("my_helper").FITS)

    assert [fits("FITS = []"), fits("FITS = []"), fits("FITS = list()")] == [1, 0, 1]
