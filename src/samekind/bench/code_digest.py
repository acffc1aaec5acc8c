"""A digest of the code that a figure depends on, so that no figure outlives it."""

import ast
import hashlib
import site
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path


@cache
def code_digest(method_type: type, scoring_module: str = "samekind.bench.fits") -> str:
    """A hash of the modules that define the method and that score it, and of all that they import.

    Installed packages other than samekind and the method's own are left out, and so are comments.
    """
    starts = {base.__module__ for base in method_type.__mro__} | {scoring_module}
    waiting = [(name, root) for name in sorted(starts) if (root := _root_of(name))]
    packages = {name.partition(".")[0] for name, _ in waiting}
    installed = {Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())}
    trees: dict[str, str] = {}
    while waiting:
        name, root = waiting.pop()
        is_foreign = root in installed and name.partition(".")[0] not in packages
        if name not in trees and not is_foreign and (file := _file_of(name, root)):
            tree = ast.parse(file.read_bytes())
            trees[name] = ast.dump(tree)
            package = name if file.stem == "__init__" else name.rpartition(".")[0]
            waiting += [(imported, root) for imported in _imports(tree, package)]
    return hashlib.sha256(repr(sorted(trees.items())).encode()).hexdigest()[:16]


def _root_of(module: str) -> Path | None:
    """The folder that a module was imported from, or None for the standard library and for fileless code."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or module.partition(".")[0] in sys.stdlib_module_names:
        return None
    place = Path(file).parent if Path(file).stem == "__init__" else Path(file)
    return place.parents[module.count(".")]


def _file_of(module: str, root: Path) -> Path | None:
    place = root.joinpath(*module.split("."))
    return next(filter(Path.is_file, [place / "__init__.py", place.with_name(f"{place.name}.py")]), None)


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Every name that a module imports, also inside functions, and that may itself be a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
