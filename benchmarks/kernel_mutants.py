"""Does each small change to the kernel or the normal form fail a test?

    python benchmarks/kernel_mutants.py [--sample N] [--seed S] [--only PATTERN]

A mutant is one changed comparison, operand, constant, branch or statement. It lives only in a forked copy of
this process, so no file is altered. The quick tests that reach its line run until one fails. Messages and
charges of work are not mutated. Exits 1 if a survivor has no reason in kernel_survivors.toml, or if a reason
there has no survivor.
"""

from __future__ import annotations

import argparse
import ast
import copy
import gc
import importlib
import os
import random
import re
import resource
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[1]
TRUSTED = ROOT / "l1proofs" / "trusted"
FILES = [
    *sorted(TRUSTED.glob("kernel/[!_]*.py")),
    *sorted(TRUSTED.glob("normal_form/[!_]*.py")),
    TRUSTED / "terms" / "traversal.py",
    TRUSTED / "terms" / "axioms.py",
]
TESTS = {
    "test_kernel_rules": "",
    "test_kernel_judgements": "",
    "test_normal_form_rules": "",
    "test_kernel_limits": r"on_size.*\[(an? (exponent|deep|long|symbol)|a tower|the degree|squaring)|at_a_limit",
    "test_normal_form_agrees": r"typed_term\[0\]",
}
"""Each file, with a pattern for the names of its quick tests."""
NAMED = {
    "a square taken as positive": r"refutation._derive: .* 2, '>='\) ⇒ .* 2, '>'\)",
    "a zero weight": r"refutation.weighted_sum: weight > 0 ⇒ weight >= 0",
    "the denominator guard removed": r"atoms.declare: \[a for poly in built_from .* ⇒ \[\]",
    "a multiplier that divides": r"refutation.total_poly: require.* ⇒ pass",
    "the reciprocal of a non-strict literal": r"refutation._derive: literal.relation == '>' and .* ⇒ len",
}
"""Weakenings that are in every sample."""

OPERATORS = {
    ast.Lt: [ast.LtE], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE], ast.GtE: [ast.Gt], ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Add], ast.Div: [ast.Mult], ast.Pow: [ast.Mult],
}  # fmt: skip
RELATIONS = {">": [">="], ">=": [">", "="], "=": [">=", ">"], "!=": [">"]}
NAMES = {
    "all": ["any"], "any": ["all"], "every": ["some"], "some": ["every"], "All": ["Some"], "Some": ["All"],
    "TRUE": ["FALSE"], "FALSE": ["TRUE"], "ONE": ["ZERO"], "ZERO": ["ONE"], "min": ["max"], "MAP": ["ADJOINT"],
    "ADJOINT": ["MAP"], "POSITIVE": ["NONNEGATIVE"], "NONNEGATIVE": ["POSITIVE", "REAL"], "REAL": ["NONNEGATIVE"],
    "first": ["second"], "second": ["first"],
}  # fmt: skip
UNWRAPPED = {"abs", "negation", "reversed", "Not", "where_defined", "Implies", "specialised"}
NOT_MUTATED = {"spend", "spend_on_term", "PastLimit", "StatementError", "InvalidCertificate", "TypeError"}


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without_each(entries: list[Any]) -> list[list[Any]]:
    return [entries[:i] + entries[i + 1 :] for i in range(len(entries))]


