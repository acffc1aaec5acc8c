"""The package's imports. import-linter checks the layers, but allows a cycle within one."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_even_lazily_or_for_type_checking():
    graph = grimp.build_graph("samekind", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "samekind.library.build.end_to_end" in imports["samekind.library.library"]  # a lazy one
    assert "samekind.library" in imports["samekind"]  # one for type checking
    TopologicalSorter(imports).prepare()  # its CycleError lists the modules
