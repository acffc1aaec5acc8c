"""The package's imports. import-linter checks the layers, but allows a cycle within one."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_even_lazily_or_for_type_checking():
    graph = grimp.build_graph("samekind", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "samekind.library.build.end_to_end" in imports["samekind.library.library"]  # a lazy one
    assert "samekind.library" in imports["samekind"]  # one for type checking
    TopologicalSorter(imports).prepare()  # its CycleError lists the modules


def test_the_command_starts_without_the_slow_packages_that_few_commands_need():
    code = "import sys, samekind.cli, samekind.library; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    slow = {"scipy.cluster", "scipy.ndimage", "scipy.optimize", "scipy.spatial", "scipy.stats"}
    slow |= {"fastapi", "huggingface_hub", "onnx", "onnxruntime", "rich.progress", "torch"}
    assert "samekind.library.library" in imported
    assert not imported & slow
