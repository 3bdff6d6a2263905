"""Notes what the script changes of its own state, so that a path through it can be undone or compared."""

from __future__ import annotations

import itertools
from typing import Any, Callable

from .session import session
from .values import ArrayValue, Encoded, Handle, Lifted, lifted, op

UNBOUND: Any = type("Unbound", (), {})()


class Location:
    """Somewhere that the script keeps a value."""

    def __init__(self, owner: Any, name: str = "") -> None:
        self.owner, self.name = owner, name
        self.key = (id(owner), name)

    def describe(self) -> str:
        return f"`{self.name}`" if self.name else "this value"

    def get(self) -> Any:
        return getattr(self.owner, self.name, UNBOUND)

    def set(self, value: Any) -> None:
        if value is not UNBOUND:
            setattr(self.owner, self.name, value)
        elif self.get() is not UNBOUND:
            delattr(self.owner, self.name)


class Global(Location):
    def get(self) -> Any:
        return self.owner.get(self.name, UNBOUND)

    def set(self, value: Any) -> None:
        self.owner[self.name] = value
        if value is UNBOUND:
            del self.owner[self.name]


class Local(Location):
    def get(self) -> Any:
        try:
            return self.owner.cell_contents
        except ValueError:
            return UNBOUND

    def set(self, value: Any) -> None:
        self.owner.cell_contents = value
        if value is UNBOUND:
            del self.owner.cell_contents


class Snapshot:
    """A container's contents at one time. A list has no keys, and a set no values."""

    def __init__(self, keys: list[Any] | None, values: list[Any]) -> None:
        self.keys, self.values = keys, values


class Contents(Location):
    def describe(self) -> str:
        return f"this {type(self.owner).__name__}"

    def get(self) -> Any:
        container, moved = self.owner, lifted(self.owner)
        if moved is not None:
            return moved
        if isinstance(container, dict):
            return Snapshot(list(container), list(container.values()))
        return (
            Snapshot(list(container), []) if isinstance(container, set) else Snapshot(None, list(container))
        )

    def set(self, value: Any) -> None:
        container = self.owner
        if isinstance(value, Handle):
            value._like = container
        if not isinstance(value, Snapshot):
            value = (
                Snapshot([Lifted(value)], [None])
                if isinstance(container, (dict, set))
                else Snapshot(None, [Lifted(value)])
            )
        container.clear()
        if isinstance(container, dict):
            for key, item in zip(value.keys, value.values):
                container[key] = item
        elif isinstance(container, set):
            container.update(value.keys)
        else:
            container.extend(value.values)


class Storage(Location):
    """What the engine holds for a collection, which is replaced when it needs a wider type."""

    def get(self) -> Any:
        return ArrayValue(self.owner._program, self.owner._reply)

    def set(self, value: Any) -> None:
        if isinstance(value, Handle):
            self.owner._reply, self.owner._doubt = value._reply, None
        else:
            self.owner._doubt = value._problem


def variables_in(reader: Callable[[], Any]) -> list[Location]:
    """The variables that a function such as `lambda: (a, b)` reads."""
    code = reader.__code__
    cells = zip(reader.__closure__ or (), code.co_freevars)
    return [*(Local(*cell) for cell in cells), *(Global(reader.__globals__, name) for name in code.co_names)]


class Mark:
    """A stretch of the script that is being run, with the earlier value of all that it has changed."""

    # Whether the built program decides if, or how often, it runs.
    is_runtime = False
    # Until a path leads to its end it has no use for changes, and noting a container costs its length.
    waits_for_edge = False

    def __init__(self, role: str = "") -> None:
        self.role = role
        self.request, self.time = session.requests, next(clock)
        self.old: dict[Any, tuple[Location, Any]] = {}
        # The paths that lead to its end.
        self.edges: list[Any] = []

    def __enter__(self) -> Any:
        marks.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        marks.pop() if marks[-1] is self else marks.remove(self)
        if not marks:
            births.clear()
            return
        for key, entry in self.old.items():
            marks[-1].old.setdefault(key, entry)

    def bookmark(self) -> Encoded:
        return Encoded({"since": self.request})

    def changes(self) -> list[Location]:
        """What has been changed since the mark."""
        inner = marks[marks.index(self) :]
        return list({key: entry[0] for mark in inner for key, entry in mark.old.items()}.values())

    def is_older_than(self, location: Location) -> bool:
        birth = births.get(location.key) or births.get(id(location.owner))
        return bool(birth and birth[1] > self.time)

    def undo(self) -> None:
        for location, value in self.old.values():
            location.set(value)
        for key in [key for key, (_, request) in copied.items() if request > self.request]:
            del copied[key]

    def roll_back(self) -> None:
        """Forgets all that the script has done since the mark, in the built program too."""
        self.undo()
        for mark in marks:
            mark.edges[:] = [edge for edge in mark.edges if edge.request < self.request]
        op("rollback", self.bookmark())


clock = itertools.count()
marks: list[Mark] = []
# When each variable and object came to be. The entry keeps it alive, so that its `id` is not used again.
births: dict[Any, tuple[Any, int]] = {}
# The collections that have been copied into run-time ones, each with the number of that request.
copied: dict[int, tuple[Any, int]] = {}


def is_in_runtime_block() -> bool:
    return any(mark.is_runtime for mark in marks)


def touch(location: Location) -> None:
    """Call it before the location changes."""
    for mark in reversed(marks if session.program else ()):
        if mark.edges or not mark.waits_for_edge:
            if location.key not in mark.old:
                mark.old[location.key] = location, location.get()
            return


def put(location: Location, value: Any) -> None:
    touch(location)
    location.set(value)


def own(location: Location | None, value: Any) -> Any:
    """Notes that nothing but this variable has the value."""
    if isinstance(value, Handle) and isinstance(location, (Local, Global)):
        value._owner = location.key
    return value


def born(value: Any) -> Any:
    if is_in_runtime_block():
        births[id(value)] = value, next(clock)
    return value


def note_assignment(reader: Callable[[], Any]) -> None:
    if marks and session.program:
        for variable in variables_in(reader):
            touch(variable)


def note_new_variables(reader: Callable[[], Any]) -> None:
    """Their values from before now, and after the enclosing block, are never read."""
    if session.program and is_in_runtime_block():
        for variable in variables_in(reader):
            births[variable.key] = variable, next(clock)
