"""Runs each script of a JSON list through the library, and its `meaning` through Python itself."""

import contextlib
import importlib
import io
import json
import sys

from esolib import LibraryError, Program


def in_python(source, text):
    sys.stdin, output = io.StringIO(text + "\n"), io.StringIO()
    try:
        with contextlib.redirect_stdout(output):
            exec(source, {"__name__": "__main__"})
    except SystemExit:
        pass
    except Exception:
        return None
    return output.getvalue()


def in_library(name, source, inputs):
    with open(f"{name}.py", "w") as file:
        file.write(source)
    importlib.invalidate_caches()
    try:
        p = Program()
        with contextlib.redirect_stdout(io.StringIO()):
            p = getattr(importlib.import_module(name), "p", p)
    except Exception as error:
        with contextlib.redirect_stderr(io.StringIO()) as message:
            sys.excepthook(type(error), error, error.__traceback__)
        return {"error": message.getvalue().strip()}
    outputs = []
    for text in inputs:
        try:
            outputs.append(p.run(text + "\n"))
        except LibraryError as error:
            outputs.append(f"{type(error).__name__}: {error}")
    return {"outputs": outputs}


results = []
for number, case in enumerate(json.load(sys.stdin)):
    result = in_library(f"case{number}", case["source"], case["inputs"])
    if "meaning" in case:
        result["python"] = [in_python(case["meaning"], text) for text in case["inputs"]]
    results.append(result)
json.dump(results, sys.stdout)
