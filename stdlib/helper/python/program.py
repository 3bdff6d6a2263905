"""The script's handle on the program that it builds."""

from __future__ import annotations

import builtins
import itertools
import os
from typing import Any, Callable, Sequence, Union

from .blocks import Block, runtime_truth
from .calls import Spread
from .control import Attempt, Target, halt, jump_to
from .errors import NOT_CONVERTED, misuse
from .journal import marks
from .loops import counting, innermost_loop, series_of
from .session import session
from .values import ArrayValue, Encoded, Value, decode, encode

# A value of the built program, or a constant.
Operand = Union[Value, int, str]

OPTION_NAMES = {"max_steps": "maxSteps", "high_bytes": "highBytes", "cell_bits": "cellBits"}
FINISHING = ("run", "emit", "emitBytes", "save")
program_numbers = itertools.count()


def options_for(options: dict[str, object]) -> Encoded:
    return Encoded(
        {OPTION_NAMES.get(name, name): encode(value) for name, value in options.items() if value is not None}
    )


class StandardLibrary:
    def __init__(self, program: Program) -> None:
        self._program = program

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args: session.prelude.hook("call_std", self._program, name, *args)


class Program:
    """A program that is being built. Each call adds to it."""

    def __init__(self) -> None:
        self._number = next(program_numbers)
        self._waiting: Block | None = None
        self._has_printed = False
        session.program, session.is_finished = self, False
        session.finishes += 1

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *_: object) -> None:
        """`with Program() as p:` is the same as `p = Program()`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in SHORTHANDS:
            return SHORTHANDS[name](self)
        if self._call("hasFunction", name):
            return getattr(self.std, name)
        return self._call("unknown", name, [known for known in dir(Program) if known[0] != "_"])

    def _require_entered(self) -> None:
        block, self._waiting = self._waiting, None
        if block is not None:
            raise misuse("a block needs `with`, as in `with p.loop():`", block.place)

    def _call(self, operation: str, *args: object) -> Any:
        self._require_entered()
        session.program = self
        encoded = [encode(arg) for arg in args]
        self._has_printed |= operation.startswith("print") or operation == "std"
        session.is_finished = operation in FINISHING
        session.finishes += session.is_finished
        session.has_result |= session.is_finished
        return decode(self, session.ask(self._number, operation, encoded))

    def _declare(self, operation: str, *args: object) -> Any:
        session.declarations += 1
        variable = self._call(operation, *args)
        variable._is_declared = True
        return variable

    def int(self, first: Operand = 0, name: str | None = None) -> Value:
        """A new variable. The name shows in messages."""
        return self._declare("int", first, name)

    def char(self, first: Operand = 0, name: str | None = None) -> Value:
        return self._declare("char", first, name)

    def bool(self, first: Operand = False, name: str | None = None) -> Value:
        return self._declare("bool", first, name)

    def array(self, elements: Sequence[Any] | ArrayValue = (), name: str | None = None) -> ArrayValue:
        """A new array that holds copies of the elements. The first use of an empty one gives its type."""
        return self._declare("array", list(elements) if isinstance(elements, tuple) else elements, name)

    def string(self, text: str | ArrayValue = "", name: str | None = None) -> ArrayValue:
        return self._declare("string", text, name)

    def filled(self, length: Operand, element: Any, name: str | None = None) -> ArrayValue:
        """A new array of `length` copies of an element."""
        return self._declare("filled", length, element, name)

    def map(self, *samples: Any) -> ArrayValue:
        """An empty dictionary. A sample key and value give its type, or else its first use does."""
        return self._declare("collection", "map", *samples)

    def set(self, *samples: Any) -> ArrayValue:
        return self._declare("collection", "set", *samples)

    def heap(self, *samples: Any) -> ArrayValue:
        """Its `pop` gives the least item."""
        return self._declare("collection", "heap", *samples)

    def deque(self, *samples: Any) -> ArrayValue:
        return self._declare("collection", "list", *samples)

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

    def print(self, *values: Any, sep: Any = "", end: Any = "") -> None:
        """An int in decimal, a char as itself, a bool as a word, and text, with nothing between them."""
        session.program = self
        if any(isinstance(value, Spread) for value in values):
            session.prelude.hook("builtins_print", *values, sep=sep, end=end)
        else:
            self._call("print", *[part for value in values for part in (sep, value)][1:], end)

    def println(self, *values: Any, sep: Any = "") -> None:
        self.print(*values, sep=sep, end="\n")

    def print_int(self, value: Operand) -> None:
        self._call("printInt", value)

    def print_char(self, code: Operand) -> None:
        self._call("printChar", code)

    def if_(self, condition: Operand) -> Block:
        return Block(self, ("if", runtime_truth(self, condition)))

    def elif_(self, condition: Operand) -> Block:
        return Block(self, ("elseIf", runtime_truth(self, condition)))

    def else_(self) -> Block:
        return Block(self, ("else",))

    def while_(self, condition: Callable[[], Operand]) -> Block:
        """The condition is a lambda, so that it is worked out before every round."""
        if not callable(condition):
            raise misuse(
                "this condition would be worked out only once. Write `with p.while_(lambda: i < n):`"
            )
        return Block(self, ("loop",), condition)

    def loop(self) -> Block:
        """Repeats until `break_`."""
        return Block(self, ("loop",))

    def range(self, start: Operand, stop: Operand | None = None, step: Operand = 1) -> Block:
        """Counts as Python's `range` does. The bounds are worked out once."""
        session.program = self
        bounds = (0, start, step) if stop is None else (start, stop, step)
        return Block(self, ("range", *bounds), series=lambda: counting(*bounds))

    def each(self, array: ArrayValue | Sequence[Operand]) -> Block:
        session.program = self
        return Block(self, ("each", array), series=lambda: series_of(array, is_live=False))

    def _leave(self, role: str) -> None:
        loop = innermost_loop(role)
        if isinstance(loop, Target):
            jump_to(loop, is_native=False)
        elif loop and any(isinstance(mark, Attempt) for mark in marks[marks.index(loop) :]):
            raise misuse(f"write `{role}` here, or set a flag, to leave the loop round this one")
        self._call(role)

    def break_(self) -> None:
        self._leave("break")

    def continue_(self) -> None:
        self._leave("continue")

    def halt(self) -> None:
        """Ends the built program."""
        session.program = self
        halt()

    @property
    def std(self) -> StandardLibrary:
        return StandardLibrary(self)

    def run(self, input: str = "", max_steps: builtins.int | None = None) -> str:
        """What the program prints for this input. Raises RunFailure at a fault, or after too many steps."""
        return self._call("run", input, options_for({"max_steps": max_steps}))

    def emit(self, target: str | None = None, **options: object) -> str:
        """The program in a target language.

        Options: dialect, optimize, checked, unchecked, high_bytes, memory, cell_bits, eof, tape.
        """
        return self._call("emit", target, options_for(options))

    def emit_bytes(self, target: str | None = None, **options: object) -> bytes:
        return self._call("emitBytes", target, options_for(options))

    def save(self, path: str | os.PathLike[str] | None = None, **options: object) -> None:
        """Writes the program to a file, in the language of its extension. It takes the options of `emit`."""
        if not (session.is_converted or self._has_printed):
            raise misuse(NOT_CONVERTED)
        self._call("save", path and os.path.abspath(path), options_for(options))


# What a script may guess, where only one thing can be meant.
SHORTHANDS: dict[str, Callable[[Program], Any]] = {
    "input": lambda program: lambda prompt="": program.read_line(),
    "eof": lambda program: lambda: program._call("eq", program.peek_char(), 0),
    "len": lambda program: lambda items: program._call("len", items),
    "ord": lambda program: lambda character: program._call("asInt", character),
    "chr": lambda program: lambda code: program._call("asChar", code),
    "str": lambda program: lambda value="": program._call("text", value),
}
