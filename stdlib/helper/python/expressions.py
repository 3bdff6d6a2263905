"""Rewrites expressions so that each operator goes through the library, which is `_eso` in the script."""

from __future__ import annotations

import ast
from typing import Any

from .scopes import is_call_of, method_name, needs_own_frame, walk_scope

# fmt: off
OPERATORS = {
    "Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv", "Mod": "mod", "Pow": "pow",
    "BitAnd": "and", "BitOr": "or", "BitXor": "xor", "LShift": "lshift", "RShift": "rshift", "MatMult": "matmul",
    "Not": "not", "USub": "neg", "UAdd": "pos", "Invert": "invert",
    "Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge",
    "In": "in", "NotIn": "not in", "Is": "is", "IsNot": "is not",
}
# fmt: on
# They look at the frame that calls them.
FRAME_FUNCTIONS = ("locals", "globals", "vars", "dir", "eval", "exec", "super")
LIBRARY_METHODS = ("len", "push", "as_int", "as_char", "div", "rem", "copy_from")


def operator_name(node: Any) -> str:
    return OPERATORS[type(node).__name__]


def name_node(name: str, context: Any = ast.Load) -> Any:
    return ast.Name(name, context())


def tuple_node(parts: Any) -> Any:
    return ast.Tuple(list(parts), ast.Load())


def on_line(node: Any, origin: Any) -> Any:
    """Errors in the node are then shown at the first line of its origin."""
    node.lineno = node.end_lineno = origin.lineno
    node.col_offset = node.end_col_offset = 0
    return node


def hook(origin: Any, name: str, *args: Any) -> Any:
    nodes: list[Any] = [arg if isinstance(arg, ast.AST) else ast.Constant(arg) for arg in args]
    return on_line(ast.Call(ast.Attribute(name_node("_eso"), name, ast.Load()), nodes, []), origin)


def parameters(*names: str) -> Any:
    template: Any = ast.parse(f"lambda {', '.join(names)}: 0").body[0]
    for node in ast.walk(template.value.args):
        for position in ("lineno", "col_offset", "end_lineno", "end_col_offset"):
            vars(node).pop(position, None)
    return template.value.args


def thunk(body: Any, *names: str) -> Any:
    return ast.Lambda(parameters(*names), body)


