"""Who may import whom. Imports inside functions, and those for type checkers, count too."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import l1proofs as lp

ROOT = Path(__file__).parents[1]
LAYERS = [
    "trusted",
    "solvers",
    "language",
    "falsify",
    "prover",
    "audit",
    "data",
    "studies",
    "export",
    "report",
    "commands",
]


def parsed(folder, package):
    paths = sorted((ROOT / folder).rglob("*.py"))
    names = [".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]) for path in paths]
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in paths]
    return {name.removesuffix(".__init__"): tree for name, tree in zip(names, trees, strict=True)}


MODULES = parsed("l1proofs", "l1proofs")


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module


IMPORTS = {name: set(imported(tree)) for name, tree in MODULES.items()}


def layer(module):
    part = [*module.split("."), ""][1]
    return LAYERS.index(part) if part in LAYERS else len(LAYERS)


def test_the_trusted_core_imports_the_standard_library_and_flint_alone():
    used = {other for name, others in IMPORTS.items() if layer(name) == 0 for other in others}
    outside = {other.partition(".")[0] for other in used if not other.startswith("l1proofs.trusted")}
    assert outside - sys.stdlib_module_names == {"flint"}
    assert outside.isdisjoint({"importlib", "pickle", "random"})


def test_imports_point_to_earlier_layers():
    pairs = [(name, other) for name, others in IMPORTS.items() for other in others & MODULES.keys()]
    assert [(name, other) for name, other in pairs if layer(other) > layer(name)] == []


def test_no_files_import_each_other_in_a_circle():
    order = list(
        TopologicalSorter({name: others & MODULES.keys() for name, others in IMPORTS.items()}).static_order()
    )
    assert len(order) == len(MODULES)


def test_no_two_classes_share_a_name():
    classes = Counter(n.name for tree in MODULES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1 and not name.startswith("_")] == []


@pytest.mark.parametrize("folder", ["derivations", "examples"])
def test_derivations_use_public_names_only(folder):
    for name, tree in parsed(folder, folder).items():
        ours = {other for other in imported(tree) if other.startswith("l1proofs.")}
        assert [other for other in ours if not other.startswith("l1proofs.derivations")] == [], name


def test_every_public_name_loads_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [
        name for name in lp.__all__ if not callable(getattr(lp, name)) or f"`{name}" not in reference
    ] == []


def test_the_wheel_lists_every_package():
    listed = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    folders = [
        path.parent.relative_to(ROOT)
        for top in ("l1proofs", "derivations")
        for path in (ROOT / top).rglob("__init__.py")
    ]
    names = [
        "l1proofs." + ".".join(f.parts) if f.parts[0] == "derivations" else ".".join(f.parts) for f in folders
    ]
    assert [name for name in names if f'"{name}"' not in listed] == []
