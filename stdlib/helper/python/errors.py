"""Errors, and the line of the script that they belong to."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any, Callable, NoReturn

NOT_CONVERTED = (
    "the library cannot read this script, so Python's own `input` and `print` are not the built program's. "
    "Put it in a file that imports esolib at its top, and run `python3 FILE`"
)


class LibraryError(Exception):
    """An error at a line of the script. Its message starts with that place."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.file, self.line = file, line


class Misuse(LibraryError):
    """The script used the library wrongly."""


class RunFailure(LibraryError):
    """The built program failed in `run`. It has the fault's `kind`, and the `output` so far."""


def is_library(namespace: dict[str, Any]) -> bool:
    return namespace.get("__name__") == __name__


def script_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and is_library(frame.f_globals):
        frame = frame.f_back
    return frame


def script_place() -> tuple[str, int]:
    frame = script_frame()
    return frame.f_code.co_filename, frame.f_lineno


def misuse(problem: str, place: tuple[str, int] | None = None) -> Misuse:
    file, line = place or script_place()
    return Misuse(f"{file}:{line}: {problem}", file, line)


def problem_of(error: LibraryError) -> str:
    return str(error).replace(f"{error.file}:{error.line}: ", "", 1)


def refuse(problem: str) -> Callable[..., Any]:
    def method(*_: object, **__: object) -> NoReturn:
        raise misuse(problem)

    return method
