"""The helper library for Python. GUIDE.md shows how to use it.

Each thing that a script does is passed to the engine in esolib.mjs, which Node runs beside this file.
"""

from __future__ import annotations

import atexit
import builtins
import itertools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from types import FrameType, TracebackType
from typing import Any, NoReturn, Union

__all__ = ["ArrayValue", "LibraryError", "Misuse", "Program", "RunFailure", "Value"]

# A value of the built program, or a constant.
Operand = Union["Value", int, str]


class LibraryError(Exception):
    """An error at a line of the script. Its message starts with that place."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.file, self.line = file, line


class Misuse(LibraryError):
    """The script used the library wrongly."""


class RunFailure(LibraryError):
    """The built program failed in `run`. It has the fault's `kind`, and the `output` so far."""


def _report(
    kind: type[BaseException],
    error: BaseException,
    traceback: TracebackType | None,
    usual: Callable[..., object] = sys.excepthook,
) -> None:
    if isinstance(error, LibraryError):
        print(f"{kind.__name__}: {error}", file=sys.stderr)
    else:
        usual(kind, error, traceback)


sys.excepthook = _report
_engine: Any = None
_numbers = itertools.count()


def _script_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return frame


def _caller() -> tuple[str, int]:
    frame = _script_frame()
    return frame.f_code.co_filename, frame.f_lineno


def _misuse(problem: str, place: tuple[str, int] | None = None) -> Misuse:
    file, line = place or _caller()
    return Misuse(f"{file}:{line}: {problem}", file, line)


def _refuse(problem: str) -> Callable[..., Any]:
    def method(*_: object) -> NoReturn:
        raise _misuse(problem)

    return method