def variants(node: ast.AST, names: set[str]) -> list[ast.AST]:
    """What may stand in the node's place. `names` are those that its function can see."""
    match node:
        case ast.Compare(ops=ops):
            swaps = [(i, new) for i, op in enumerate(ops) for new in OPERATORS[type(op)]]
            return [_with(node, ops=[*ops[:i], new(), *ops[i + 1 :]]) for i, new in swaps]
        case ast.BinOp(op=op):
            return [_with(node, op=new()) for new in OPERATORS.get(type(op), [])]
        case ast.BoolOp(values=values):
            return [_with(node, values=rest) if rest[1:] else rest[0] for rest in _without_each(values)]
        case ast.UnaryOp(operand=operand):
            return [operand]
        case ast.IfExp(body=body, orelse=orelse):
            return [body, orelse]
        case ast.If():
            return [_with(node, test=ast.Constant(truth)) for truth in (True, False)]
        case ast.comprehension(ifs=[_, *_]):
            return [_with(node, ifs=[])]
        case ast.ListComp():
            return [ast.List([], ast.Load())]
        case ast.List(elts=entries, ctx=ast.Load()) | ast.Set(elts=entries) if entries:
            return [_with(node, elts=rest) for rest in _without_each(entries)]
        case ast.Constant(value=bool(truth)):
            return [ast.Constant(not truth)]
        case ast.Constant(value=int(number)):
            return [ast.Constant(number + 1), ast.Constant(number - 1)]
        case ast.Constant(value=str(text)):
            return [ast.Constant(new) for new in RELATIONS.get(text, [])]
        case ast.Name(id=name, ctx=ast.Load()):
            return [ast.Name(new, ast.Load()) for new in NAMES.get(name, []) if new in names]
        case ast.Call(args=[*_, last]) if _called(node) in UNWRAPPED:
            return [node.args[0] if _called(node) == "specialised" else last]
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Assert() if (
            _called(getattr(node, "value", node)) not in NOT_MUTATED
        ):
            return [ast.Pass()]
    return []


def places(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, Callable[[ast.AST], None]]]:
    """Each node below this one, with its parent and a function that replaces it."""
    for field, content in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "defaults", "kw_defaults", "pattern", "msg"):
            continue
        for index, child in enumerate(content if isinstance(content, list) else [content]):
            is_message = _called(node) == "require" and index == 1
            if isinstance(child, ast.AST) and _called(child) not in NOT_MUTATED and not is_message:
                is_listed = isinstance(content, list)
                yield (
                    node,
                    child,
                    partial(content.__setitem__, index) if is_listed else partial(setattr, node, field),
                )
                yield from places(child)


def _shown(node: ast.AST) -> str:
    if isinstance(node, ast.Expr) and _called(node.value) == "require":
        return f"require({ast.unparse(node.value.args[0])}, …)"
    return " ".join(ast.unparse(node).splitlines()[0].split())


@dataclass
class Mutant:
    name: str
    path: Path
    lines: range
    function: ast.FunctionDef
    change: Callable[[], None]

    def install(self, functions: dict[tuple[str, int], FunctionType]) -> None:
        self.change()
        module = ast.fix_missing_locations(ast.Module([self.function], []))
        compiled = compile(module, str(self.path), "exec")
        code = next(
            c for c in compiled.co_consts if isinstance(c, CodeType) and c.co_name == self.function.name
        )
        functions[code.co_filename, code.co_firstlineno].__code__ = code


def mutants_of(path: Path) -> Iterator[Mutant]:
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    tree, repeats = ast.parse(path.read_text(encoding="utf-8")), Counter[str]()
    tops = [inner for top in tree.body for inner in (top.body if isinstance(top, ast.ClassDef) else [top])]
    for function in (top for top in tops if isinstance(top, ast.FunctionDef)):
        if function.name in (
            "__repr__",
            "_described",
            "_variables",
        ):  # messages, and what runs only on import
            continue
        names = {"all", "any", "max", *vars(module), *(argument.arg for argument in function.args.args)}
        for parent, node, replace in list(places(function)):
            is_small = isinstance(node, ast.Constant | ast.Name) and isinstance(parent, ast.expr | ast.Return)
            context, at = parent if is_small else node, node if hasattr(node, "lineno") else parent
            for new in variants(node, names):
                before = _shown(context)
                replace(new)
                name = f"{path.stem}.{function.name}: {before} ⇒ {_shown(parent if is_small else new)}"
                replace(node)
                repeats[name] += 1
                name += f" ({repeats[name]})" if repeats[name] > 1 else ""
                statement = max(
                    (
                        s
                        for s in ast.walk(function)
                        if isinstance(s, ast.stmt) and s.lineno <= at.lineno <= s.end_lineno
                    ),
                    key=lambda s: s.lineno,
                )
                lines = range(statement.lineno, statement.end_lineno + 1)
                yield Mutant(name, path, lines, function, partial(replace, new))


