"""A `with` block that conversion has left as it is: in a script with no source, a generator, or behind a helper.

It cannot turn the script's own state into the built program's, so it refuses a change that would matter.
"""

from __future__ import annotations

import dis
from types import FrameType
from typing import Any, Callable, Iterator

from .control import Unreachable, truth
from .errors import is_library, misuse, script_frame, script_place
from .journal import UNBOUND, Contents, Global, Local, Location, Mark, put
from .loops import Series
from .merging import Frozen, freeze
from .values import CONSTANTS, CONTAINERS, Handle, Unknown


def lost_change(what: str) -> str:
    return (
        f"{what} changes in this block once, in Python, and not in the built program. Make it a variable with "
        "`p.int`, `p.bool`, `p.string` or `p.array`, and write `x.set(...)` or `a.push(x)`; or run the script as "
        "a file, with Python's own `if` and `for`"
    )


def held_by(values: Any, depth: int = 3) -> Iterator[Location]:
    """The containers among the values, and the script's own objects, with those inside them."""
    for value in values if depth else ():
        if (
            type(value).__module__ == "__main__"
            and not isinstance(value, type)
            and hasattr(value, "__dict__")
        ):
            value = vars(value)
        if isinstance(value, CONTAINERS):
            yield Contents(value)
            yield from held_by(value.values() if isinstance(value, dict) else value, depth - 1)


def is_needed(frame: FrameType, name: str, start: int) -> bool:
    """Whether the block that began at `start` and has just ended, or the code after it, reads before it assigns."""

    def first_use(steps: list[dis.Instruction]) -> str:
        uses = (
            step.opname
            for step in steps
            if step.argval == name or (isinstance(step.argval, tuple) and name in step.argval)
        )
        return next(
            (use for use in uses if use.endswith(("_NAME", "_GLOBAL", "_DEREF")) or "_FAST" in use), ""
        )

    steps = [step for step in dis.get_instructions(frame.f_code) if step.offset > start]
    inside = first_use([step for step in steps if step.offset <= frame.f_lasti])
    return not inside.startswith("STORE") or first_use(
        [step for step in steps if step.offset > frame.f_lasti]
    ).startswith("LOAD")


class Watch:
    """Compares the variables of code that is not converted, before and after a block."""

    def __init__(self) -> None:
        frame: Any = script_frame()
        self.frames: list[tuple[FrameType, int, dict[str, Any]]] = []
        while frame:
            is_converted = "_eso" in frame.f_globals and not frame.f_code.co_flags & GENERATOR_FLAG
            if (
                frame.f_code.co_filename == script_place()[0]
                and not is_converted
                and not is_library(frame.f_globals)
            ):
                self.frames.append((frame, frame.f_lasti, self.variables(frame)))
            frame = frame.f_back
        values = [value for _, _, names in self.frames for value in names.values()]
        self.contents = [(location, Frozen(location.get())) for location in held_by(values)]

    def variables(self, frame: FrameType) -> dict[str, Any]:
        return {
            name: value
            for name, value in {**frame.f_globals, **frame.f_locals}.items()
            if not name.startswith("__")
        }

    def changed(self) -> str | None:
        for frame, start, before in self.frames:
            now = self.variables(frame)
            for name, value in before.items():
                is_data = isinstance(value, (*CONSTANTS, *CONTAINERS, tuple, Handle))
                if (
                    is_data
                    and not Frozen(value).is_same(Frozen(now.get(name)))
                    and is_needed(frame, name, start)
                ):
                    return f"`{name}`"
        changed = (location for location, old in self.contents if not old.is_alike(Frozen(location.get())))
        return next((f"a {type(location.owner).__name__}" for location in changed), None)


GENERATOR_FLAG = 0x20


class Block(Series):
    def __init__(
        self,
        program: Any,
        opening: tuple[Any, ...],
        condition: Callable[[], Any] | None = None,
        series: Callable[[], Series | None] | None = None,
    ) -> None:
        self.program, self.opening, self.condition, self.make_series = program, opening, condition, series
        self.place = script_place()
        program._require_entered()
        program._waiting = self

    def series(self) -> Series | None:
        self.program._waiting = None
        if not self.make_series:
            raise misuse("a block needs `with`, as in `with p.if_(c):` or `with p.loop():`")
        return self.make_series()

    def __iter__(self) -> Any:
        self.program._waiting = None
        raise misuse("a block needs `with` here: write `with p.range(n) as i:`")

    def __enter__(self) -> Any:
        self.program._waiting = None
        self.watch = Watch()
        given = self.program._call(*self.opening)
        self.mark = Mark("" if self.opening[0] in ("if", "elseIf", "else") else "block loop")
        self.mark.is_runtime = True
        self.mark.__enter__()
        if self.condition:
            try:
                self.program._call("while", runtime_truth(self.program, self.condition()))
            except BaseException as error:
                self.__exit__(type(error))
                raise
        return given

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        mark, self.program._waiting = self.mark, self.program._waiting if kind is None else None
        changes = [
            (location, old)
            for location, old in mark.old.values()
            if not mark.is_older_than(location) and not Frozen(old).is_alike(freeze(location))
        ]
        mark.__exit__()
        has_failed = kind is not None and kind is not Unreachable
        lost = None if has_failed else self.watch.changed()
        for location, old in changes:
            if old is UNBOUND:
                continue
            if isinstance(location, (Local, Global)) and not (
                mark.role and isinstance(old, (*CONSTANTS, Handle))
            ):
                put(
                    location,
                    Unknown(
                        lost_change(location.describe()).replace(
                            "this block", f"the block at line {self.place[1]}"
                        )
                    ),
                )
            else:
                lost = lost or location.describe()
        self.program._call("abandon" if has_failed or lost else "close")
        if lost and not has_failed:
            raise misuse(lost_change(lost), self.place)
        return kind is Unreachable


def runtime_truth(program: Any, condition: Any) -> Any:
    """In code that is not converted, a plain bool comes of a slip such as `a is b`, which the engine names."""
    test = truth(condition)
    return (
        program._call("copy", test) if isinstance(test, bool) and "_eso" in script_frame().f_globals else test
    )
