"""The connection to the engine, and what the library knows of the script's progress."""

from __future__ import annotations

import atexit
import json
import os
import subprocess
from typing import Any

from .errors import LibraryError, Misuse, RunFailure, script_place


class Session:
    def __init__(self) -> None:
        self.engine: Any = None
        # The Program that was used last, and whether it has been run, emitted or saved since it last grew.
        self.program: Any = None
        self.is_finished = True
        self.has_result = False
        self.is_converted = False
        # The library's functions in plain Python, by name: see prelude.py.
        self.prelude: Any = None
        # Whether the script has no `p.print`, or has used Python's own `input` or `print` for the program.
        self.is_plain = True
        # Counts, to see what a stretch of the script did.
        self.requests = 0
        self.branches = 0
        self.declarations = 0
        self.finishes = 0

    def ask(self, program: int, operation: str, args: object) -> Any:
        file, line = script_place()
        request = {"number": self.requests, "program": program, "operation": operation, "args": args}
        self.requests += 1
        engine = self.engine or self.start()
        try:
            engine.stdin.write(json.dumps({**request, "file": file, "line": line}).encode() + b"\n")
            engine.stdin.flush()
            reply = json.loads(engine.stdout.readline())
        except (OSError, ValueError):
            raise LibraryError("the engine stopped: esolib.mjs must stand beside esolib.py") from None
        if "error" not in reply:
            return reply["value"]
        error = (RunFailure if "kind" in reply else Misuse)(reply.pop("error"))
        vars(error).update(reply)
        raise error

    def start(self) -> Any:
        command = ["node", os.path.join(LIBRARY_FOLDER, "esolib.mjs"), "--serve-python"]
        try:
            self.engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError:
            raise LibraryError("the library needs Node 20 or later, as `node` on the PATH") from None
        atexit.register(self.engine.communicate)
        return self.engine


LIBRARY_FOLDER = os.path.dirname(os.path.abspath(__file__))
session = Session()
