"""The shape that docs/code-map.md describes. import-linter holds the layers."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "mdlgui").rglob("*.py")
}
TREES = {name: ast.parse(path.read_text("utf-8")) for name, path in SOURCES.items()}


def imported_by(tree):
    """Also inside functions and under TYPE_CHECKING."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                module = f"{node.module}.{alias.name}"
                yield module if module in SOURCES else node.module


def test_no_import_goes_in_a_circle():
    graph = {name: set(imported_by(tree)) & SOURCES.keys() for name, tree in TREES.items()}
    assert set(TopologicalSorter(graph).static_order()) == SOURCES.keys()


def test_each_class_name_has_one_meaning():
    names = Counter(n.name for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in SOURCES.values() if not path.name.startswith("__"))
    assert [folder for folder, size in sizes.items() if size > 16] == []
