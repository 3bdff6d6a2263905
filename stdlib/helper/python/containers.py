"""Elements and attributes. A container stays the script's own until the built program must index or resize it."""

from __future__ import annotations

import collections
import functools
from typing import Any

from .control import branch
from .errors import misuse
from .journal import Contents, Location, Storage, born, copied, put, touch
from .merging import is_mutable
from .session import session
from .values import (
    CONTAINERS,
    ArrayValue,
    Encoded,
    Handle,
    Runtime,
    encode,
    holds_runtime,
    kind_of,
    known,
    op,
    resolve,
    storage_of,
)

STORED = (
    "this collection was copied into another, which would not see this change. Fill it before you add it, or "
    "say that a copy is meant: `rows.append(row.copy())`"
)


def note_stored(value: Any) -> None:
    for part in map(resolve, value if isinstance(value, tuple) else [value]):
        is_own = isinstance(part, Handle) and (part._origin or part._is_declared)
        if is_mutable(part) and not is_own:
            copied.setdefault(id(part), (part, session.requests))


def check_changeable(container: Any) -> None:
    if isinstance(container, Handle) and container._fixed:
        raise misuse(container._fixed)
    if id(container) in copied:
        raise misuse(STORED)


def change(container: Any) -> Any:
    """Call it before a container of the script changes."""
    check_changeable(container)
    touch(Contents(container))
    return container


def lift(container: Any) -> Any:
    """Moves a container's contents into the built program."""
    value = known(container)
    if not isinstance(value, CONTAINERS):
        return value
    if isinstance(value, collections.deque) and value.maxlen is not None:
        raise misuse("a run-time deque has no `maxlen`. Call `popleft` when it is too long")
    handle = born(op("copy", value))
    for part in value.values() if isinstance(value, dict) else value:
        note_stored(part)
    put(Contents(value), handle)
    return handle


def writable(container: Any, sample: Any = None) -> Any:
    """The run-time collection, in storage that can take the elements of the sample."""
    check_changeable(resolve(container))
    handle = lift(container)
    if (
        not isinstance(handle, Handle)
        or kind_of(handle) in ("char", "mixed")
        or handle._reply["role"] == "element"
        and kind_of(handle) == "string"
    ):
        raise misuse("a string or a tuple cannot be changed in place. Make a list of it first: `list(text)`")
    wider = None if sample is None else op("widened", handle, sample, handle._is_declared)
    if wider is None:
        return handle
    if not handle._origin:
        put(Storage(handle), wider)
        return handle
    parent, operation, key, _ = handle._origin
    if not operation:
        raise misuse("these rows hold another type so far. Change them by position: `rows[i].append(x)`")
    writable(parent, [sample] if operation == "get" else entry_sample(key, sample))
    return handle


def entry_sample(key: Any, value: Any) -> Encoded:
    return Encoded({"map": [encode((key, value))]})


def row_of(container: Handle, operation: str, key: Any) -> Any:
    element = op(operation, container, key)
    if isinstance(element, ArrayValue) and is_mutable(element):
        element._origin = container, operation, key, storage_of(container)
        element._fixed = container._fixed
    return element


def is_runtime_key(key: Any) -> bool:
    return holds_runtime((key.start, key.stop, key.step) if isinstance(key, slice) else key)


def get_item(container: Any, key: Any) -> Any:
    if isinstance(container, Attributes):
        return getattr(container.owner, key)
    value = known(container)
    if not isinstance(value, Handle):
        if not is_runtime_key(key) or not isinstance(value, (str, tuple, range, *CONTAINERS)):
            if isinstance(value, collections.defaultdict) and key not in value:
                born(change(value)[key])
            return born(value[key]) if isinstance(key, slice) else value[key]
        if isinstance(value, dict) and value and all(map(callable, value.values())):
            return functools.partial(session.prelude.hook, "call_chosen", list(value.items()), key)
        has_rows = isinstance(value, CONTAINERS) and any(
            map(is_mutable, value.values() if isinstance(value, dict) else value)
        )
        value = lift(value) if has_rows or isinstance(value, collections.defaultdict) else value
        value = list(value) if isinstance(value, tuple) else value
    if isinstance(key, slice):
        return born(op("slice", value, key.start, key.stop, 1 if key.step is None else key.step))
    like = value._like if isinstance(value, Handle) else value
    if not isinstance(value, dict) and kind_of(value) != "map":
        return row_of(value, "get", key) if isinstance(value, Handle) else op("get", value, key)
    if isinstance(like, collections.Counter):
        return op("lookup", value, key, 0)
    if isinstance(like, collections.defaultdict) and like.default_factory:
        first = like.default_factory()
        writable(value, entry_sample(key, first))
        branch(op("contains", value, key), lambda: None, lambda: op("put", value, key, first))
    return row_of(value, "lookup", key) if isinstance(value, Handle) else op("lookup", value, key)


