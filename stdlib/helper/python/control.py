"""Branches and jumps. A test that the script can decide runs as Python would run it; any other is traced."""

from __future__ import annotations

from typing import Any, Callable

from .errors import misuse
from .journal import Mark, marks
from .merging import Edge, merge
from .session import session
from .values import Derived, Handle, kind_of, op, resolve

Body = Callable[[], Any]


class Signal(BaseException):
    """Unwinds the script's stack, for the library's own ends."""


class HostJump(Signal):
    """A `break`, `continue` or `return` that the script takes itself."""

    def __init__(self, target: Mark, value: Any) -> None:
        self.target, self.value = target, value


class Unreachable(Signal):
    """The built program has left this path."""


class Target(Mark):
    """What a jump leaves. Its role is `break`, `continue` or `return`."""

    label: Any = None
    waits_for_edge = True
    # Whether it is a loop that `p.break_()` would mean.
    is_built = False
    is_endless = False

    def run(self, body: Body) -> Any:
        with self:
            try:
                value = body()
                if not self.edges:
                    return value
                self.edges.append(Edge(self, value))
            except HostJump as taken:
                if taken.target is not self:
                    raise
                return taken.value
            except Unreachable:
                if not self.edges:
                    raise
            op("land", self.label)
            self.undo()
        return merge(self)


class Attempt(Mark):
    """One pass over a loop or a recursive function, which may turn out to rest on wrong assumptions."""

    is_runtime = True
    # The first error in the pass. It counts only if the pass does.
    error: Exception | None = None


def truth(value: Any) -> Any:
    value = resolve(value)
    if isinstance(value, Derived):
        return truth(value.settle())
    if not isinstance(value, Handle):
        return bool(value)
    return value if kind_of(value) == "bool" else op("truth", value)


def end_path() -> None:
    """Skips the rest of this path, unless it is the only one: the script must go on to its `p.run`."""
    if any(mark.is_runtime or mark.edges for mark in marks):
        raise Unreachable


def trace_path(body: Body) -> None:
    """Runs the script through a block that has been opened in the engine, and closes it."""
    try:
        body()
    except Unreachable:
        pass
    except Exception as error:
        attempt = next((mark for mark in reversed(marks) if isinstance(mark, Attempt)), None)
        if attempt is None:
            op("abandon")
            raise
        attempt.error = attempt.error or error
    op("leave")


def branch(test: Any, yes: Body, no: Body = lambda: None, is_native: bool = True) -> Any:
    test = truth(test)
    if isinstance(test, bool):
        return yes() if test else no()
    session.branches += is_native
    session.program = test._program
    mark = Mark()
    mark.is_runtime = True
    with mark:
        fork = op("fork", test)
        for arm in (yes, no):
            op("arm", fork)
            try:
                trace_path(lambda: mark.edges.append(Edge(mark, arm())))  # noqa: B023
            finally:
                mark.undo()
    return merge(mark) if mark.edges else end_path()


def jump_to(target: Target, value: Any = None, is_native: bool = True) -> None:
    if not any(mark.is_runtime or mark.edges for mark in marks[marks.index(target) :]):
        raise HostJump(target, value)
    session.branches += is_native
    target.label = target.label or op("target", target.bookmark())
    target.edges.append(Edge(target, value))
    op("jump", target.label)
    raise Unreachable


def jump(role: str, value: Any = None) -> None:
    target = next((mark for mark in reversed(marks) if mark.role == role), None)
    if not isinstance(target, Target):
        raise misuse(f"there is nothing to {role} from")
    jump_to(target, value)


def halt() -> None:
    op("halt")
    end_path()


def logic(is_and: bool, left: Any, right: Body, is_native: bool = True) -> Any:
    """`and` and `or`."""
    test = truth(left)
    # A false bool that is given back is known to be False, and a true one True.
    kept = (not is_and) if kind_of(left) == "bool" else left
    yes, no = (right, lambda: kept) if is_and else (lambda: kept, right)
    return branch(test, yes, no, is_native)
