"""Python's functions and methods, for run-time values. Each is converted as a script is, when first used.

A name is the module or type, and then the function: `math_gcd`, `str_split`. `any_` is for every run-time value.
"""

from __future__ import annotations

import collections
from typing import Any

from .calls import Spread, family_of
from .containers import entry_sample, note_stored, writable
from .control import truth
from .hooks import before_input
from .intrinsics import (
    Cursor,
    braces_for,
    fault,
    host_deque,
    host_next,
    host_parse,
    is_row_holder,
    like,
    numbered,
    parse_spec,
    refuse_now,
    sample_set,
)
from .journal import born, is_in_runtime_block
from .loops import Stream, counting
from .operators import NO_FRACTIONS, Fraction, binary, compare
from .session import session
from .values import Handle, Runtime, holds_runtime, kind_of, known, op, resolve


def any_set(self: Any, value: Any) -> None:
    op("set", self, value)


def any_div(self: Any, other: Any) -> Any:
    return op("div", self, other)


def any_rem(self: Any, other: Any) -> Any:
    return op("rem", self, other)


def any_as_int(self: Any) -> Any:
    return op("asInt", self)


def any_as_char(self: Any) -> Any:
    return op("asChar", self)


def any_len(self: Any) -> Any:
    return op("len", self)


def any_push(self: Any, item: Any) -> None:
    op("push", writable(self, [item]) if kind_of(self) != "string" else self, item)


def any_append(self: Any, item: Any) -> None:
    if kind_of(self) == "string" and not self._is_declared:
        refuse_now("a string has no `append`. Write `text += c`")
    op("push", writable(self, [item]), item)
    note_stored(item)


def any_pop(self: Any, index: Any = None) -> Any:
    self = known(self) if kind_of(self) == "string" else writable(self)
    return op("pop", self) if index is None else op("removeAt", self, index)


def any_clear(self: Any) -> None:
    op("clear", self if kind_of(self) == "string" else writable(self))


def any_copy_from(self: Any, source: Any) -> None:
    op("copyFrom", self, source)


def any_copy(self: Any) -> Any:
    made = born(op("copy", self))
    like(made, self)
    return made


def call_std(program: Any, name: str, *args: Any) -> Any:
    if name in "sort reverse dedup swap fill append insert remove truncate clear".split() and args:
        if isinstance(args[0], list):
            writable(args[0])
    return program._call("std", name, *args)


def call_chosen(functions: Any, wanted: Any, *args: Any) -> Any:
    for key, function in functions:
        if key == wanted:
            return function(*args)
    return fault("index")


def builtins_input(prompt: Any = "") -> Any:
    before_input()
    builtins_print(prompt, end="")
    return op("readLine")


def read_int_line() -> Any:
    before_input()
    return op("readIntLine")


def read_int_words() -> Any:
    before_input()
    return born(op("std", "read_ints"))


def stdin_read() -> Any:
    return op("std", "read_all")


def stdin_readline() -> Any:
    line = ""
    while op("peekChar") != 0:
        c = op("readChar")
        line += c
        if c == "\n":
            break
    return line


def stdin_readlines() -> Any:
    lines = []
    while op("peekChar") != 0:
        lines.append(stdin_readline())
    return lines


def stdout_write(text: Any) -> None:
    show(text)


def builtins_print(*values: Any, sep: Any = " ", end: Any = "\n", **_: Any) -> None:
    has_begun = False
    for value in values:
        for part in value.items if isinstance(value, Spread) else [value]:
            if has_begun:
                show(sep)
            show(part)
            has_begun = True
    show(end)


def show(value: Any) -> None:
    op("show", value if holds_runtime(value) else str(value))


def builtins_len(items: Any) -> Any:
    if kind_of(items) == "int":
        refuse_now("a number has no length. Write `len(str(n))` to count its digits")
    return op("len", items)


def builtins_range(first: Any, bound: Any = None, step: Any = 1) -> Any:
    return counting(0, first, step) if bound is None else counting(first, bound, step)


def builtins_enumerate(items: Any, start: Any = 0) -> Any:
    return numbered(items, start)


def builtins_zip(*columns: Any) -> Any:
    if len(columns) == 1 and isinstance(columns[0], Spread):
        rows = columns[0].items
        return ([row[i] for row in rows] for i in range(min((len(row) for row in rows), default=0)))
    lists = [indexable(column) for column in columns]
    return Stream(
        range(min([len(column) for column in lists])),
        lambda i, keep: keep(tuple([column[i] for column in lists])),
    )


