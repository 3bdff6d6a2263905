"""Questions about the script's syntax tree."""

from __future__ import annotations

import ast
import collections
from typing import Any, Iterable, Iterator, Sequence

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
BLOCK_METHODS = ("if_", "elif_", "else_", "while_", "loop", "range", "each")


def walk_scope(nodes: Iterable[Any]) -> Iterator[Any]:
    """The nodes and all inside them, apart from the insides of functions and classes."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from walk_scope([node.iter, *node.ifs])
        elif not isinstance(node, SCOPES):
            yield from walk_scope(ast.iter_child_nodes(node))


def bound_names(nodes: Iterable[Any]) -> list[str]:
    names: list[Any] = []
    for node in walk_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.split(".")[0])
        else:  # A function, a class, an `except … as`, or a pattern.
            names += [getattr(node, "name", None), getattr(node, "rest", None)]
    return sorted({name for name in names if isinstance(name, str)})


def reads_in(nodes: Iterable[Any]) -> collections.Counter[str]:
    reads: collections.Counter[str] = collections.Counter()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        name = node.target if isinstance(node, ast.AugAssign) else node
        if isinstance(name, ast.Name) and (name is not node or isinstance(name.ctx, ast.Load)):
            reads[name.id] += 1
    return reads


def first_assigned(loop: Any) -> set[str]:
    """The names that every round of the loop assigns before it reads them."""
    targets = [item.optional_vars for item in getattr(loop, "items", [])] + [getattr(loop, "target", None)]
    names = set(bound_names(filter(None, targets)))
    read: set[str] = set()
    for statement in loop.body:
        read.update(reads_in([statement]))
        if isinstance(statement, ast.Assign):
            names.update(set(bound_names(statement.targets)) - read)
    return names


def temporaries(body: list[Any]) -> dict[Any, list[str]]:
    """For each loop in a scope, the names that mean nothing outside one round of it."""
    binders: dict[str, list[Any]] = {}
    for loop in walk_scope(body):
        is_loop = isinstance(loop, (ast.For, ast.While))
        if is_loop or isinstance(loop, ast.With) and block_call(loop, ("while_", "loop", "range", "each")):
            for name in first_assigned(loop):
                outer = binders.setdefault(name, [])
                if not any(other.lineno <= loop.lineno and loop in ast.walk(other) for other in outer[-1:]):
                    outer.append(loop)
    reads, inside = reads_in(body), {}
    found: dict[Any, list[str]] = {}
    for name, loops in binders.items():
        for loop in loops:
            if loop not in inside:
                inside[loop] = reads_in(loop.body)
        if reads[name] == sum(inside[loop][name] for loop in loops):
            for loop in loops:
                found.setdefault(loop, []).append(name)
    return found


def changed_in_place(body: list[Any]) -> set[str]:
    """The names in `x += 1` and `x.set(y)`."""
    nodes = list(walk_scope(body))
    targets = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    targets += [node.func.value for node in nodes if method_name(node) == "set"]
    return {target.id for target in targets if isinstance(target, ast.Name)}


def method_name(node: Any) -> str | None:
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else None


def is_call_of(node: Any, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def block_call(statement: Any, names: Sequence[str]) -> Any:
    """The call in `with p.NAME(…):`."""
    call = (
        statement.items[0].context_expr
        if isinstance(statement, ast.With) and len(statement.items) == 1
        else None
    )
    return call if method_name(call) in names else None


def manner_of_parameters(function: Any) -> str:
    """What `x += 1` on a parameter means to the caller's variable.

    A `procedure` can be there for nothing but to change it. A function with a `result` is hardly there for that.
    """
    nodes = list(walk_scope(function.body))
    if any(isinstance(node, ast.Return) and node.value for node in nodes):
        return "result"
    does_more = any(
        isinstance(node, (ast.Global, ast.Nonlocal))
        or (isinstance(node, ast.Call) and method_name(node) not in (*BLOCK_METHODS, "break_", "continue_"))
        or (isinstance(node, (ast.Subscript, ast.Attribute)) and isinstance(node.ctx, ast.Store))
        for node in nodes
    )
    return "own" if does_more else "procedure"


def needs_own_frame(nodes: Iterable[Any]) -> bool:
    """Whether the code would mean something else inside a new function."""
    kinds = ("NamedExpr", "Yield", "YieldFrom", "Await")
    return any(type(node).__name__ in kinds or getattr(node, "is_async", 0) for node in walk_scope(nodes))


def host_calls(module: ast.Module) -> set[Any]:
    """The calls that read a test for `p.run`, or print in a loop of tests. They are the script's own."""
    runs = [node for node in ast.walk(module) if method_name(node) == "run"]
    prints = [node for node in ast.walk(module) if is_call_of(node, "print")]
    found = {node for run in runs for node in ast.walk(run) if node is not run and is_read(node)}
    reads, tested = reads_in([module]), reads_in(runs)
    shown = reads_in(node for node in prints if not any(run in runs for run in ast.walk(node)))
    for node in ast.walk(module):
        if isinstance(node, ast.Assign) and all(
            tested[name] and reads[name] <= tested[name] + shown[name]
            for name in bound_names(node.targets) or [""]
        ):
            found.update(filter(is_read, ast.walk(node.value)))
        elif isinstance(node, ast.For):
            inside = list(ast.walk(node))
            if any(method_name(part) == "run" for part in inside) and not any(
                is_call_of(part, "Program") or method_name(part) == "Program" for part in inside
            ):
                found.update(part for part in inside if is_call_of(part, "print") or is_read(part))
    return found


def is_read(node: Any) -> bool:
    return is_call_of(node, "input") or method_name(node) in ("read", "readline", "readlines")
