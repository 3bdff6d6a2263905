"""Where paths meet, gives the script one value for each thing that they left different."""

from __future__ import annotations

from typing import Any, Callable

from .errors import Misuse, problem_of, script_place
from .journal import (
    UNBOUND,
    Contents,
    Global,
    Local,
    Location,
    Mark,
    Snapshot,
    Storage,
    births,
    born,
    own,
    put,
)
from .session import session
from .values import (
    CONSTANTS,
    CONTAINERS,
    SCALAR_KINDS,
    TEXT_KINDS,
    Encoded,
    Handle,
    Unknown,
    encode,
    holds_runtime,
    kind_of,
    op,
)

SHARED = (
    "which collection this is depends on the path that the built program takes, so this is a copy, and the "
    "original would not change. Change the original by its own name, or say that a copy is meant: `b = a.copy()`"
)


class Frozen:
    """A value as it was at one point of one path."""

    def __init__(self, value: Any, container: Any = None) -> None:
        self.value, self.parts = value, None
        self.is_constant = type(value) in CONSTANTS or not holds_runtime(value)
        if isinstance(value, Snapshot):
            self.parts = [Frozen(part) for part in value.values]
            self.is_constant = all(part.is_constant for part in self.parts)
        elif isinstance(value, tuple):
            self.parts = [Frozen(part) for part in value]
        try:
            self.data: Any = Encoded(encode(value if container is None else container, may_write=False))
        except Misuse as error:
            self.data = error

    def shape(self) -> Any:
        if self.parts is None:
            return None
        return type(self.value), getattr(self.value, "keys", None), len(self.parts)

    def is_same(self, other: Frozen) -> bool:
        a, b = self.value, other.value
        if isinstance(a, Handle) and isinstance(b, Handle):
            return self.data.data == other.data.data if isinstance(self.data, Encoded) else a is b
        return a is b or (type(a) is type(b) and type(a) in CONSTANTS and a == b)

    def is_alike(self, other: Frozen) -> bool:
        if self.parts is None or other.parts is None:
            return self.is_same(other)
        return self.shape() == other.shape() and all(map(Frozen.is_alike, self.parts, other.parts))


def freeze(location: Location) -> Frozen:
    value = location.get()
    return Frozen(value, location.owner if isinstance(value, Snapshot) else None)


class Phi:
    """One value that stands for any of the samples: their common parts, and run-time variables for the rest."""

    def __init__(self, samples: list[Frozen], what: str, is_circular: bool = False) -> None:
        bound = [sample for sample in samples if sample.value is not UNBOUND] or samples
        first = bound[0]
        self.first, self.value = first, first.value
        self.parts: list[Phi] | None = None
        self.variable: Any = None
        is_always_set = len(bound) == len(samples) or first.is_constant
        if is_always_set and all(first.is_same(sample) for sample in bound):
            return
        if first.parts is not None and all(sample.shape() == first.shape() for sample in bound):
            columns = zip(*(sample.parts or [] for sample in bound))
            unbound = [sample for sample in samples if sample.value is UNBOUND]
            self.parts = [Phi([*column, *unbound], what, is_circular) for column in columns]
            self.value = self.assemble([part.value for part in self.parts])
            return
        try:
            for sample in bound:
                if isinstance(sample.data, Misuse):
                    raise sample.data
            self.value = self.variable = born(op("variable", [sample.data for sample in bound], is_circular))
            # The first reply, since the script may later move the value to wider storage.
            self.storage = Encoded(encode(self.variable))
            self.variable._like = next((like for like in map(likeness, bound) if like is not None), None)
        except Misuse as error:
            where = f"depends on the run-time block at line {script_place()[1]}"
            self.value = Unknown(f"{what} {where}, but {problem_of(error)}")

    def assemble(self, values: list[Any]) -> Any:
        whole = self.first.value
        if isinstance(whole, Snapshot):
            return Snapshot(whole.keys, values)
        return whole._make(values) if hasattr(whole, "_make") else tuple(values)

    def feed(self, edge: Encoded, sample: Frozen) -> bool:
        """Makes the value that of the sample, on that edge. Gives False if it cannot stand for it."""
        if isinstance(self.value, Unknown):
            return True
        is_unbound = sample.value is UNBOUND
        if self.variable is not None:
            if isinstance(sample.data, Misuse) and not is_unbound:
                return False
            try:
                return op("feed", self.storage, edge, *([] if is_unbound else [sample.data]))
            except Misuse:
                return False
        if self.parts is None:
            return is_unbound or self.first.is_alike(sample)
        if is_unbound:
            return all([part.feed(edge, sample) for part in self.parts])
        return sample.shape() == self.first.shape() and all(
            [part.feed(edge, value) for part, value in zip(self.parts, sample.parts or [])]
        )

    def current(self, copies: Callable[[Handle], bool]) -> Any:
        """The value, with copies of the variables that `copies` picks, which a later feed will not change."""
        if self.parts is not None:
            return self.assemble([part.current(copies) for part in self.parts])
        if self.variable is None or not copies(self.variable):
            return self.value
        copy = born(op("copy", self.variable))
        if isinstance(copy, Handle):
            copy._like = self.variable._like
        return copy