def _ask(request: dict[str, Any]) -> Any:
    global _engine
    if _engine is None:
        script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "esolib.mjs")
        try:
            _engine = subprocess.Popen(
                ["node", script, "--serve-python"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError:
            raise LibraryError("the library needs Node 20 or later, as `node` on the PATH") from None
        atexit.register(_engine.communicate)
    try:
        _engine.stdin.write(json.dumps(request).encode() + b"\n")
        _engine.stdin.flush()
        return json.loads(_engine.stdout.readline())
    except (OSError, ValueError):
        raise LibraryError("the engine stopped: esolib.mjs must stand beside esolib.py") from None


def _encode(value: object) -> object:
    if isinstance(value, _Handle):
        return {"item": value._item}
    if isinstance(value, (list, tuple, range)):
        return [_encode(element) for element in value]
    if isinstance(value, dict):
        names = {"max_steps": "maxSteps", "high_bytes": "highBytes"}
        return {names.get(key, key): _encode(option) for key, option in value.items() if option is not None}
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**53 else {"integer": str(value)}
    raise _misuse(f"a {type(value).__name__} will not do here: there are only integers, characters and bools")


class _Strict:
    _program: Program

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._program._call("unknown", name, [known for known in dir(type(self)) if known[0] != "_"])


class _Handle(_Strict):
    def __init__(self, program: Program, reply: dict[str, Any]) -> None:
        vars(self).update(_program=program, _item=reply["item"], _type=reply["type"], _role=reply["role"])
        vars(self).update(_block=program._open[-1])

    def __repr__(self) -> str:
        return f"<run-time {self._type}>"

    __hash__ = object.__hash__
    __setattr__ = _refuse("a run-time value has no attributes to assign. Write `x.set(...)`")
    __bool__ = _refuse(
        "Python's own `if`, `while`, `and`, `or`, `not`, `min`, `max` and `a < b < c` cannot see run-time "
        "values. Write `with p.if_(c):`, `with p.while_(lambda: c):`, `(a < b) & (b < c)`, `c | d` or `~c`"
    )
    __index__ = __int__ = __float__ = _refuse(
        "this value is only known when the built program runs. Write `with p.range(n) as i:` for `range(n)`, "
        "`x.as_char()` for `chr(x)`, and `p.array([...])[i]` to look it up in a list"
    )
    __str__ = __format__ = _refuse(
        'this value is only known when the built program runs. Write `p.print("x is ", x)`'
    )


def _method(operation: str) -> Callable[..., Any]:
    return lambda self, *args: self._program._call(operation, self, *args)


def _operator(operation: str, on_bools: str | None = None) -> tuple[Callable[..., Any], ...]:
    """The plain, reflected and in-place forms of an operator."""

    def apply(self: Value, left: Operand, right: Operand) -> Value:
        if on_bools and self._type == "bool":
            return self._program._logic(on_bools, left, right)
        return self._program._call(operation, left, right)

    def in_place(self: Value, other: Operand) -> Value:
        if self._role == "element":  # `a[i] += 1`: Python stores the result itself.
            return apply(self, self, other)
        self.set(apply(self, self, other))
        return self

    return (
        lambda self, other: apply(self, self, other),
        lambda self, other: apply(self, other, self),
        in_place,
    )


class Value(_Handle):
    """An int, a char or a bool of the built program, or a big integer from `std`."""

    __add__, __radd__, __iadd__ = _operator("add")
    __sub__, __rsub__, __isub__ = _operator("sub")
    __mul__, __rmul__, __imul__ = _operator("mul")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operator("floorDiv")
    __mod__, __rmod__, __imod__ = _operator("mod")
    __and__, __rand__, __iand__ = _operator("bitAnd", "and")
    __or__, __ror__, __ior__ = _operator("bitOr", "or")
    __xor__, __rxor__, __ixor__ = _operator("bitXor", "ne")
    __lshift__, __rlshift__, __ilshift__ = _operator("shl")
    __rshift__, __rrshift__, __irshift__ = _operator("shr")
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_method, ["eq", "ne", "lt", "le", "gt", "ge"])
    __hash__ = object.__hash__
    __neg__, set, div, rem, as_int, as_char = map(_method, ["neg", "set", "div", "rem", "asInt", "asChar"])
    __truediv__ = __rtruediv__ = _refuse(
        "there are no fractions. Write `a // b` to round down, or `a.div(b)` to round toward zero"
    )
    __pow__ = __rpow__ = _refuse("there is no `**`. Multiply in a loop")
    __abs__ = _refuse("there is no `abs`. Write `with p.if_(x < 0): x.set(-x)`")

    def __invert__(self) -> Value:
        return self._program._call("not", self) if self._type == "bool" else -1 - self


class ArrayValue(_Handle):
    """An array or a string of the built program."""

    len, push, pop, clear, copy_from = map(_method, ["len", "push", "pop", "clear", "copyFrom"])
    __getitem__, __setitem__, __eq__ = map(_method, ["get", "store", "equals"])
    __hash__ = object.__hash__
    __len__ = _refuse("the length is only known when the built program runs. Write `a.len()`")
    __iter__ = __contains__ = __reversed__ = _refuse(
        "Python cannot loop over a run-time array. Write `with p.each(a) as x:`"
    )
    __add__ = __radd__ = _refuse("arrays have no `+`. Write `a.push(x)` for each element")

    def __ne__(self, other: object) -> Any:
        return ~(self == other)


class _Block:
    def __init__(
        self, program: Program, *opening: Any, condition: Callable[[], Operand] | None = None
    ) -> None:
        self._program, self._opening, self._condition = program, opening, condition
        self._place = _caller()
        program._require_entered()
        program._waiting = self

    def __enter__(self) -> Any:
        program = self._program
        program._waiting = None
        self._names = {
            name: value
            for name, value in _script_frame().f_locals.items()
            if isinstance(value, bool) or (isinstance(value, _Handle) and value._block in program._open)
        }
        self._given = program._call(*self._opening)
        program._open.append(self)
        if self._given is not None:
            vars(self._given).update(_block=self)
        if self._condition:
            try:
                program._call("while", self._condition())
            except BaseException as error:
                self.__exit__(type(error))
                raise
        return self._given

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        program, now = self._program, _script_frame().f_locals
        program._open.pop()
        reassigned = [
            name
            for name, value in self._names.items()
            if name in now and now[name] is not value and now[name] is not self._given
        ]
        if kind:
            program._waiting = None
        program._call("abandon" if kind or reassigned else "close")
        if reassigned and not kind:
            name = reassigned[0]
            raise _misuse(
                f"`{name} = ...` in this block happens once, in Python, and not in the built program. Write "
                f"`{name}.set(...)` on a variable from `p.int` or `p.bool`, or choose a new name",
                self._place,
            )

    def __iter__(self) -> NoReturn:
        self._program._waiting = None
        raise _misuse("a block needs `with`, not `for`: write `with p.range(n) as i:`")

    def __bool__(self) -> NoReturn:
        self._program._waiting = None
        raise _misuse("a block needs `with`: write `with p.if_(c):`")


class _StandardLibrary:
    def __init__(self, program: Program) -> None:
        self._program = program

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args: self._program._call("std", name, *args)


class Program(_Strict):
    """A program that is being built. Each call adds to it."""

    def __init__(self) -> None:
        self._program, self._number = self, next(_numbers)
        self._waiting: _Block | None = None
        # The program, and then the blocks that are open in it.
        self._open: list[Program | _Block] = [self]

    def _require_entered(self) -> None:
        block, self._waiting = self._waiting, None
        if block is not None:
            raise _misuse("a block needs `with`, as in `with p.loop():`", block._place)

    def _call(self, operation: str, *args: object) -> Any:
        self._require_entered()
        file, line = _caller()
        request = {"program": self._number, "operation": operation, "file": file, "line": line}
        reply = _ask({**request, "args": _encode(args)})
        if "error" in reply:
            error = (RunFailure if "kind" in reply else Misuse)(reply.pop("error"))
            vars(error).update(reply)
            raise error
        if "item" in reply:
            return (ArrayValue if reply["type"].startswith("[") else Value)(self, reply)
        return bytes(reply["bytes"]) if "bytes" in reply else reply.get("value")

    def _logic(self, operation: str, left: Operand, right: Operand | Callable[[], Operand]) -> Value:
        if not callable(right):
            return self._call(operation, left, right)
        with _Block(self, "unlessSettled", operation, left) as outcome:
            self._call("settle", outcome, right())
        return outcome

    def int(self, first: Operand = 0, name: str | None = None) -> Value:
        """A new variable. The name shows in messages."""
        return self._call("int", first, name)

    def char(self, first: Operand = 0, name: str | None = None) -> Value:
        return self._call("char", first, name)

    def bool(self, first: Operand = False, name: str | None = None) -> Value:
        return self._call("bool", first, name)

    def array(self, elements: Sequence[Operand] | ArrayValue = (), name: str | None = None) -> ArrayValue:
        """A new array that holds copies of the elements. An empty one holds integers."""
        return self._call("array", elements, name)

    def string(self, text: str | ArrayValue = "", name: str | None = None) -> ArrayValue:
        return self._call("string", text, name)

    def filled(self, length: Operand, element: Operand, name: str | None = None) -> ArrayValue:
        """A new array of `length` copies of an element."""
        return self._call("filled", length, element, name)

    def read_int(self, name: str | None = None) -> Value:
        return self._call("readInt", name)

    def read_char(self) -> Value:
        """The next byte, or 0 at the end of input."""
        return self._call("readChar")

    def peek_char(self) -> Value:
        """The same, but the byte is left to be read."""
        return self._call("peekChar")

    def read_line_char(self) -> Value:
        """The next byte of the line, or 0 at its end, where it takes the LF or CRLF."""
        return self._call("readLineChar")

    def read_line(self, name: str | None = None) -> ArrayValue:
        return self._call("readLine", name)

    def print(self, *values: Operand | ArrayValue) -> None:
        """An int in decimal, a char as itself, a bool as a word, and text, with nothing between them."""
        self._call("print", *values)

    def println(self, *values: Operand | ArrayValue) -> None:
        self._call("print", *values, "\n")

    def print_int(self, value: Operand) -> None:
        self._call("printInt", value)

    def print_char(self, code: Operand) -> None:
        self._call("printChar", code)

    def if_(self, condition: Operand) -> _Block:
        return _Block(self, "if", condition)

    def elif_(self, condition: Operand) -> _Block:
        return _Block(self, "elseIf", condition)

    def else_(self) -> _Block:
        return _Block(self, "else")

    def while_(self, condition: Callable[[], Operand]) -> _Block:
        """The condition is a lambda, so that it is worked out before every round."""
        if not callable(condition):
            raise _misuse(
                "this condition would be worked out only once. Write `with p.while_(lambda: i < n):`"
            )
        return _Block(self, "loop", condition=condition)

    def loop(self) -> _Block:
        """Repeats until `break_`."""
        return _Block(self, "loop")

    def range(self, start: Operand, stop: Operand | None = None, step: Operand = 1) -> _Block:
        """Counts as Python's `range` does. The bounds are worked out once."""
        return _Block(self, "range", *((0, start) if stop is None else (start, stop)), step)

    def each(self, array: ArrayValue | Sequence[Operand]) -> _Block:
        return _Block(self, "each", array)

    def break_(self) -> None:
        self._call("break")

    def continue_(self) -> None:
        self._call("continue")

    def halt(self) -> None:
        """Ends the built program."""
        self._call("halt")

    @property
    def std(self) -> _StandardLibrary:
        return _StandardLibrary(self)

    def run(self, input: str = "", max_steps: builtins.int | None = None) -> str:
        """What the program prints for this input. Raises RunFailure at a fault, or after too many steps."""
        return self._call("run", input, {"max_steps": max_steps})

    def emit(self, target: str | None = None, **options: object) -> str:
        """The program in a target language.

        Options: dialect, optimize, checked, unchecked, high_bytes, memory.
        """
        return self._call("emit", target, options)

    def emit_bytes(self, target: str | None = None, **options: object) -> bytes:
        return self._call("emitBytes", target, options)