def builtins_reversed(items: Any) -> Any:
    items = indexable(items)
    return Stream(range(len(items) - 1, -1, -1), lambda i, keep: keep(items[i]))


def indexable(items: Any) -> Any:
    items = known(items)
    return items if kind_of(items) in ("string", "list") or isinstance(items, (str, list)) else list(items)


def builtins_map(change: Any, *columns: Any) -> Any:
    if len(columns) == 1:
        return (change(item) for item in columns[0])
    return (change(*items) for items in zip(*columns))


def builtins_filter(holds: Any, items: Any) -> Any:
    return (item for item in items if (item if holds is None else holds(item)))


def builtins_list(items: Any) -> Any:
    items = known(items)
    return born(op("listed", items)) if isinstance(items, Handle) else list(items)


def builtins_tuple(items: Any) -> Any:
    items = known(items)
    return op("listed", items) if isinstance(items, Handle) else tuple(items)


def collections_deque(items: Any = (), maxlen: Any = None) -> Any:
    if not holds_runtime(maxlen) and not isinstance(resolve(items), Runtime):
        return host_deque(items, maxlen)
    if maxlen is not None:
        refuse_now("a run-time deque has no `maxlen`. Call `popleft` when it is too long")
    return builtins_list(items)


def builtins_set(items: Any) -> Any:
    made: Any = set()
    set_update(made, items)
    return made


def builtins_frozenset(items: Any) -> Any:
    return builtins_set(items)


def builtins_dict(pairs: Any = (), **named: Any) -> Any:
    made: Any = {}
    dict_update(made, pairs)
    dict_update(made, named)
    return made


def collections_counter(items: Any) -> Any:
    counts: Any = collections.Counter()
    dict_update(counts, items)
    return counts


def builtins_sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def math_prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def builtins_any(items: Any) -> Any:
    for item in items:
        if item:
            return True
    return False


def builtins_all(items: Any) -> Any:
    return not builtins_any(not item for item in items)


def builtins_iter(items: Any) -> Any:
    return born(Cursor(indexable(items)))


def builtins_next(items: Any, *default: Any) -> Any:
    if isinstance(items, Cursor):
        if default and items.index >= len(items.items):
            return default[0]
        items.index += 1
        return items.items[items.index - 1]
    if not isinstance(items, Stream) or holds_runtime(items.source) or is_in_runtime_block():
        refuse_now("`next` needs an iterator over a list here. Write `items = iter(list(...))` first")
    return host_next(items, *default)


def first_of(items: Any, *default: Any) -> Any:
    before = session.requests
    for item in items:
        return item
    return default[0] if default else fault("empty") if session.requests > before else host_next(iter(()))


def best_of(name: str, given: Any, key: Any, options: Any) -> Any:
    items = given[0] if len(given) == 1 else given
    best_rank: Any
    has_any = False
    for item in items:
        rank = item if key is None else key(item)
        if not has_any or compare(name, rank, best_rank):  # noqa: F821
            best, best_rank = item, rank
        has_any = True
    if has_any:
        return best
    return options["default"] if options else fault("empty")


def builtins_min(*given: Any, key: Any = None, **options: Any) -> Any:
    return best_of("lt", given, key, options)


def builtins_max(*given: Any, key: Any = None, **options: Any) -> Any:
    return best_of("gt", given, key, options)


def builtins_sorted(items: Any, key: Any = None, reverse: Any = False) -> Any:
    made = list(items)
    if key is not None:
        ranks = [(key(item), -index if reverse else index) for index, item in enumerate(made)]
        return [made[abs(index)] for _, index in sorted(ranks, reverse=reverse)]
    if not holds_runtime(made) and not holds_runtime(reverse):
        return sorted(made, reverse=reverse)
    op("std", "sort", writable(made))
    if reverse:
        op("std", "reverse", made)
    return made


def builtins_abs(n: Any) -> Any:
    return -n if n < 0 else n


def builtins_bool(value: Any) -> Any:
    return truth(value)


def builtins_divmod(a: Any, b: Any) -> Any:
    return a // b, a % b


def builtins_pow(base: Any, exponent: Any, modulus: Any = None) -> Any:
    return base**exponent if modulus is None else op("std", "pow_mod", base, exponent, modulus)


def builtins_ord(c: Any) -> Any:
    if kind_of(known(c)) == "string" and len(c) != 1:
        fault("char")
    return op("asInt", c[0] if kind_of(known(c)) == "string" else c)


