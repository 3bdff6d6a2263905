"""Loops. One that the built program runs is traced until every variable that it changes is carried round."""

from __future__ import annotations

import itertools
from typing import Any, Callable, Iterator

from .control import Attempt, Body, Target, branch, end_path, jump_to, trace_path, truth
from .errors import Misuse, misuse
from .journal import Location, Mark, marks, own, put
from .merging import SHARED, Frozen, Phi, freeze, is_borrowed
from .session import session
from .values import CONTAINERS, Derived, Encoded, Handle, Runtime, kind_of, known, lifted, op, resolve

MOST_PASSES = 40
# A loop of the script is written out round by round. Past these counts it becomes a loop of the built
# program: the first if it branches at run time, and the second if it only adds code.
MOST_BRANCHING_ROUNDS = 16
MOST_ROUNDS = 200

Step = Callable[[Any], Any]


class Carried:
    """Something that a loop or a recursive function changes, with the values that it was seen to take."""

    def __init__(self, what: str, first: Frozen) -> None:
        self.what, self.samples = what, [first]
        self.phi: Any = None

    def open(self, edge: Encoded) -> Any:
        self.phi = Phi(self.samples, self.what, is_circular=True)
        self.phi.feed(edge, self.samples[0])
        return self.phi.value

    def feed(self, edge: Encoded, sample: Frozen) -> bool:
        fits = self.phi.feed(edge, sample)
        if not fits:
            self.samples.append(sample)
        return fits


class Pass(Attempt):
    def __init__(self, carried: dict[Any, tuple[Location, Carried]], fixed: set[Any]) -> None:
        super().__init__()
        self.carried, self.fixed = carried, fixed
        self.entry = op("edge")
        self.is_stale = False
        self.found: dict[Any, tuple[Location, list[Frozen]]] = {}
        self.heads: dict[Any, Any] = {}

    def open(self) -> None:
        for key, (location, carried) in self.carried.items():
            self.heads[key] = carried.open(self.entry)
            if key in self.fixed and carried.phi.variable is not None:
                carried.phi.variable._fixed = SHARED
            own(location, carried.phi.variable)
            put(location, self.heads[key])

    def go_round(self) -> Encoded:
        """Passes the script's state to the head of the loop or function."""
        edge = op("edge")
        changed = [location for location in self.changes() if not self.is_older_than(location)]
        state = {location.key: location.get() for location in changed}
        for location in changed:
            if location.key not in self.carried:
                self.found.setdefault(location.key, (location, []))[1].append(freeze(location))
                continue
            carried = self.carried[location.key][1]
            self.is_stale |= not carried.feed(edge, freeze(location))
            if location.key not in self.fixed and is_borrowed(
                carried.phi, location, [state], self, self.heads
            ):
                self.fixed.add(location.key)
                self.is_stale = True
        return edge

    def learn(self) -> None:
        """With the pass undone, takes on what it changed and did not carry."""
        for key, (location, samples) in self.found.items():
            carried = Carried(location.describe(), freeze(location))
            if not all(carried.samples[0].is_alike(sample) for sample in samples):
                carried.samples += samples
                self.carried[key] = location, carried
                self.is_stale = True


def settle_passes(trace: Callable[[Pass], None]) -> Pass:
    carried: dict[Any, tuple[Location, Carried]] = {}
    fixed: set[Any] = set()
    for _ in range(MOST_PASSES):
        with Pass(carried, fixed) as attempt:
            attempt.open()
            trace(attempt)
            attempt.undo()
            attempt.learn()
            if attempt.is_stale or attempt.error:
                attempt.roll_back()
        if attempt.is_stale:
            continue
        if attempt.error:
            raise attempt.error
        for key, value in attempt.heads.items():
            put(carried[key][0], value)
        return attempt
    raise misuse("what this block changes takes a new shape in every round. Keep each variable to one type")


def build_loop(start: Body, step: Step, check: Body | None = None) -> None:
    """`start` opens a loop in the engine, and gives its element. `check` is called if it carries nothing."""

    def trace(attempt: Pass) -> None:
        element = start()

        def body() -> None:
            step(element())
            attempt.go_round()
            if check and not (attempt.carried or attempt.found):
                check()

        trace_path(body)

    settle_passes(trace)


class Series(Derived):
    """What a run-time loop can go through. `start` opens the loop, and gives a function for its element."""

    def __init__(self, start: Body) -> None:
        self.start = start

    def settle(self) -> Any:
        return session.prelude.hook("collect", self)

    def series(self) -> Series | None:
        return self


class Stream(Derived):
    """A generator expression. `step` passes on any number of values for each element of the source."""

    def __init__(self, source: Any, step: Callable[[Any, Step], Any]) -> None:
        self.source, self.step = source, step
        self.rest: Iterator[Any] | None = None

    def settle(self) -> Any:
        return session.prelude.hook("collect", self)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        self.rest = self.rest or self.values()
        return next(self.rest)

    def values(self) -> Iterator[Any]:
        for element in self.source:
            batch: list[Any] = []
            self.step(element, lambda value: session.prelude.hook("keep", batch, value))  # noqa: B023
            yield from resolve(batch)


