"""Calls. One of Python's own functions or methods gives way to the prelude's, if it meets a run-time value."""

from __future__ import annotations

import collections
import functools
import io
import sys
import types
from typing import Any

from .containers import change, lift
from .control import halt
from .errors import is_library, misuse
from .journal import Contents, born, is_in_runtime_block, touch
from .loops import Stream
from .session import session
from .values import CONTAINERS, Derived, Handle, Runtime, holds_runtime, kind_of, known, op, resolve

# The methods that a container of the script keeps for itself, as long as its first arguments are plain: how many.
KEPT_METHODS = {"append": 0, "appendleft": 0, "insert": 1, "pop": 1, "popleft": 0, "reverse": 0, "clear": 0, "copy": 0, "get": 1, "setdefault": 1, "items": 0, "keys": 0, "values": 0}  # fmt: skip
READING_METHODS = "copy count index get items keys values most_common elements union intersection difference issubset issuperset isdisjoint".split()  # fmt: skip
# These take a generator expression as it is. For the others it becomes a list.
STREAMING = ("builtins_sum", "builtins_any", "builtins_all", "builtins_next", "builtins_min", "builtins_max", "builtins_map", "builtins_filter")  # fmt: skip
# These do not look at the elements of a container.
SHALLOW = ("builtins_len", "builtins_bool", "builtins_enumerate", "builtins_zip", "builtins_reversed", "builtins_list", "builtins_tuple")  # fmt: skip


class Spread(Runtime):
    """`*items` in a call, where the number of items is only known at run time."""

    def __init__(self, items: Any) -> None:
        self.items = items


def spread(items: Any) -> Any:
    items = known(items)
    return [Spread(items)] if isinstance(items, Handle) else items


def family_of(value: Any) -> str | None:
    """The first word of its methods' names in the prelude."""
    if isinstance(value, Handle):
        names = {"char": "str", "string": "str", "map": "dict", "list": "list", "set": "set", "heap": "heap"}
        return names.get(value._reply["kind"], "int")
    families = (
        (str, "str"),
        (dict, "dict"),
        ((set, frozenset), "set"),
        ((list, tuple, collections.deque), "list"),
    )
    return next((name for kinds, name in families if isinstance(value, kinds)), None)


def is_instance(value: Any, kinds: Any) -> bool:
    """In plain Python a run-time int is an int. A script that uses `p.print` may be asking what is a constant."""
    if not isinstance(value, Handle) or not session.is_plain:
        return isinstance(value, kinds)
    if kind_of(value) in ("mixed", "optional"):
        raise misuse(
            "the type of this value depends on the path taken. Keep its kind in a variable beside it"
        )
    samples: dict[str, Any] = {
        "str": "",
        "dict": {},
        "list": [],
        "set": set(),
        "int": False if kind_of(value) == "bool" else 0,
    }
    return isinstance(value, kinds) or isinstance(samples.get(family_of(value) or ""), kinds)


def callee(function: Any) -> Any:
    if not session.program:
        return function
    namespace = (
        getattr(getattr(function, "__func__", function), "__globals__", None)
        if isinstance(function, (types.FunctionType, types.MethodType))
        else None
    )
    if namespace is not None and (is_library(namespace) or "_eso" in namespace):
        return function
    return functools.partial(dispatch, resolve(function))