def builtins_chr(code: Any) -> Any:
    return op("asChar", code)


def builtins_int(value: Any, base: Any = None) -> Any:
    if isinstance(value, Fraction):
        return op("div", value.first, value.second) if value.kind == "quotient" else math_floor(value)
    value = known(value)
    if kind_of(value) in ("int", "bool"):
        return op("asInt", value)
    if kind_of(value) == "char" and base is None:
        if not "0" <= value <= "9":
            fault("no number")
        return op("asInt", value) - 48
    if kind_of(value) == "BigInt":
        return value
    return op("parseInt", value) if base is None else op("std", "parse_int", value.strip(), base)


def builtins_float(value: Any) -> Any:
    if isinstance(value, Fraction) or kind_of(value) == "int":
        return value if isinstance(value, Fraction) else Fraction("quotient", value, 1)
    refuse_now("the built program has no fractions. Write `int(text)`, and divide with `//`")


def builtins_round(value: Any, digits: Any = None) -> Any:
    if kind_of(value) == "int" and digits is None:
        return value
    if digits is not None or not isinstance(value, Fraction):
        refuse_now(NO_FRACTIONS)
    if value.kind == "root":
        root = op("std", "sqrt", value.first)
        return root + (value.first - root * root > root) + value.second
    low, rest = divmod(value.first, value.second)
    twice, whole = abs(2 * rest), abs(value.second)
    return low + (twice > whole or twice == whole and low % 2 == 1)


def math_floor(value: Any) -> Any:
    if not isinstance(value, Fraction):
        return value
    return (
        value.first // value.second
        if value.kind == "quotient"
        else op("std", "sqrt", value.first) + value.second
    )


