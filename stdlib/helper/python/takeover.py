"""Runs the rest of the script, and the modules beside it, converted."""

from __future__ import annotations

import ast
import importlib.machinery
import os
import sys
import traceback
from types import TracebackType
from typing import Any, Callable

from .convert import convert
from .errors import NOT_CONVERTED, LibraryError, Misuse, is_library, misuse
from .hooks import HOOKS, run_module
from .scopes import method_name
from .session import LIBRARY_FOLDER, session

# Each call of the script's takes several of the library's.
RECURSION_LIMIT = 10_000
SLIPS = (TypeError, AttributeError, NameError, LookupError, ValueError, ArithmeticError, RecursionError)
MENDS = {
    TypeError: "Check what it takes, and convert with `int(text)`, `str(n)`, `ord(c)` or `chr(n)`",
    AttributeError: "A plain variable is changed with `x = ...`, and a list with `append`",
    NameError: "Assign or import it before this line",
    RecursionError: "Give the function a case that returns",
}


def parse(source: bytes, file: str) -> ast.Module:
    module = ast.parse(source, file)
    if any(method_name(node) in ("print", "println", "print_int", "print_char") for node in ast.walk(module)):
        session.is_plain = False
    return module


class Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: Any) -> None:
        tree = parse(self.get_data(self.path), self.path)
        module._eso = HOOKS
        run_module(tree, self.path, vars(module))


class Finder:
    """Converts the modules of the script's own project."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        file = os.path.abspath(spec.loader.path)
        is_installed = "-packages" in file or file.startswith(os.path.dirname(os.__file__) + os.sep)
        if is_installed or name in sys.builtin_module_names or not file.startswith(self.folders):
            return None
        spec.loader = Loader(name, file)
        return spec


def report(
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
    usual: Callable[..., object] = sys.excepthook,
) -> None:
    frames = [(frame, line) for frame, line in traceback.walk_tb(trace) if not is_library(frame.f_globals)]
    if isinstance(error, EOFError) and frames and not (session.is_finished or session.is_converted):
        error = misuse(NOT_CONVERTED, (frames[-1][0].f_code.co_filename, frames[-1][1]))
    if isinstance(error, SLIPS) and frames and not session.is_finished:
        frame, line = frames[-1]
        mend = next((f". {text}" for slip, text in MENDS.items() if isinstance(error, slip)), "")
        error = misuse(f"{kind.__name__}: {error}{mend}", (frame.f_code.co_filename, line))
    if isinstance(error, LibraryError):
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
    elif any("_eso" in frame.f_globals for frame, _ in frames):
        shown = traceback.StackSummary.extract(iter(frames)).format()
        lines = [
            "Traceback (most recent call last):\n",
            *shown,
            *traceback.format_exception_only(kind, error),
        ]
        print("".join(lines), end="", file=sys.stderr)
    else:
        usual(kind, error, trace)


def take_over() -> None:
    """Does not return, if the script is a file that is importing the library from its top level."""
    sys.excepthook = report
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe()) if not is_library(frame.f_globals)]
    importers = [frame for frame in frames if not frame.f_code.co_filename.startswith("<frozen importlib")]
    if not importers or any(frame.f_code.co_name != "<module>" for frame in importers):
        return
    *helpers, script = importers
    file, names = script.f_code.co_filename, script.f_globals
    if names.get("__name__") != "__main__" or not os.path.isfile(file) or sys.flags.inspect:
        return
    for helper in helpers:
        sys.modules.pop(helper.f_globals["__name__"], None)
    finder: Any = Finder([os.path.dirname(file), LIBRARY_FOLDER])
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), finder)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    with open(file, "rb") as source:
        module = parse(source.read(), file)
    line = max(node.lineno for node in module.body if node.lineno <= script.f_lineno)
    # What stands before the import has been run. Only its functions are made again, so that they are converted.
    rest = [
        node
        for node in module.body
        if node.lineno >= line or isinstance(node, (ast.FunctionDef, ast.ClassDef))
    ]
    names["_eso"], session.is_converted = HOOKS, True
    try:
        exec(convert(module, rest, file), names)
        if session.program and not session.has_result:
            raise Misuse(
                f"{file}: the program was built, and then dropped. End the script with `p.save()`", file
            )
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)
    sys.exit(0)