def likeness(sample: Frozen) -> Any:
    if isinstance(sample.value, Handle):
        return sample.value._like
    return sample.value if isinstance(sample.value, dict) else None


def is_mutable(value: Any) -> bool:
    return isinstance(value, CONTAINERS) or kind_of(value) not in (None, *SCALAR_KINDS, *TEXT_KINDS, "BigInt")


def is_borrowed(
    phi: Phi, location: Location | None, states: list[dict[Any, Any]], mark: Mark, entry: dict[Any, Any]
) -> bool:
    """A collection that a path took from elsewhere is copied by the merge, so a change to it would be lost."""
    if phi.variable is None or isinstance(location, (Contents, Storage)):
        return False
    key = location.key if location else None
    for state in states:
        value = state.get(key, UNBOUND)
        if not is_mutable(value):
            continue
        is_young = (
            isinstance(value, Handle)
            and value._request >= mark.request
            or births.get(id(value), (None, -1))[1] > mark.time
        )
        has_moved = any(
            old is value and (other == key or state.get(other) is not value) for other, old in entry.items()
        )
        if isinstance(value, Handle) and (value._origin or value._fixed) or not (is_young or has_moved):
            return True
    return False


class Edge:
    """A path that leads to the end of a mark, with the script's state there."""

    def __init__(self, mark: Mark, result: Any = None) -> None:
        self.request = session.requests
        self.token, self.result = op("edge"), result
        self.state = {location.key: (location, location.get()) for location in mark.changes()}


def merge(mark: Mark) -> Any:
    """Goes on after the mark, which has ended and been undone. Gives the paths' result."""
    if len(mark.edges) == 1:
        for location, value in mark.edges[0].state.values():
            put(location, value)
        return mark.edges[0].result
    changed = {key: entry[0] for edge in mark.edges for key, entry in edge.state.items()}
    entry = {key: location.get() for key, location in changed.items()}
    live = [
        location
        for location in changed.values()
        if not (isinstance(location, (Local, Global)) and mark.is_older_than(location))
    ]
    columns, states = [], []
    for edge in mark.edges:
        for location, value in edge.state.values():
            location.set(value)
        columns.append([*map(freeze, live), Frozen(edge.result)])
        states.append({None: edge.result, **{location.key: location.get() for location in live}})
        for location, _ in edge.state.values():
            location.set(entry[location.key])
    result = None
    for target, samples in zip([*live, None], zip(*columns)):
        phi = Phi(list(samples), target.describe() if target else "this value")
        if phi.variable is not None or phi.parts:
            for edge, sample in zip(mark.edges, samples):
                phi.feed(edge.token, sample)
            if is_borrowed(phi, target, states, mark, entry):
                phi.variable._fixed = SHARED
        if target:
            own(target, phi.variable)
            put(target, phi.value)
        else:
            result = phi.value
    return result
