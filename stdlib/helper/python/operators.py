"""Python's operators, on any mix of the script's own values and run-time ones."""

from __future__ import annotations

import math
import operator
from typing import Any, Callable

from .containers import change, get_item, set_item
from .control import Body, logic, truth
from .errors import misuse, script_place
from .functions import Call
from .journal import born, marks, own, variables_in
from .loops import Pass
from .merging import is_mutable
from .session import session
from .values import (
    CONSTANTS,
    CONTAINERS,
    SCALAR_KINDS,
    Derived,
    Handle,
    Runtime,
    holds_runtime,
    kind_of,
    known,
    op,
    resolve,
)

OPERATIONS = {
    "floordiv": "floorDiv",
    "and": "bitAnd",
    "or": "bitOr",
    "xor": "bitXor",
    "lshift": "shl",
    "rshift": "shr",
}
SET_OPERATORS = {
    "or": "set_union",
    "and": "set_intersection",
    "sub": "set_difference",
    "xor": "set_symmetric_difference",
}
NO_FRACTIONS = (
    "the built program has no fractions. Write `a // b` to round down, or `int(a / b)` to round toward zero"
)


class Fraction(Derived):
    """`a / b`, or `a ** 0.5 + b`. It can be rounded, and a quotient compared."""

    def __init__(self, kind: str, first: Any, second: Any) -> None:
        self.kind, self.first, self.second = kind, first, second

    def settle(self) -> Any:
        raise misuse(NO_FRACTIONS)


def host_operator(name: str) -> Callable[..., Any]:
    return getattr(operator, f"__{name}__")


def is_of(value: Any, kinds: tuple[str, ...], types: Any) -> bool:
    return kind_of(value) in kinds or isinstance(value, types)


def binary(name: str, left: Any, right: Any) -> Any:
    if type(left) in CONSTANTS and type(right) in CONSTANTS:
        return host_operator(name)(left, right)
    if isinstance(left, Fraction) or isinstance(right, Fraction):
        return session.prelude.hook("combine_fractions", name, left, right)
    left, right = known(left), known(right)
    if name == "mod" and isinstance(left, str) and holds_runtime(right):
        return session.prelude.hook("percent_format", left, right)
    if name in ("and", "or") and callable(right) and is_of(left, ("bool",), bool):
        return logic(name == "and", left, right, is_native=False)
    if not (isinstance(left, Handle) or isinstance(right, Handle)):
        result = host_operator(name)(left, right)
        return born(result) if isinstance(result, CONTAINERS) else result
    if is_of(left, ("set",), (set, frozenset)) and name in SET_OPERATORS:
        return session.prelude.hook(SET_OPERATORS[name], left, right)
    if name == "mul" and any(
        isinstance(side, float) and math.isfinite(side) and (side * 1024).is_integer()
        for side in (left, right)
    ):
        return session.prelude.hook("combine_fractions", name, left, right)
    if name == "truediv":
        return Fraction(
            "quotient", left, int(right) if isinstance(right, float) and right.is_integer() else right
        )
    if name == "pow":
        return (
            Fraction("root", left, 0)
            if isinstance(right, float) and right == 0.5
            else op("std", "pow", left, right)
        )
    if name in ("and", "or", "xor") and all(is_of(side, ("bool",), bool) for side in (left, right)):
        if name == "xor" or isinstance(left, Handle) == isinstance(right, Handle):
            return op("ne" if name == "xor" else name, left, right)
        test, constant = (left, right) if isinstance(left, Handle) else (right, left)
        return op("copy", test if constant == (name == "and") else constant)
    if "BigInt" in (kind_of(left), kind_of(right)) and name in ("floordiv", "mod"):
        return session.prelude.hook("divide_big", left, right)[name == "mod"]
    left, right = (list(side) if isinstance(side, tuple) else side for side in (left, right))
    return op(OPERATIONS.get(name, name), left, right)


def unary(name: str, value: Any) -> Any:
    if name == "not":
        test = truth(value)
        return not test if isinstance(test, bool) else op("not", test)
    value = known(value)
    if name == "invert" and is_of(value, ("bool",), bool):
        return unary("not", value)
    if not isinstance(value, Handle):
        return host_operator(name)(value)
    if name == "abs":
        return session.prelude.hook("builtins_abs", value)
    return (
        op("neg", value) if name == "neg" else op("sub", -1, value) if name == "invert" else op("copy", value)
    )