def set_item(container: Any, key: Any, item: Any) -> None:
    if isinstance(container, Attributes):
        if not isinstance(getattr(type(container.owner), key, None), property):
            touch(Location(container.owner, key))
        return setattr(container.owner, key, item)
    value = known(container)
    is_host = not (
        isinstance(value, Handle)
        or is_runtime_key(key)
        or isinstance(key, slice)
        and isinstance(resolve(item), Runtime)
    )
    if is_host or not isinstance(value, (Handle, *CONTAINERS)):
        (change(value) if isinstance(value, CONTAINERS) else value)[key] = item
    elif isinstance(key, slice):
        session.prelude.hook("assign_slice", value, key, item)
    elif isinstance(value, dict) or kind_of(value) == "map":
        op("put", writable(value, entry_sample(key, item)), key, item)
        note_stored(item)
    else:
        op("store", writable(value, [item]), key, item)
        note_stored(item)
    return None


def delete_item(container: Any, key: Any) -> None:
    value = known(container)
    if isinstance(value, Attributes):
        touch(Location(value.owner, key))
        delattr(value.owner, key)
    elif not isinstance(value, Handle) and not is_runtime_key(key):
        del (change(value) if isinstance(value, CONTAINERS) else value)[key]
    elif isinstance(key, slice):
        session.prelude.hook("assign_slice", value, key, [])
    else:
        writable(value).pop(key)


class Attributes:
    """An object's attributes, as if they were the entries of a dictionary."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner


class Items:
    """`Items(a)[i]` stands for `a[i]`, wherever that can be written."""

    def __init__(self, container: Any) -> None:
        self.container = container

    def __getitem__(self, key: Any) -> Any:
        return get_item(self.container, key)

    def __setitem__(self, key: Any, item: Any) -> None:
        set_item(self.container, key, item)

    def __delitem__(self, key: Any) -> None:
        delete_item(self.container, key)


class Keys:
    """`keys[a:b]` is the key alone."""

    def __getitem__(self, key: Any) -> Any:
        return key


def unpack(value: Any, shape: list[Any]) -> Any:
    """For `a, (b, c), *d = value`, whose shape is `[None, [None, None], "*"]`."""
    value = known(value)
    if isinstance(value, Handle):
        if kind_of(value) in ("set", "map"):
            value = op("listed", value)
        star = shape.index("*") if "*" in shape else len(shape)
        after = len(shape) - star - 1
        is_wrong = op("lt" if after >= 0 else "ne", op("len", value), len(shape) - (after >= 0))
        branch(is_wrong, lambda: op("fault", "index"))
        rest = [op("listed", get_item(value, slice(star, -after or None)))] if after >= 0 else []
        parts = [
            *(get_item(value, i) for i in range(star)),
            *rest,
            *(get_item(value, i) for i in range(-after, 0)),
        ]
    elif "*" in shape:
        given, star = list(value), shape.index("*")
        end = len(given) - (len(shape) - star - 1)
        parts = given if end < star else [*given[:star], born(given[star:end]), *given[end:]]
    else:
        parts = list(value)
    if len(parts) != len(shape):
        raise ValueError(f"cannot unpack {len(parts)} values into {len(shape)} names")
    return [unpack(part, inner) if isinstance(inner, list) else part for part, inner in zip(parts, shape)]