def dispatch(_function: Any, *args: Any, **options: Any) -> Any:
    function = _function
    name = getattr(function, "__name__", "")
    owner = getattr(function, "__self__", None)
    if getattr(function, "__objclass__", None) is str and args:
        return callee(getattr(args[0], name))(*args[1:], **options)
    if hasattr(function, "cache_info") and (is_in_runtime_block() or holds_runtime(args)):
        return function.__wrapped__(*args, **options)
    if (
        function is print
        or function is input
        or (owner is not None and (owner is sys.stdin or owner is sys.stdout))
    ):
        stream = (
            "builtins"
            if function is print or function is input
            else "stdin"
            if owner is sys.stdin
            else "stdout"
        )
        if is_for_program(name, args, options):
            session.is_plain = True
            return session.prelude.hook(f"{stream}_{name}", *args, **options)
    is_exit = function is sys.exit or type(function).__name__ == "Quitter"
    # An exit with a complaint, that no run-time test leads to, is the script's own.
    if is_exit and (is_in_runtime_block() or holds_runtime(args) or not (session.is_finished or any(args))):
        return halt()
    if family_of(owner) and not isinstance(owner, Handle):
        return call_method(owner, name, args, options)
    module = (getattr(function, "__module__", None) or "").lstrip("_")
    full_name = f"{module}_{name.lower()}"
    if session.prelude.has(full_name):
        given = [
            arg.settle()
            if isinstance(arg, Stream) and full_name not in STREAMING and arg.rest is None
            else arg
            for arg in args
        ]
        parts = [*map(resolve, given), *options.values()]
        is_runtime = (
            any(isinstance(part, Runtime) for part in parts) if full_name in SHALLOW else holds_runtime(parts)
        )
        if (
            is_runtime
            or callable(options.get("key"))
            or module == "heapq"
            and is_in_runtime_block()
            or full_name in ("builtins_map", "builtins_filter")
            and is_in_runtime_block()
        ):
            return session.prelude.hook(full_name, *given, **options)
        args = tuple(given)
    if module in ("re", "json", "math", "itertools", "statistics") and holds_runtime(args):
        raise misuse(f"`{module}.{name}` cannot take a run-time value. Write it out with `for` and `if`")
    if is_in_runtime_block() and (function is next or isinstance(owner, (io.StringIO, bytearray))):
        raise misuse(f"`{name}` here would happen once, in Python, and not in the built program. Use a list")
    for arg in args:
        if isinstance(arg, Spread) and function is not isinstance:
            raise misuse("only `print` takes `*items` of a run-time list. Pass the list itself")
        if module != "builtins" and isinstance(arg, CONTAINERS):
            touch(Contents(arg))
    return fresh(function(*(resolve(arg) if isinstance(arg, CONTAINERS) else arg for arg in args), **options))


def fresh(result: Any) -> Any:
    """Notes the birth of what a call gave, unless something else already had it."""
    return born(result) if sys.getrefcount(result) <= SOLE_REFERENCE else result


def count_references(value: Any) -> int:
    return sys.getrefcount(value)


SOLE_REFERENCE = count_references([])


def is_for_program(name: str, args: tuple[Any, ...], options: dict[str, Any]) -> bool:
    """Whether this use of the standard streams is the built program's, and not the script's own."""
    if name in ("flush", "isatty", "fileno", "reconfigure") or options.get("file") not in (None, sys.stdout):
        return False
    if holds_runtime(args) or is_in_runtime_block():
        return True
    return not session.is_finished and (session.is_plain or name not in ("print", "write"))


def call_method(owner: Any, name: str, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """A method of one of the script's strings or containers."""
    args = tuple(arg.settle() if isinstance(arg, Derived) else arg for arg in args)
    is_change = isinstance(owner, CONTAINERS) and name not in READING_METHODS
    if not isinstance(resolve(owner), Handle):
        if name in KEPT_METHODS and not isinstance(owner, set):
            is_host = not holds_runtime(args[: KEPT_METHODS[name]])
        elif name == "extend":
            is_host = not any(isinstance(resolve(arg), Runtime) for arg in args)
        else:
            looks_inside = not isinstance(owner, (dict, set)) or name == "most_common"
            is_host = not (
                holds_runtime(args) or looks_inside and holds_runtime(owner) or callable(options.get("key"))
            )
            is_host = is_host and not holds_runtime(list(options.values()))
        if is_host:
            return fresh(getattr(change(owner) if is_change else owner, name)(*args, **options))
    return session.prelude.method(owner, name)(*args, **options)


def receiver(value: Any) -> Any:
    """For the library's own methods, such as `a.len()`, on a value that the script could still work out itself."""
    if (
        not session.program
        or not isinstance(value, (int, str, *CONTAINERS))
        or type(value).__module__ not in ("builtins", "collections")
    ):
        return value
    return lift(value) if isinstance(value, CONTAINERS) else op("copy", value)


def discard(value: Any) -> None:
    """A statement that only works out a value."""
    if isinstance(value, Handle) and value._reply["role"] == "result":
        raise misuse(
            "the value made here is never used. Working it out changes nothing: assign it, as in `x = ...`"
        )


def display(kind: str, parts: list[Any]) -> Any:
    """A set or a dictionary that the script wrote out."""
    if isinstance(resolve(parts), Handle) or holds_runtime(
        parts if kind == "set" else [key for key, _ in parts]
    ):
        return session.prelude.hook(f"builtins_{kind}", parts)
    return born(set(parts) if kind == "set" else dict(parts))