def compare(name: str, left: Any, right: Any) -> Any:
    if name in ("not in", "is not"):
        return unary("not", compare("in" if name == "not in" else "is", left, right))
    left, right = resolve(left), resolve(right)
    if name == "is":
        if not isinstance(left, Handle) and not isinstance(right, Handle):
            return left is right
        other = right if isinstance(left, Handle) else left
        if other is None:
            return compare("eq", left, right) if "optional" in (kind_of(left), kind_of(right)) else False
        is_value = isinstance(other, (bool, int, str)) or kind_of(left) == kind_of(right) in SCALAR_KINDS
        return compare("eq", left, right) if is_value and left is not right else left is right
    if name == "in":
        is_keyed = isinstance(right, (dict, set, frozenset))
        if not holds_runtime(left) and (is_keyed or not holds_runtime(right)):
            return left in right
        if (
            right._reply.get("isEmpty")
            if isinstance(right, Handle)
            else isinstance(right, (tuple, *CONTAINERS)) and not right
        ):
            return False
        if not isinstance(right, (Runtime, str, tuple, range, *CONTAINERS)):
            right = list(right)
        return op("contains", list(right) if is_keyed or isinstance(right, tuple) else known(right), left)
    if not (holds_runtime(left) or holds_runtime(right)):
        return host_operator(name)(left, right)
    if isinstance(left, Fraction) or isinstance(right, Fraction):
        return session.prelude.hook("compare_fractions", name, left, right)
    return op(name, left, right)


def chain(left: Any, name: str, right: Any, *rest: Any) -> Any:
    """`a < b < c`. Each operand after the second is a function."""
    first = compare(name, left, right)
    return logic(True, first, lambda: chain(right, rest[0], rest[1](), *rest[2:])) if rest else first


def share(value: Any) -> Any:
    """Something else may keep the value, so `+=` must leave it as it is."""
    if isinstance(value, Handle):
        value._owner = None
    return value


def own_copy(value: Any) -> Any:
    """For `b = a`: a later `a.set(…)` or `a += …` must not change `b`."""
    if kind_of(value) not in (*SCALAR_KINDS, "BigInt"):
        return share(value)
    copy = op("copy", value)
    copy._is_declared = value._is_declared
    return copy


def update(name: str, left: Any, right: Any, manner: str = "own", reader: Body | None = None) -> Any:
    """What `left += right` and its kin assign.

    The manner is `rebinding` for `x = x + y`, and for a parameter that of `manner_of_parameters`.
    """
    value = resolve(left)
    variable = variables_in(reader)[0] if reader and session.program else None
    if manner == "rebinding" and (not isinstance(value, Handle) or is_mutable(value)):
        return own(variable, binary(name, left, right))
    if isinstance(value, CONTAINERS) or kind_of(value) in ("list", "set"):
        if not holds_runtime(value) and not holds_runtime(right):
            return host_operator(f"i{name}")(change(value), right)
        session.prelude.hook("update_collection", name, left, right)
        return left
    if not isinstance(value, Handle):
        is_plain = not isinstance(value, Runtime) and not holds_runtime(right)
        return (
            host_operator(f"i{name}")(value, right) if is_plain else own(variable, binary(name, value, right))
        )
    is_own = variable is not None and value._owner == variable.key
    if (
        is_own
        and name == "add"
        and kind_of(value) == "string"
        and is_of(resolve(right), ("char", "string"), str)
    ):
        op("extend", value, right)
        return value
    result = binary(name, value, right)
    is_variable = value._reply["role"] in ("variable", "result") and kind_of(value) in (
        *SCALAR_KINDS,
        "BigInt",
    )
    if is_variable and value._is_declared and manner == "result":
        doubt(value)
    elif is_variable and manner != "rebinding" and (value._is_declared or manner == "procedure"):
        op("set", value, result)
        return value
    if (
        manner != "rebinding"
        and kind_of(value) == "char"
        and kind_of(result) == "int"
        and result._reply.get("characters") == 1
    ):
        return op("asChar", result)
    is_plain_int = (
        kind_of(value) == kind_of(result) == "int"
        and not value._reply.get("characters")
        and not result._reply.get("characters")
    )
    if is_own and is_variable and is_plain_int:
        op("set", value, result)
        return value
    return own(variable, result)


def doubt(variable: Handle) -> None:
    """A function with a result has changed its parameter, which was this variable. Should the variable change?"""
    problem = (
        f"line {script_place()[1]} changes a parameter, and the variable that was passed is used again. Write "
        "`x.set(x + 1)` there to change the caller's variable, or `x = x + 1` to leave it"
    )
    call = next(mark for mark in reversed(marks) if isinstance(mark, Call))
    outer = marks[: marks.index(call)]
    if any(isinstance(mark, Pass) and mark.request >= variable._request for mark in outer):
        raise misuse(problem)
    call.doubts.append((variable, problem))


def update_item(name: str, container: Any, key: Any, right: Body) -> None:
    set_item(container, key, update(name, get_item(container, key), right()))
