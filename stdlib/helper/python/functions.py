"""The script's functions. Each call adds its code again, unless it recurses as deep as the built program says."""

from __future__ import annotations

from typing import Any, Callable

from .control import Signal, Target, Unreachable, trace_path
from .errors import is_library, misuse
from .journal import UNBOUND, marks, put
from .loops import Carried, Pass, settle_passes
from .merging import Frozen, is_mutable
from .session import session
from .values import CONSTANTS, CONTAINERS, Handle, op

# A function that calls itself inside `with p.if_(…)`, and never returns from there, may be ending by itself.
DEEPEST_INLINING = 30
COPIED = (
    "a recursive function gets a copy of a collection that differs from call to call, so this change would be "
    "lost. Return the new collection, or pass the same one to every call"
)


class Call(Target):
    # It is undone if it turns out to recurse.
    waits_for_edge = False

    def __init__(self) -> None:
        super().__init__("return")
        self.branches = session.branches
        self.recursion: Recursion | None = None
        # Variables that may not be used after it, each with the reason.
        self.doubts: list[tuple[Handle, str]] = []


class Recurses(Signal):
    def __init__(self, outermost: Call) -> None:
        self.outermost = outermost


class Recursion:
    """A function of the built program. Its parameters and result are carried, as a loop's variables are."""

    def __init__(self, body: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.body = body
        names = body.__code__.co_varnames
        self.params = [Carried(f"`{name}`", Frozen(arg)) for name, arg in zip(names, args)]
        self.result = Carried("this function's result", Frozen(UNBOUND))

    def build(self) -> Any:
        attempt = settle_passes(self.trace)
        if self.result.phi.value is UNBOUND:
            raise misuse("this function calls itself on every path. Give it a case that returns")
        return self.reload(attempt)

    def trace(self, attempt: Pass) -> None:
        self.attempt = attempt
        for carried in (*self.params, self.result):
            carried.open(attempt.entry)
        self.routine = op("routine", "function")

        def body() -> None:
            self.reload(attempt, with_result=False)
            args = [param.phi.current(lambda _: True) for param in self.params]
            for arg, param in zip(args, self.params):
                if param.phi.variable is not None and isinstance(arg, Handle) and is_mutable(arg):
                    arg._fixed = COPIED
            result = Frozen(Target("return").run(lambda: self.body(*args)))
            attempt.is_stale |= not self.result.feed(attempt.go_round(), result)

        trace_path(body)

    def call(self, args: tuple[Any, ...]) -> Any:
        attempt = self.attempt
        samples = [Frozen(arg) for arg in args]
        edge = attempt.go_round()
        fits = all([param.feed(edge, sample) for param, sample in zip(self.params, samples)])
        attempt.is_stale |= not fits
        if self.result.phi.value is UNBOUND:
            raise Unreachable
        op("recur", self.routine)
        return self.reload(attempt)

    def reload(self, attempt: Pass, with_result: bool = True) -> Any:
        for location, carried in attempt.carried.values():
            put(location, carried.phi.current(lambda variable: not is_mutable(variable)))
        return self.result.phi.current(lambda _: True) if with_result else None


# The calls that are running. Those that differ in a function or an object that they were given do not recurse.
calls: dict[Any, list[Call]] = {}


def call_function(body: Callable[..., Any], *args: Any) -> Any:
    if is_library(body.__globals__):
        return Target("return").run(lambda: body(*args))
    given = [part for arg in args for part in (arg if isinstance(arg, tuple) else [arg])]
    others = [arg for arg in given if not isinstance(arg, (*CONSTANTS, *CONTAINERS, tuple, Handle))]
    key = (id(body.__code__), *map(id, body.__closure__ or ()), *map(id, others))
    running = calls.setdefault(key, [])
    outermost = running[0] if running else None
    if outermost and outermost.recursion:
        return outermost.recursion.call(args)
    if outermost and session.requests > outermost.request:
        is_conditional = any(mark.is_runtime or mark.edges for mark in marks[marks.index(outermost) :])
        if is_conditional and (session.branches > outermost.branches or len(running) > DEEPEST_INLINING):
            raise Recurses(outermost)
    call = Call()

    def run() -> Any:
        try:
            return body(*args)
        except Recurses as signal:
            if signal.outermost is not call:
                raise
        call.roll_back()
        call.recursion = Recursion(body, args)
        return call.recursion.build()

    running.append(call)
    try:
        result = call.run(run)
    finally:
        running.pop()
        if not running:
            del calls[key]
    for variable, problem in call.doubts:
        variable._doubt = problem
    return result