def series_of(source: Any, is_live: bool = True) -> Series | None:
    """Nothing, for a collection that has had no element so far."""
    if isinstance(source, Series):
        return source.series()
    if isinstance(source, range):
        return counting(source.start, source.stop, source.step)
    if isinstance(source, (tuple, frozenset, set)):
        source = list(source)
    if isinstance(source, CONTAINERS) and any(isinstance(part, CONTAINERS) for part in source):
        session.prelude.hook("lift", source)
    source = known(source)
    if kind_of(source) in ("int", "bool", "BigInt"):
        raise misuse(
            "a number has no elements to loop over. Write `for i in range(n):`, or `for c in str(n):`"
        )
    if source._reply["isEmpty"] if isinstance(source, Handle) else not source:
        return None
    is_map = isinstance(source, dict) or kind_of(source) == "map"

    def start() -> Body:
        element = op("each", source, is_live)
        if kind_of(element) in ("list", "set", "map"):
            # Its position is not known, so it cannot follow its container to wider storage.
            element._origin = (source, None, None, None)
        return lambda: element[0] if is_map else element

    return Series(start)


def counting(first: Any, bound: Any, step: Any) -> Series:
    def start() -> Body:
        counter = op("range", first, bound, step)
        return lambda: counter

    return Series(start)


def iterate(source: Any, step: Step, is_built: bool = False) -> None:
    source = resolve(source)
    if isinstance(source, Stream) and source.rest is None:
        return iterate(source.source, lambda element: source.step(element, step))

    def roll() -> None:
        series = series_of(source)
        if series is not None:
            build_loop(series.start, step)

    def unroll() -> None:
        for element in source:
            step(element)

    if is_built or (isinstance(source, Runtime) and not isinstance(source, Stream)):
        return roll()
    if not session.program or not isinstance(source, (range, str, tuple, *CONTAINERS)):
        return unroll()
    with Mark() as start:
        size, before = len(source), Progress()
        for element in source:
            step(element)
            is_lifted = isinstance(source, CONTAINERS) and lifted(source) is not None
            if is_lifted or before.calls_for_loop(size, MOST_BRANCHING_ROUNDS):
                break
        else:
            return None
        start.roll_back()
        if is_lifted:
            session.prelude.hook("lift", source)
            return roll()
        try:
            return roll()
        except Misuse:
            start.roll_back()
        return unroll()


class Progress:
    """Tells whether a loop of the script had better be one of the built program, from what it has done."""

    def __init__(self) -> None:
        self.before = dict(vars(session))

    def has(self, count: str) -> bool:
        return getattr(session, count) != self.before[count]

    def calls_for_loop(self, rounds: int, most_branching: int, is_endless: bool = False) -> bool:
        if rounds <= most_branching or not self.has("requests") or self.has("finishes"):
            return False
        return self.has("branches") or (rounds > MOST_ROUNDS and (is_endless or not self.has("declarations")))


def loop(rounds: Callable[[Target], None], otherwise: Body | None) -> None:
    target = Target("break")

    def whole() -> None:
        rounds(target)
        # A `break` in the `else` belongs to the loop round this one.
        target.role = ""
        if otherwise:
            otherwise()

    target.run(whole)


def for_loop(source: Any, body: Step, otherwise: Body | None = None, is_built: bool = False) -> None:
    def rounds(target: Target) -> None:
        target.is_built = is_built or isinstance(resolve(source), Runtime)
        iterate(source, lambda element: Target("continue").run(lambda: body(element)), is_built)

    loop(rounds, otherwise)


def while_loop(
    test: Body, body: Body, otherwise: Body | None = None, is_built: bool = False, is_endless: bool = False
) -> None:
    is_native = not is_built

    def step() -> None:
        Target("continue").run(body)

    def roll() -> None:
        done = Target()
        tested: Mark | None = None

        def start() -> Body:
            op("loop")
            return leave_unless_true

        def leave_unless_true() -> None:
            nonlocal tested
            holds = truth(test())
            branch(holds, lambda: None, lambda: jump_to(done, is_native=is_native), is_native)
            tested = None if isinstance(holds, bool) else Mark()

        def forever() -> None:
            build_loop(start, lambda _: step(), lambda: tested and op("requireEnd", tested.bookmark()))
            end_path()

        done.run(forever)

    def unroll(target: Target, is_enough: Callable[[int], bool]) -> bool:
        """Gives whether the loop ended."""
        for count in itertools.count(1):
            holds = truth(test())
            if not isinstance(holds, bool):
                target.is_built = True
                break
            if not holds:
                return True
            step()
            if is_enough(count):
                break
        return False

    def rounds(target: Target) -> None:
        target.is_built, target.is_endless = is_built or is_endless, is_endless
        if is_built:
            return roll()
        with Mark() as start:
            before = Progress()
            if unroll(
                target, lambda count: bool(target.edges) or before.calls_for_loop(count, 0, is_endless)
            ):
                return None
            start.roll_back()
            try:
                return roll()
            except Misuse:
                start.roll_back()
                if target.is_built or not unroll(
                    target, lambda count: before.has("branches") and count > MOST_ROUNDS
                ):
                    raise
        return None

    loop(rounds, otherwise)


def innermost_loop(role: str) -> Mark | None:
    """What `p.break_()` or `p.continue_()` leaves: a loop of the built program, or else any loop."""
    loops = [index for index, mark in enumerate(marks) if mark.role in ("break", "block loop")]
    built = [index for index in loops if getattr(marks[index], "is_built", True)]
    if not loops:
        return None
    index = (built or loops)[-1]
    if role == "break" or marks[index].role != "break":
        return marks[index]
    return next(mark for mark in marks[index:] if mark.role == "continue")