def parameter_names(args: ast.arguments) -> list[str]:
    every = [*getattr(args, "posonlyargs", []), *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return [arg.arg for arg in every if arg]


def shape_of(target: Any) -> Any:
    if isinstance(target, (ast.Tuple, ast.List)):
        return ast.List([shape_of(part) for part in target.elts], ast.Load())
    return ast.Constant("*" if isinstance(target, ast.Starred) else None)


def unpacked(target: Any, value: Any) -> Any:
    """The value for a target, which loses its stars: `unpack` gives the rest as one list."""
    if not isinstance(target, (ast.Tuple, ast.List)):
        return value
    shape = shape_of(target)
    for part in ast.walk(target):
        if isinstance(part, (ast.Tuple, ast.List)) and isinstance(part.ctx, ast.Store):
            part.elts = [inner.value if isinstance(inner, ast.Starred) else inner for inner in part.elts]
    return hook(target, "unpack", value, shape)


def is_input_line(node: Any) -> bool:
    if method_name(node) in ("strip", "rstrip") and not node.args:
        return is_input_line(node.func.value)
    return is_call_of(node, "input") and not node.args


def is_input_words(node: Any) -> bool:
    return method_name(node) == "split" and not node.args and is_input_line(node.func.value)


class ExpressionConverter(ast.NodeTransformer):
    # The names that `+=` and its kin are used on, and the calls that stay as they are.
    updated: set[str]
    host_calls: set[Any]
    # It is false for the prelude.
    is_script = True
    # Inside a class: its name, and the first parameter of the method.
    class_name = ""
    self_name = ""

    def mangled(self, name: str) -> str:
        is_private = self.class_name and name.startswith("__") and not name.endswith("__")
        return f"_{self.class_name.lstrip('_')}{name}" if is_private else name

    def operand(self, node: Any) -> Any:
        """An expression whose value is used, and not kept."""
        return node if isinstance(node, ast.Name) else self.visit(node)

    def stored(self, value: Any) -> Any:
        """What goes into a container. A variable that the scope goes on to change by its name is copied."""
        raise NotImplementedError

    def test(self, node: Any) -> Any:
        """An expression of which only the truth counts."""
        if isinstance(node, ast.BoolOp):
            return self.logic(node, self.test)
        return hook(node, "truth", self.operand(node))

    def logic(self, node: ast.BoolOp, convert: Any) -> Any:
        if needs_own_frame(node.values[1:]):
            return self.generic_visit(node)
        *others, result = map(convert, node.values)
        for left in reversed(others):
            result = hook(node, "logic", isinstance(node.op, ast.And), left, thunk(result))
        return result

    def visit_Name(self, node: ast.Name) -> Any:
        return (
            hook(node, "share", node) if node.id in self.updated and isinstance(node.ctx, ast.Load) else node
        )

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        return self.logic(node, self.visit)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if needs_own_frame([node.body, node.orelse]):
            return self.generic_visit(node)
        return hook(
            node, "branch", self.test(node.test), thunk(self.visit(node.body)), thunk(self.visit(node.orelse))
        )

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        # A fraction keeps its operands, and so does a list that is made here.
        convert = self.visit if isinstance(node.op, (ast.Div, ast.Pow)) else self.operand
        return hook(node, "binary", operator_name(node.op), convert(node.left), convert(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        convert = self.test if isinstance(node.op, ast.Not) else self.operand
        return hook(node, "unary", operator_name(node.op), convert(node.operand))

    def visit_Compare(self, node: ast.Compare) -> Any:
        if needs_own_frame(node.comparators[1:]):
            return self.generic_visit(node)
        parts = [self.operand(node.left)]
        for index, (name, right) in enumerate(
            zip(map(operator_name, node.ops), map(self.operand, node.comparators))
        ):
            parts += [name, thunk(right) if index else right]
        return hook(node, "chain", *parts)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        node.value = hook(node, "Items", self.operand(node.value))
        node.slice = self.visit(node.slice) if isinstance(node.ctx, ast.Store) else self.operand(node.slice)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        node.value = self.operand(node.value)
        if isinstance(node.ctx, ast.Load):
            return node
        template: Any = ast.parse(f"_[{self.mangled(node.attr)!r}]").body[0]
        item = template.value
        for part in ast.walk(item):
            on_line(part, node)
        item.value, item.ctx = hook(node, "Items", hook(node, "Attributes", node.value)), node.ctx
        return item

    def visit_List(self, node: ast.List) -> Any:
        self.generic_visit(node)
        return hook(node, "born", node) if isinstance(node.ctx, ast.Load) else node

    def visit_Set(self, node: ast.Set) -> Any:
        return hook(node, "display", "set", ast.List([self.visit(part) for part in node.elts], ast.Load()))

    def visit_Dict(self, node: Any) -> Any:
        if None in node.keys:
            return hook(node, "born", self.generic_visit(node))
        pairs = [tuple_node(map(self.visit, pair)) for pair in zip(node.keys, node.values)]
        return hook(node, "display", "dict", ast.List(pairs, ast.Load()))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        parts = [
            hook(
                node,
                "format_value",
                self.operand(part.value),
                part.conversion,
                self.visit(part.format_spec) if part.format_spec else "",
            )
            if isinstance(part, ast.FormattedValue)
            else part
            for part in node.values
        ]
        return hook(node, "join_text", *parts)

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        self.generic_visit(node)
        if not needs_own_frame([node.body]):
            names = parameter_names(node.args)
            node.body = hook(node, "call_function", thunk(node.body, *names), *map(name_node, names))
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        if is_call_of(node, "super") and not node.args and self.self_name:
            node.args = [name_node("__class__"), name_node(self.self_name)]
        if is_call_of(node, "next") and node.args and isinstance(node.args[0], ast.GeneratorExp):
            return hook(node, "first_element", *map(self.visit, node.args))
        if is_call_of(node, "eval") and node.args:
            node.args[0] = hook(
                node, "plain", self.visit(node.args[0]), "`eval`", "Go through the text with a loop"
            )
            return node
        if is_call_of(node, "isinstance") and len(node.args) == 2 and self.is_script:
            return hook(node, "is_instance", *map(self.operand, node.args))
        if any(is_call_of(node, name) for name in FRAME_FUNCTIONS) or node in self.host_calls:
            return self.generic_visit(node)
        # Numbers that are read as numbers need no string, which costs much in Brainfuck.
        reads_int = is_call_of(node, "int") and len(node.args) == 1 and is_input_line(node.args[0])
        reads_ints = (
            is_call_of(node, "map")
            and len(node.args) == 2
            and getattr(node.args[0], "id", "") == "int"
            and is_input_words(node.args[1])
        )
        is_input = (
            not any(part in self.host_calls for part in walk_scope([node]))
            if reads_int or reads_ints
            else False
        )
        name = method_name(node)
        only_reads = any(is_call_of(node, name) for name in ("len", "print")) or name in ("print", "println")
        function: Any = self.operand(node.func)
        if name in LIBRARY_METHODS:
            function.value = hook(node, "receiver", function.value)
        for index, arg in enumerate(node.args):
            if isinstance(arg, ast.Starred):
                arg.value = hook(node, "spread", self.visit(arg.value))
            elif name in ("append", "appendleft", "insert"):
                node.args[index] = self.stored(arg)
            else:
                node.args[index] = self.operand(arg) if only_reads else self.visit(arg)
        node.keywords = [self.visit(keyword) for keyword in node.keywords]
        node.func = hook(node, "callee", function)
        return (
            hook(
                node,
                "read_numbers",
                "read_int_line" if reads_int else "read_int_words",
                name_node("input"),
                thunk(node),
            )
            if is_input
            else node
        )

    def comprehension(self, node: Any) -> Any:
        """Becomes a `Stream`, whose step binds the target by a comprehension of one element."""
        if needs_own_frame([node]):
            return self.generic_visit(node)
        if type(node).__name__ == "ListComp" and len(node.generators) == 1 and not node.generators[0].ifs:
            target, words = node.generators[0].target, node.generators[0].iter
            is_parse = is_call_of(node.elt, "int") and [getattr(arg, "id", 0) for arg in node.elt.args] == [
                getattr(target, "id", 1)
            ]
            if is_parse and is_input_words(words):
                numbers = on_line(ast.Call(name_node("map"), [name_node("int"), words], []), node)
                return self.visit(on_line(ast.Call(name_node("list"), [numbers], []), node))
        is_dict = isinstance(node, ast.DictComp)
        element = (
            tuple_node([self.visit(node.key), self.visit(node.value)]) if is_dict else self.visit(node.elt)
        )
        action = ast.Call(name_node("_eso_keep"), [element], [])
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                action = hook(node, "branch", self.test(test), thunk(action))
            one = tuple_node([unpacked(loop.target, name_node("_eso_element"))])
            step = ast.ListComp(action, [ast.comprehension(loop.target, one, [], 0)])
            source = self.visit(loop.iter)
            action = hook(node, "iterate", source, thunk(step, "_eso_element"))
        stream = hook(node, "Stream", source, thunk(step, "_eso_element", "_eso_keep"))
        kind = {ast.ListComp: "list", ast.SetComp: "set", ast.DictComp: "dict"}.get(type(node))
        return hook(node, "gather", kind, stream) if kind else stream

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = comprehension