def math_ceil(value: Any) -> Any:
    if not isinstance(value, Fraction):
        return value
    if value.kind == "quotient":
        return -(-value.first // value.second)
    root = op("std", "sqrt", value.first)
    return root + (root * root < value.first) + value.second


def math_trunc(value: Any) -> Any:
    return builtins_int(value)


def math_sqrt(n: Any) -> Any:
    return Fraction("root", n, 0)


def math_isqrt(n: Any) -> Any:
    return op("std", "sqrt", n)


def math_gcd(first: Any, *others: Any) -> Any:
    for other in others:
        first = op("std", "gcd", first, other)
    return first


def math_lcm(first: Any, *others: Any) -> Any:
    for other in others:
        first = op("std", "lcm", first, other)
    return first


def math_factorial(n: Any) -> Any:
    return math_prod(range(2, n + 1))


def math_comb(n: Any, k: Any) -> Any:
    ways = 1
    for i in range(k):
        ways = ways * (n - i) // (i + 1)
    return ways


def combine_fractions(name: str, left: Any, right: Any) -> Any:
    if (
        isinstance(left, Fraction)
        and not isinstance(right, Fraction)
        and left.kind == "root"
        and name in ("add", "sub")
    ):
        return Fraction("root", left.first, binary(name, left.second, right))
    (a, b), (c, d) = as_quotient(left), as_quotient(right)
    if name in ("add", "sub"):
        return Fraction("quotient", binary(name, a * d, c * b), b * d)
    if name not in ("mul", "truediv"):
        refuse_now(NO_FRACTIONS)
    return Fraction("quotient", a * c, b * d) if name == "mul" else Fraction("quotient", a * d, b * c)


def as_quotient(value: Any) -> Any:
    if not isinstance(value, Fraction):
        return value.as_integer_ratio() if isinstance(value, float) else (value, 1)
    if value.kind == "root":
        refuse_now(
            "the built program has no square roots but whole ones. Write `math.isqrt(n)`, or `i * i <= n`"
        )
    return value.first, value.second


def compare_fractions(name: str, left: Any, right: Any) -> Any:
    if isinstance(right, Fraction) and right.kind == "root" and not isinstance(left, Fraction):
        left = left - right.second
        return compare(name, left * abs(left), right.first)
    (a, b), (c, d) = as_quotient(left), as_quotient(right)
    difference = a * d - c * b
    return compare(name, difference if (b < 0) == (d < 0) else -difference, 0)


def divide_big(a: Any, b: Any) -> Any:
    quotient, rest = op("div", a, b), op("rem", a, b)
    return (quotient - 1, rest + b) if rest != 0 and (rest < 0) != (b < 0) else (quotient, rest)


def int_bit_length(n: Any) -> Any:
    return 0 if n == 0 else len(op("std", "digits", n, 2))


def int_bit_count(n: Any) -> Any:
    return op("std", "count_ones", abs(n))


def builtins_str(value: Any) -> Any:
    return value if kind_of(value) == "char" else op("text", value)


def in_base(n: Any, base: int, prefix: str) -> Any:
    return ("-" if n < 0 else "") + prefix + op("std", "to_string", abs(n), base)


def builtins_bin(n: Any) -> Any:
    return in_base(n, 2, "0b")


def builtins_oct(n: Any) -> Any:
    return in_base(n, 8, "0o")


def builtins_hex(n: Any) -> Any:
    return in_base(n, 16, "0x")


def builtins_format(value: Any, spec: Any = "") -> Any:
    if not holds_runtime(spec) and spec == "":
        return value if isinstance(value, Handle) else builtins_str(value)
    fill, align, zero, width, style = parse_spec(spec)
    base = {"b": 2, "o": 8, "x": 16, "X": 16}.get(style)
    text = op("std", "to_string", value, base) if base else op("text", chr(value) if style == "c" else value)
    text = text.upper() if style == "X" else text
    if not width:
        return text
    if zero and not align:
        return text.zfill(int(width))
    side = align or (">" if kind_of(value) == "int" else "<")
    return (str_rjust if side == ">" else str_ljust)(text, int(width), fill or zero or " ")


def str_format(template: Any, *args: Any, **named: Any) -> Any:
    parts, used = [], 0
    for text, field, spec, _ in host_parse(template):
        parts.append(text)
        if field is not None:
            value = args[int(field or used)] if not field or field.isdigit() else named[field]
            parts.append(format(value, spec))
            used += 1
    return op("text", *parts)


def percent_format(template: str, values: Any) -> Any:
    return str_format(braces_for(template), *(values if isinstance(values, tuple) else [values]))


def str_join(separator: Any, items: Any) -> Any:
    items = known(items)
    if kind_of(items) in ("set", "map"):
        items = list(items)
    if isinstance(items, Handle) and items._reply["isEmpty"]:
        return ""
    if (
        isinstance(items, Handle)
        and items._reply.get("of") == "char"
        and not holds_runtime(separator)
        and separator == ""
    ):
        return op("string", items)
    return op("joined", items if isinstance(items, Handle) else list(items), separator)


def str_split(text: Any, separator: Any = None, maxsplit: Any = -1) -> Any:
    if holds_runtime(maxsplit) or maxsplit >= 0:
        if separator is None:
            refuse_now('`maxsplit` needs a separator here, as in `text.split(" ", 1)`')
        pieces = str_split(text, separator)
        return pieces if len(pieces) <= maxsplit else pieces[:maxsplit] + [separator.join(pieces[maxsplit:])]
    return born(op("std", "words", text) if separator is None else op("std", "split", text, separator))


def str_splitlines(text: Any) -> Any:
    lines = text.replace("\r\n", "\n").split("\n")
    if lines[-1] == "":
        lines.pop()
    return lines


def str_strip(text: Any, characters: Any = None) -> Any:
    return (
        op("std", "trim", text)
        if characters is None
        else str_rstrip(str_lstrip(text, characters), characters)
    )


def str_lstrip(text: Any, characters: Any = " \t\r\n") -> Any:
    start = 0
    while start < len(text) and text[start] in characters:
        start += 1
    return text[start:]


def str_rstrip(text: Any, characters: Any = " \t\r\n") -> Any:
    end = len(text)
    while end > 0 and text[end - 1] in characters:
        end -= 1
    return text[:end]


def str_upper(text: Any) -> Any:
    return op("std", "to_upper", text)


def str_lower(text: Any) -> Any:
    return op("std", "to_lower", text)


def str_swapcase(text: Any) -> Any:
    if kind_of(text) == "char":
        return text.lower() if text.isupper() else text.upper()
    return "".join(c.swapcase() for c in text)


def str_capitalize(text: Any) -> Any:
    return text[:1].upper() + text[1:].lower()


def str_title(text: Any) -> Any:
    made, is_inside = "", False
    for c in text:
        made += c.lower() if is_inside else c.upper()
        is_inside = c.isalpha()
    return made


def is_all(text: Any, name: str) -> Any:
    if kind_of(text) == "char":
        return op("std", name, text)
    return len(text) > 0 and all(op("std", name, c) for c in text)


def str_isdigit(text: Any) -> Any:
    return is_all(text, "is_digit")


def str_isnumeric(text: Any) -> Any:
    return is_all(text, "is_digit")


def str_isdecimal(text: Any) -> Any:
    return is_all(text, "is_digit")


def str_isalpha(text: Any) -> Any:
    return is_all(text, "is_alpha")


def str_isalnum(text: Any) -> Any:
    return is_all(text, "is_alnum")


def str_isspace(text: Any) -> Any:
    return is_all(text, "is_space")


def str_isupper(text: Any) -> Any:
    return op("std", "is_upper", text) if kind_of(text) == "char" else text == text.upper() != text.lower()


def str_islower(text: Any) -> Any:
    return op("std", "is_lower", text) if kind_of(text) == "char" else text == text.lower() != text.upper()


def str_startswith(text: Any, prefix: Any, start: Any = None) -> Any:
    text = text if start is None else text[start:]
    return any(
        op("std", "starts_with", text, each) for each in (prefix if isinstance(prefix, tuple) else [prefix])
    )


def str_endswith(text: Any, suffix: Any) -> Any:
    return any(
        op("std", "ends_with", text, each) for each in (suffix if isinstance(suffix, tuple) else [suffix])
    )


def str_find(text: Any, part: Any, start: Any = None) -> Any:
    if start is None:
        return op("std", "index_of", text, part)
    return op("std", "index_of", text, part, max(start + len(text), 0) if start < 0 else start)


def str_rfind(text: Any, part: Any) -> Any:
    found = str_find(text[::-1], part[::-1])
    return -1 if found < 0 else len(text) - len(part) - found


def str_index(text: Any, part: Any, start: Any = None) -> Any:
    found = str_find(text, part, start)
    return found if found >= 0 else fault("index")


def str_count(text: Any, part: Any) -> Any:
    if kind_of(part) == "char":
        return op("std", "count", text, part)
    return len(text) + 1 if part == "" else op("std", "count", text, part)


def str_replace(text: Any, old: Any, new: Any, count: Any = None) -> Any:
    return (
        op("std", "replace", text, old, new) if count is None else str_join(new, str_split(text, old, count))
    )


def str_rjust(text: Any, width: Any, fill: Any = " ") -> Any:
    return op("std", "pad_start", text, width, fill)


def str_center(text: Any, width: Any, fill: Any = " ") -> Any:
    spare = max(width - len(text), 0)
    return str_ljust(str_rjust(text, len(text) + spare // 2 + spare % 2 * (width % 2), fill), width, fill)


def str_translate(text: Any, table: Any) -> Any:
    if holds_runtime(table):
        refuse_now("`translate` needs a table of plain text. Write a loop with a dictionary")
    changes = {chr(code): chr(new) if isinstance(new, int) else new or "" for code, new in table.items()}
    return "".join(changes.get(c, c) for c in text)


def itertools_groupby(items: Any, key: Any = None) -> Any:
    items = list(items)
    ranks = items if key is None else [key(item) for item in items]
    starts = [i for i in range(len(items)) if i == 0 or ranks[i] != ranks[i - 1]]
    return ((ranks[start], items[start:end]) for start, end in zip(starts, starts[1:] + [len(items)]))


def str_ljust(text: Any, width: Any, fill: Any = " ") -> Any:
    return op("std", "pad_end", text, width, fill)


def str_zfill(text: Any, width: Any) -> Any:
    return (
        text[0] + str_rjust(text[1:], width - 1, "0")
        if text[:1] in ("-", "+")
        else str_rjust(text, width, "0")
    )


def list_extend(items: Any, more: Any) -> None:
    more = indexable(more)
    more = list(more) if isinstance(more, str) or kind_of(more) == "string" else more
    op("extend", writable(items, more), more)


def list_insert(items: Any, index: Any, item: Any) -> None:
    size = len(items)
    op("insertAt", writable(items, [item]), max(index + size, 0) if index < 0 else min(index, size), item)


def list_appendleft(items: Any, item: Any) -> None:
    op("insertAt", writable(items, [item]), 0, item)


def list_popleft(items: Any) -> Any:
    return op("removeAt", writable(items), 0)


def list_remove(items: Any, item: Any) -> None:
    op("removeAt", writable(items), list_index(items, item))


def list_index(items: Any, item: Any) -> Any:
    found = op("find", indexable(items), item)
    return found if found >= 0 else fault("index")


def list_count(items: Any, item: Any) -> Any:
    return sum(other == item for other in items)


def list_reverse(items: Any) -> None:
    op("std", "reverse", writable(items))


def list_sort(items: Any, key: Any = None, reverse: Any = False) -> None:
    if key is None and reverse is False:
        op("std", "sort", writable(items))
    else:
        items[:] = builtins_sorted(items, key, reverse)


def assign_slice(items: Any, part: slice, more: Any) -> None:
    if part.step is not None:
        for index, item in zip(list(range(len(items)))[part], more):
            items[index] = item
        return
    start = 0 if part.start is None else len(items[: part.start])
    after = [] if part.stop is None else items[max(start, len(items[: part.stop])) :]
    whole = items[:start] + list(more) + after
    op("copyFrom", writable(items, whole), whole)


def update_collection(name: str, items: Any, other: Any) -> None:
    if name == "add" and family_of(resolve(items)) == "list":
        items.extend(other)
    else:
        whole = binary(name, items, other)
        op("copyFrom", writable(items, whole), whole)


def heapq_heappush(heap: Any, item: Any) -> None:
    any_append(heap, item)
    here = len(heap) - 1
    while here > 0 and heap[here] < heap[(here - 1) // 2]:
        op("std", "swap", heap, here, (here - 1) // 2)
        here = (here - 1) // 2


def heapq_heappop(heap: Any) -> Any:
    op("std", "swap", writable(heap), 0, len(heap) - 1)
    least, here = heap.pop(), 0
    while 2 * here + 1 < len(heap):
        child = 2 * here + 1
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if not heap[child] < heap[here]:
            break
        op("std", "swap", heap, here, child)
        here = child
    return least


def heapq_heapify(heap: Any) -> None:
    heap.sort()


def bisect_bisect_left(items: Any, item: Any) -> Any:
    return sum(other < item for other in items)


def bisect_bisect_right(items: Any, item: Any) -> Any:
    return sum(other <= item for other in items)


def copy_deepcopy(value: Any) -> Any:
    return any_copy(value)


def copy_copy(value: Any) -> Any:
    return any_copy(value)


def functools_reduce(combine: Any, items: Any, *first: Any) -> Any:
    items = list(first) + list(items)
    result = items[0]
    for item in items[1:]:
        result = combine(result, item)
    return result


def set_add(keys: Any, key: Any) -> None:
    op("put", writable(keys, sample_set(key)), key)


def set_discard(keys: Any, key: Any) -> None:
    op("delete", writable(keys), key)


def set_remove(keys: Any, key: Any) -> None:
    if not op("delete", writable(keys), key):
        fault("index")


def set_update(keys: Any, more: Any) -> None:
    for key in more:
        keys.add(key)


def set_union(keys: Any, other: Any) -> Any:
    return set(list(keys) + list(other))


def set_intersection(keys: Any, other: Any) -> Any:
    return {key for key in keys if key in other}


def set_difference(keys: Any, other: Any) -> Any:
    return {key for key in keys if key not in other}


def set_symmetric_difference(keys: Any, other: Any) -> Any:
    return set_union(set_difference(keys, other), set_difference(other, keys))


def set_issubset(keys: Any, other: Any) -> Any:
    return all(key in other for key in keys)


def set_issuperset(keys: Any, other: Any) -> Any:
    return set_issubset(other, keys)


def dict_get(entries: Any, key: Any, default: Any = None) -> Any:
    if is_row_holder(entries):
        return entries[key] if key in entries else default
    return op("lookup", entries, key, default)


def dict_setdefault(entries: Any, key: Any, default: Any = None) -> Any:
    writable(entries, entry_sample(key, default))
    if key not in entries:
        entries[key] = default
    return entries[key]


def dict_pop(entries: Any, key: Any, *default: Any) -> Any:
    value = op("lookup", writable(entries), key, *default)
    op("delete", entries, key)
    return value


def dict_keys(entries: Any) -> Any:
    return op("listed", entries, 0)


def dict_values(entries: Any) -> Any:
    return op("listed", entries, 1)


def dict_items(entries: Any) -> Any:
    return op("listed", entries, "pairs")


def dict_update(entries: Any, more: Any) -> None:
    is_dict = family_of(resolve(more)) == "dict"
    if isinstance(entries, collections.Counter):
        for key, count in more.items() if is_dict else ((key, 1) for key in more):
            entries[key] += count
    else:
        for key, value in more.items() if is_dict else more:
            entries[key] = value


def dict_most_common(entries: Any, count: Any = None) -> Any:
    return sorted(entries.items(), key=lambda entry: -entry[1])[:count]