def quick_tests() -> list[Callable[[], None]]:
    class Collector:
        def pytest_collection_finish(self, session: pytest.Session) -> None:
            items.extend(session.items)

    items: list[Any] = []
    files = [str(ROOT / "tests" / "trusted" / f"{name}.py") for name in TESTS]
    options = ["--collect-only", "--noconftest", "--assert=plain", "-pno:terminal", "-pno:cacheprovider"]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    if pytest.main([*files, *options, "-o", "addopts="], [Collector()]):
        sys.exit("the tests cannot be collected")
    wanted = (item for item in items if re.search(TESTS[item.path.stem], item.name))
    return [
        partial(item.obj, **(item.callspec.params if hasattr(item, "callspec") else {})) for item in wanted
    ]


def reach(tests: list[Callable[[], None]]) -> tuple[dict[tuple[str, int], set[int]], list[float]]:
    """The tests that run each line, and the time of each test. They must all pass."""
    reached, times, files = defaultdict(set), [], set(map(str, FILES))

    def trace(frame: Any, event: str, _: Any) -> Any:
        if frame.f_code.co_filename not in files:
            return None
        reached[frame.f_code.co_filename, frame.f_lineno].add(len(times))
        return trace

    for test in tests:
        start = time.process_time()
        sys.settrace(trace)
        try:
            test()
        finally:
            sys.settrace(None)
        times.append(time.process_time() - start)
    return reached, times


def survives(mutant: Mutant, tests: list[Callable[[], None]], functions: dict[Any, FunctionType]) -> bool:
    if not (child := os.fork()):
        status = 2
        try:
            resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
            signal.setitimer(signal.ITIMER_PROF, 5)  # a mutant that never ends has failed
            mutant.install(functions)
            status = 1
            for test in tests:
                test()
            status = 0
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 2:
        sys.exit(f"cannot install {mutant.name}")
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, help="only so many, and the named weakenings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only those whose name matches this pattern")
    options = parser.parse_args()
    account = tomllib.loads(Path(__file__).with_name("kernel_survivors.toml").read_text(encoding="utf-8"))
    reasons = {name: kind for kind, listed in account.items() for name in listed}
    sys.path.insert(0, str(ROOT))
    tests, mutants = quick_tests(), {m.name: m for path in FILES for m in mutants_of(path)}
    chosen = [mutant for name, mutant in mutants.items() if re.search(options.only, name)]
    if options.sample is not None:
        chosen = [
            *(mutants[next(filter(re.compile(pattern).match, mutants))] for pattern in NAMED.values()),
            *random.Random(options.seed).sample(chosen, options.sample),
        ]
    functions = {
        (f.__code__.co_filename, f.__code__.co_firstlineno): f
        for f in gc.get_objects()
        if isinstance(f, FunctionType) and f.__code__.co_name != "<lambda>"
    }
    (reached, times), counts = reach(tests), Counter[str]()
    gc.freeze()
    stale = [name for name in reasons if name not in mutants]
    for mutant in chosen:
        near = set().union(*(reached[str(mutant.path), line] for line in mutant.lines))
        if survives(mutant, [tests[i] for i in sorted(near, key=times.__getitem__)], functions):
            counts[reasons.get(mutant.name, "unaccounted")] += 1
            if mutant.name not in reasons:
                print(f"survives, at line {mutant.lines[0]}: {mutant.name}", flush=True)
        else:
            counts["killed"] += 1
            stale += [mutant.name] * (mutant.name in reasons)
    for name in stale:
        print(f"has a reason, but is no survivor: {name}")
    print(f"{len(chosen)} mutants:", ", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    return int(bool(counts["unaccounted"] or stale))


if __name__ == "__main__":
    sys.exit(main())
