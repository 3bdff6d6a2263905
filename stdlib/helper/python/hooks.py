"""What converted code calls as `_eso`, and the way into the prelude."""

from __future__ import annotations

import ast
import builtins
import re
import sys
import types
from typing import Any, Callable

from .calls import callee, discard, display, family_of, is_for_program, is_instance, receiver, spread
from .containers import Attributes, Items, Keys, get_item, lift, set_item, unpack
from .control import Body, HostJump, Signal, Unreachable, branch, end_path, jump, logic, truth
from .convert import PRELUDE_FILE, convert
from .errors import LibraryError, Misuse, misuse, script_frame
from .functions import call_function
from .journal import born, is_in_runtime_block, marks, note_assignment, note_new_variables
from .loops import Stream, for_loop, iterate, while_loop
from .operators import binary, chain, compare, own_copy, share, unary, update, update_item
from .session import session
from .values import Handle, holds_runtime, op, resolve

# The text of prelude.py, which the bundle has here.
PRELUDE_SOURCE = ""


def run_module(module: ast.Module, file: str, namespace: dict[str, Any]) -> None:
    """It is loaded only once, so what it defines must outlast the block that first needs it."""
    outer, marks[:] = marks[:], []
    try:
        exec(convert(module, module.body, file), namespace)
    finally:
        marks[:] = outer


def usage_of(function: Any) -> str:
    from inspect import signature  # It is slow to load.

    return re.sub(r": '\w+'| -> .*", "", str(signature(function))).replace(" = ", "=")


class Prelude:
    """Converts each function of prelude.py when it is first wanted."""

    def __init__(self) -> None:
        self.sources = {text.split("(")[0]: f"def {text}" for text in PRELUDE_SOURCE.split("\ndef ")[1:]}
        self.namespace: dict[str, Any] = {}

    def has(self, name: str) -> bool:
        return name in self.sources

    def load(self, name: str) -> Any:
        if not self.namespace:
            self.namespace.update(globals(), _eso=HOOKS)
        if name not in self.namespace:
            module = ast.parse("from __future__ import annotations\n" + self.sources[name])
            needs = [node.id for node in ast.walk(module) if isinstance(node, ast.Name) and self.has(node.id)]
            run_module(module, PRELUDE_FILE, self.namespace)
            for other in needs:
                self.load(other)
        return self.namespace[name]

    def hook(self, _name: str, *args: Any, **options: Any) -> Any:
        if _name in DIRECT:
            return DIRECT[_name](*args)
        if not self.has(_name):
            raise misuse(f"`{_name.replace('_', '.', 1)}` cannot be used by the built program")
        function = self.load(_name)
        try:
            return function(*args, **options)
        except TypeError as error:
            if not str(error).startswith(f"{_name}()"):
                raise
            shown = _name.split("_", 1)[1]
            raise misuse(
                f"`{shown}` does not take these arguments. It is `{shown}{usage_of(function)}`"
            ) from None

    def method(self, owner: Any, name: str) -> Callable[..., Any]:
        families = [f"{family_of(owner)}_", "any_"]
        for family in families:
            if self.has(family + name):
                return self.bind(family + name, owner)
        if op("hasFunction", name):
            return lambda *args: op("std", name, owner, *args)
        names = [
            known[len(family) :] for family in families for known in self.sources if known.startswith(family)
        ]
        return op("unknown", name, names)

    def bind(self, name: str, owner: Any) -> Callable[..., Any]:
        return lambda *args, **options: self.hook(name, owner, *args, **options)


def in_place(name: str) -> Callable[[Any, Any], Any]:
    """For code that is not converted, where `x += 1` changes the variable for every name that it has."""

    def apply(left: Any, right: Any) -> Any:
        holders = [holder for holder, value in script_frame().f_locals.items() if value is left]
        if len(holders) > 1:
            raise misuse(
                f"this would change both `{holders[0]}` and `{holders[1]}`. Copy with `b = p.int(a)`, not `b = a`"
            )
        return update(name, left, right, "procedure")

    return apply


def bound_operator(apply: Callable[..., Any], name: str) -> Callable[..., Any]:
    return lambda *operands: apply(name, *operands)


ARITHMETIC = "add sub mul floordiv truediv mod pow and or xor lshift rshift".split()
DIRECT: dict[str, Callable[..., Any]] = {
    **{name: bound_operator(binary, name) for name in ARITHMETIC},
    **{f"i{name}": in_place(name) for name in ARITHMETIC},
    **{name: bound_operator(compare, name) for name in "eq ne lt le gt ge".split()},
    **{name: bound_operator(unary, name) for name in "neg pos invert abs".split()},
    "getitem": get_item,
    "setitem": set_item,
    "lift": lift,
    "keep": lambda items, value: callee(items.append)(value),
    "collect": lambda source: gather("list", source),
}


