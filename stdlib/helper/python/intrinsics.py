"""What the prelude needs done by Python itself, and not converted."""

from __future__ import annotations

import collections
import re
import string
from typing import Any

from .control import Body, end_path
from .errors import misuse
from .journal import born
from .loops import Series, series_of
from .merging import is_mutable
from .values import Derived, Encoded, Handle, encode, op, resolve


class Cursor(Derived):
    """`iter(items)`."""

    def __init__(self, items: Any) -> None:
        self.items, self.index = items, 0

    def settle(self) -> Any:
        return op("slice", self.items, self.index)


def refuse_now(problem: str) -> None:
    raise misuse(problem)


def fault(kind: str) -> None:
    op("fault", kind)
    end_path()


def like(made: Any, original: Any) -> None:
    if isinstance(made, Handle):
        made._like = original._like if isinstance(original, Handle) else original


def sample_set(key: Any) -> Encoded:
    return Encoded({"set": [encode(key)]})


def is_row_holder(entries: Any) -> bool:
    entries = resolve(entries)
    return (
        "[" in entries._reply["type"]
        if isinstance(entries, Handle)
        else any(map(is_mutable, entries.values()))
    )


def host_deque(items: Any, maxlen: Any) -> Any:
    return born(collections.deque(items, maxlen))


def host_next(items: Any, *default: Any) -> Any:
    return next(items, *default)


def numbered(items: Any, start: Any) -> Any:
    """`enumerate`."""
    series = series_of(items)
    if series is None:
        return []

    def open_loop() -> Body:
        counter = op("int", start)
        element = series.start()
        number = op("copy", counter)
        op("inc", counter)
        return lambda: (number, element())

    return Series(open_loop)


def parse_spec(spec: Any) -> tuple[str, ...]:
    found = isinstance(spec, str) and re.fullmatch(r"(?:(.)?([<>]))?(0?)(\d*)([bcdosxX]?)", spec)
    if not found:
        raise misuse("a run-time value takes only a format such as `5`, `<5`, `05d` or `b`. Pad with `rjust`")
    return found.groups("")


def host_parse(template: Any) -> list[Any]:
    if not isinstance(template, str):
        raise misuse("`format` needs a plain string before it. Write an f-string")
    return list(string.Formatter().parse(template))


def braces_for(template: str) -> str:
    """A `%` format as `str.format` spells it."""

    def field(found: Any) -> str:
        minus, width, style = found.groups()
        align = "<" if minus else ">" if width and width[0] != "0" else ""
        return "%" if style == "%" else f"{{:{align}{width}{'' if style in 'dis' else style}}}"

    return re.sub(r"%(-?)([\d.]*)(.)", field, template.replace("{", "{{").replace("}", "}}"))
