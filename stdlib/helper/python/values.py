"""Run-time values, and how the script's own values are passed to the engine."""

from __future__ import annotations

import collections
import math
import sys
from typing import Any, Callable, NoReturn

from .errors import misuse, refuse
from .session import session

INT_MAX = 2**31 - 1
CONTAINERS = (list, dict, set, collections.deque)
CONSTANTS = (int, str, float, type(None))
SCALAR_KINDS = ("int", "char", "bool")
TEXT_KINDS = ("char", "string", "mixed")


class Runtime:
    """Something that is only known when the built program runs."""

    __bool__ = refuse(
        "Python cannot branch on a run-time value here, in code that the library has not converted. Write "
        "`with p.if_(c):`, `with p.while_(lambda: c):`, `(a < b) & (b < c)`, `c | d` or `~c`; or run the "
        "script as a file, and use no `yield`"
    )
    __index__ = __int__ = __float__ = __str__ = __format__ = __len__ = __iter__ = refuse(
        "this value is only known when the built program runs, and this function or statement cannot take "
        "one. Write it out with `for` and `if`, or with `with p.range(n) as i:` and `with p.each(a) as x:`. "
        "In place of `yield`, append to a list"
    )


class Unknown(Runtime):
    """Stands in a variable whose paths give it values that no run-time variable can hold."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise misuse(self._problem)

    __getattr__ = __call__ = __bool__ = __eq__ = __index__ = __str__ = __iter__ = _refuse


class Handle(Runtime):
    """A value that the engine holds."""

    # Made by `p.int` or its kin, so that `+=` changes it for everyone who has it.
    _is_declared = False
    # The one variable that has it, whose `+=` may therefore change it in place.
    _owner: Any = None
    # For a row: its container and key, and the container's storage when it was looked up.
    _origin: Any = None
    # Why it may not be changed, or used.
    _fixed: str | None = None
    _doubt: str | None = None
    # For a map: the script's own dictionary, which says what a missing key gives.
    _like: Any = None

    def __init__(self, program: Any, reply: dict[str, Any]) -> None:
        self._program, self._reply, self._request = program, reply, session.requests

    def __repr__(self) -> str:
        return f"<run-time {self._reply['type']}>"

    __hash__ = object.__hash__

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise misuse("a run-time value has no attributes to assign. Write `x = ...` or `x.set(...)`")
        vars(self)[name] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return session.prelude.method(self, name)


class Value(Handle):
    """An int, a char, a bool or a big integer of the built program."""


class ArrayValue(Handle):
    """A string, a list, a set or a dictionary of the built program."""


class Derived(Runtime):
    """A value that has no storage until it is needed, such as `range(n)`."""

    def settle(self) -> Any:
        raise NotImplementedError


class Lifted(Runtime):
    """The only element of a container of the script whose contents have moved into the built program."""

    def __init__(self, value: Any) -> None:
        self.value = value


def lifted(container: Any) -> Any:
    only = next(iter(container)) if len(container) == 1 else None
    return only.value if isinstance(only, Lifted) else None


def resolve(value: Any) -> Any:
    """The value, or the run-time value that it stands for."""
    if isinstance(value, CONTAINERS):
        moved = lifted(value)
        return value if moved is None else resolve(moved)
    if isinstance(value, Unknown):
        value._refuse()
    return value


def known(value: Any) -> Any:
    """The same, with storage, and sure not to be None."""
    value = resolve(value)
    if isinstance(value, Derived):
        return known(value.settle())
    return op("definite", value) if kind_of(value) == "optional" else value


def kind_of(value: Any) -> str | None:
    return value._reply["kind"] if isinstance(value, Handle) else None


def holds_runtime(value: Any, depth: int = 16) -> bool:
    if isinstance(value, Runtime):
        return True
    if not isinstance(value, (tuple, *CONTAINERS)) or not depth:
        return False
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    return any(type(part) not in CONSTANTS and holds_runtime(part, depth - 1) for part in parts)


def storage_of(handle: Handle) -> dict[str, Any]:
    """A row follows its container, when that moves to storage of a wider type."""
    if handle._doubt:
        raise misuse(handle._doubt)
    if handle._origin:
        container, operation, key, before = handle._origin
        if operation and storage_of(container) is not before:
            return op(operation, container, key)._reply
    return handle._reply


def encode(value: Any, depth: int = 16, may_write: bool = True) -> Any:
    """Unless it `may_write` code, a value with no storage is refused."""
    value = resolve(value)
    if isinstance(value, Derived):
        if not may_write:
            raise misuse(
                "it is a fraction, a range or a generator. Write `//` for `/`, or make it a `list(...)`"
            )
        return encode(value.settle(), depth)
    if isinstance(value, Handle):
        return {"object": storage_of(value)["object"]}
    if isinstance(value, Encoded):
        return value.data
    if isinstance(value, (int, float)) and abs(value) in (math.inf, sys.maxsize, sys.maxsize + 1):
        return INT_MAX if value > 0 else -INT_MAX - 1
    if isinstance(value, int):
        return value if abs(value) < 2**53 else {"integer": str(value)}
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        raise misuse(
            "a float will not do here: the built program has no fractions. Write `//` and whole numbers"
        )
    if depth and isinstance(
        value, (tuple, range, frozenset, *CONTAINERS, type({}.keys()), type({}.values()))
    ):
        parts = [
            encode(part, depth - 1, may_write)
            for part in (value.items() if isinstance(value, dict) else value)
        ]
        if isinstance(value, dict):
            return {"map": parts}
        if isinstance(value, (set, frozenset)):
            return {"set": sorted(parts, key=repr)}
        return {"tuple": parts} if isinstance(value, tuple) and parts else parts
    raise misuse(
        f"a {type(value).__name__} will not do here: the built program has integers, strings, bools, and "
        "tuples, lists, sets and dictionaries of those"
    )


class Encoded:
    """What goes to the engine as it is."""

    def __init__(self, data: Any) -> None:
        self.data = data


def decode(program: Any, reply: Any) -> Any:
    if not isinstance(reply, dict):
        return reply
    if "bytes" in reply:
        return bytes(reply["bytes"])
    if "tuple" in reply:
        return tuple(decode(program, part) for part in reply["tuple"])
    if "kind" not in reply:
        return Encoded(reply)
    return (ArrayValue if "of" in reply else Value)(program, reply)


def op(operation: str, *args: Any) -> Any:
    """Carries out one of the engine's operations, in the program that the arguments belong to."""
    program = next((arg._program for arg in args if isinstance(arg, Handle)), session.program)
    return program._call(operation, *args)


def forward(name: str, is_reflected: bool = False) -> Callable[..., Any]:
    """A special method. The converted script does not use them, but code that is not converted does."""
    return lambda *args: session.prelude.hook(name, *(args[::-1] if is_reflected else args))


for _name in "add sub mul floordiv truediv mod pow and or xor lshift rshift".split():
    setattr(Handle, f"__{_name}__", forward(_name))
    setattr(Handle, f"__r{_name}__", forward(_name, True))
    setattr(Handle, f"__i{_name}__", forward(f"i{_name}"))
for _name in "eq ne lt le gt ge neg pos invert abs getitem setitem".split():
    setattr(Handle, f"__{_name}__", forward(_name))
