"""The helper library for Python. GUIDE.md shows how to use it.

Importing it converts the running script, as TensorFlow's AutoGraph does, so that Python's own statements
and operators work on the values of the built program. Each thing that the script does to one is passed to
the engine in esolib.mjs, which Node runs beside this file.
"""

from __future__ import annotations

from .errors import LibraryError, Misuse, RunFailure
from .program import Program
from .takeover import take_over
from .values import ArrayValue, Value

__all__ = ["ArrayValue", "LibraryError", "Misuse", "Program", "RunFailure", "Value"]

take_over()