def gather(kind: str, source: Any) -> Any:
    """A comprehension."""
    items: list[Any] = born([])
    iterate(source, lambda value: callee(items.append)(value))
    return items if kind == "list" else display(kind, items)


def format_value(value: Any, conversion: int, spec: Any) -> Any:
    if not holds_runtime(value) and not holds_runtime(spec):
        return format({115: str, 114: repr, 97: ascii}.get(conversion, lambda same: same)(value), spec)
    return session.prelude.hook("builtins_format", value, spec)


def join_text(*parts: Any) -> Any:
    return op("text", *parts) if holds_runtime(parts) else "".join(parts)


def read_numbers(name: str, reader: Any, usual: Body) -> Any:
    if reader is builtins.input and session.program and is_for_program("input", (), {}):
        session.is_plain = True
        return session.prelude.hook(name)
    return usual()


def first_element(stream: Any, *default: Any) -> Any:
    """`next` of a generator expression that nothing else has."""
    return session.prelude.hook("first_of", stream, *default) if session.program else next(stream, *default)


def lines_or(source: Any) -> Any:
    if source is sys.stdin and session.program and is_for_program("readlines", (), {}):
        return session.prelude.hook("stdin_readlines")
    return source


def use_program(program: Any) -> None:
    if not hasattr(type(program), "emit_bytes"):
        raise misuse("a block needs a program: write `p = Program()` first, and then `with p.if_(c):`")
    session.program = program


def plain(value: Any, user: str, mend: str) -> Any:
    if holds_runtime(value):
        raise misuse(f"{user} cannot take a run-time value. {mend}")
    return value


class Guarded:
    """A context manager, to which a `break`, `continue` or `return` of the script is no exception."""

    def __init__(self, manager: Any) -> None:
        if not hasattr(type(manager), "__enter__"):
            raise misuse("`with` needs a block, such as `p.if_(c)`, `p.while_(lambda: c)` or `p.range(n)`")
        self.manager = manager

    def __enter__(self) -> Any:
        return self.manager.__enter__()

    def __exit__(self, kind: Any, *details: Any) -> Any:
        if kind is not HostJump:
            return self.manager.__exit__(kind, *details)
        self.manager.__exit__(None, None, None)
        return False


class Trying:
    """The body of a `try`. The built program has no exceptions, so it can never reach the handlers."""

    def __init__(self, catches_end: bool) -> None:
        self.catches_end, self.depth = catches_end, len(marks)

    def __enter__(self) -> None:
        tries.append(self)

    def __exit__(self, *_: object) -> None:
        tries.pop()


tries: list[Trying] = []


def before_input() -> None:
    if any(attempt.catches_end for attempt in tries) and any(
        mark.role == "break" and getattr(mark, "is_endless", False) for mark in marks
    ):
        raise misuse("the built program has no EOFError. To read every line, write `for line in sys.stdin:`")


def raising() -> None:
    if tries and any(mark.is_runtime or mark.edges for mark in marks[tries[-1].depth :]):
        raise misuse(
            "the built program cannot catch an exception. Use `if`, with `break`, `return` or a flag"
        )
    if is_in_runtime_block():
        op("crash")
        end_path()


def asserting(test: Any) -> bool:
    if isinstance(test, Handle) or (not test and is_in_runtime_block()):
        branch(test, lambda: None, raising)
        return True
    return test


def catching(wants_misuse: bool) -> None:
    error = sys.exc_info()[1]
    if isinstance(error, Signal) or (isinstance(error, Misuse) and not wants_misuse):
        raise error
    # What the handler prints is the script's own report.
    session.is_finished |= isinstance(error, LibraryError)


def cleaning_up() -> None:
    if isinstance(sys.exc_info()[1], Unreachable):
        raise misuse("the built program would skip this `finally`. Write its code before the jump")


def called(condition: Any) -> Any:
    return condition() if callable(resolve(condition)) else condition


# fmt: off
HOOKED: list[Any] = [
    Attributes, Guarded, Items, Keys, Stream, Trying, asserting, binary, born, branch, call_function, called, callee,
    catching, chain, cleaning_up, discard, display, for_loop, format_value, gather, iterate, join_text, jump,
    lines_or, logic, note_assignment, note_new_variables, own_copy, raising, read_numbers, receiver, share, spread,
    plain, first_element, is_instance, truth, unary, unpack, update, update_item, use_program, while_loop,
]
# fmt: on
HOOKS = types.SimpleNamespace(**{each.__name__: each for each in HOOKED})
session.prelude = Prelude()
