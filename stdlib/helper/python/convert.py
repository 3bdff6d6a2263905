"""Rewrites statements. Each block becomes a function, which the library runs once, many times or not at all."""

from __future__ import annotations

import ast
import itertools
from typing import Any

from .expressions import (
    ExpressionConverter,
    hook,
    name_node,
    on_line,
    operator_name,
    parameter_names,
    parameters,
    thunk,
    tuple_node,
    unpacked,
)
from .scopes import (
    BLOCK_METHODS,
    block_call,
    bound_names,
    changed_in_place,
    host_calls,
    is_call_of,
    manner_of_parameters,
    method_name,
    needs_own_frame,
    temporaries,
    walk_scope,
)

PRELUDE_FILE = "<esolib>"


def statement(origin: Any, name: str, *args: Any) -> Any:
    return on_line(ast.Expr(hook(origin, name, *args)), origin)


def reader(names: list[str]) -> Any:
    return thunk(tuple_node(map(name_node, names)))


def function_node(origin: Any, name: str, names: list[str], body: list[Any]) -> Any:
    function: Any = ast.parse(f"def {name}(): pass").body[0]
    function.args, function.body = parameters(*names), body or [ast.Pass()]
    return on_line(function, origin)


class Scope:
    def __init__(self, function: Any, body: list[Any]) -> None:
        self.function = function
        self.declarations = [
            node for node in walk_scope(body) if isinstance(node, (ast.Global, ast.Nonlocal))
        ]
        self.globals = {
            name for node in self.declarations if isinstance(node, ast.Global) for name in node.names
        }
        self.parameters = parameter_names(function.args) if function else []
        self.manner = manner_of_parameters(function) if function else "own"
        self.temporaries = temporaries(body)
        self.changed = changed_in_place(body)

    def declare(self, names: list[str]) -> list[Any]:
        """Lets a new function inside the scope assign these."""
        outer = [name for name in names if not self.function or name in self.globals]
        inner = [name for name in names if name not in outer]
        return [kind(group) for kind, group in ((ast.Global, outer), (ast.Nonlocal, inner)) if group]


class Converter(ExpressionConverter):
    def __init__(self, module: ast.Module, is_script: bool) -> None:
        self.is_script = is_script
        nodes = list(ast.walk(module))
        self.numbers = itertools.count()
        self.host_calls = host_calls(module)
        self.scope = Scope(None, module.body)
        # Other functions may change these at any time.
        self.shared = {
            name for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal)) for name in node.names
        }
        updates = [self.as_update(node) or node for node in nodes]
        self.updated = {
            node.target.id
            for node in updates
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
        }
        # A class of the script may have a context manager of the same name as one of the library's blocks.
        defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.block_methods = [name for name in BLOCK_METHODS if name not in defined]
        branches = sum(getattr(node, "attr", "") in ("elif_", "else_") for node in nodes)
        lists = [value for node in nodes for value in vars(node).values() if isinstance(value, list)]
        self.has_loose_branches = branches > sum(
            len(self.chain_at(part, i)[1:]) for part in lists for i in range(len(part))
        )

    def chain_at(self, statements: list[Any], start: int) -> list[Any]:
        """A `with p.if_(…):`, and the `elif_` and `else_` that follow it."""
        if "if_" not in self.block_methods or not is_block(statements[start], "if_", 1):
            return []
        end = start + 1
        while end < len(statements) and is_block(statements[end], "elif_", 1):
            end += 1
        return statements[start : end + (end < len(statements) and is_block(statements[end], "else_", 0))]

    def statements(self, nodes: list[Any]) -> list[Any]:
        converted: list[Any] = []
        index = 0
        while index < len(nodes):
            chain = self.chain_at(nodes, index)
            # An `else_` somewhere else may continue this chain, which must then stay as it is.
            if chain and (not self.has_loose_branches or is_block(chain[-1], "else_", 0)):
                converted += self.with_if(chain)
                index += len(chain)
                continue
            node, index = nodes[index], index + 1
            header = [
                value
                for value in ast.iter_child_nodes(node)
                if not isinstance(value, (ast.stmt, ast.excepthandler))
            ]
            is_definition = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
            names = [name for name in bound_names([node] if is_definition else header) if name != "*"]
            if (
                names
                and not isinstance(node, ast.For)
                and not self.loop_call(node)
                and getattr(node, "module", "") != "__future__"
            ):
                converted.append(statement(node, "note_assignment", reader(names)))
            result = self.visit(node)
            converted += result if isinstance(result, list) else [result]
        return converted

    def block(
        self, origin: Any, nodes: list[Any], convert: Any = None, names: Any = ()
    ) -> tuple[list[Any], Any]:
        """The definition of a function that runs the statements, and an expression for it."""
        name = f"_eso_block{next(self.numbers)}"
        declarations = self.scope.declare(bound_names(nodes))
        body = (convert or self.statements)(nodes)
        return [function_node(origin, name, list(names), declarations + body)], name_node(name)

    def branches(
        self, origin: Any, test: Any, yes: list[Any], no: list[Any], convert_no: Any = None
    ) -> list[Any]:
        test = self.test(test)
        (first, when_true), (second, when_false) = self.block(origin, yes), self.block(origin, no, convert_no)
        return [
            *first,
            *second,
            statement(origin, "branch", test, when_true, when_false, isinstance(origin, ast.If)),
        ]

    def visit_If(self, node: ast.If) -> Any:
        if "*" in bound_names([node]):
            return self.keep_statement(node)
        return self.branches(node, node.test, node.body, node.orelse)

    def with_if(self, chain: list[Any]) -> list[Any]:
        if not chain or is_block(chain[0], "else_", 0):
            return self.statements(chain[0].body) if chain else []
        first, call = chain[0], chain[0].items[0].context_expr
        start = statement(first, "use_program", self.visit(call.func.value))
        return [start, *self.branches(first, call.args[0], first.body, chain[1:], self.with_if)]

    def round_of(self, loop: Any, target: Any) -> tuple[list[Any], Any]:
        body = list(loop.body)
        if target:
            body.insert(0, on_line(ast.Assign([target], name_node("_eso_element")), loop))
        definitions, function = self.block(loop, body, names=["_eso_element=None"])
        names = [name for name in self.scope.temporaries.get(loop, []) if name not in self.shared]
        if names:
            declared = sum(isinstance(part, (ast.Global, ast.Nonlocal)) for part in definitions[0].body)
            definitions[0].body.insert(declared, statement(loop, "note_new_variables", reader(names)))
        return definitions, function

    def loop(self, node: Any, name: str, head: Any, target: Any, *options: Any) -> list[Any]:
        definitions, body = self.round_of(node, target)
        more, otherwise = self.block(node, node.orelse) if getattr(node, "orelse", None) else ([], None)
        return [*definitions, *more, statement(node, name, head, body, otherwise, *options)]

    def visit_For(self, node: ast.For) -> Any:
        return self.loop(node, "for_loop", hook(node, "lines_or", self.visit(node.iter)), node.target)

    def visit_While(self, node: ast.While) -> Any:
        is_endless = type(node.test).__name__ in ("Constant", "NameConstant", "Num")
        test = on_line(ast.Expr(node.test), node)

        def convert(_: Any) -> list[Any]:
            names = bound_names([test])
            note = [statement(node, "note_assignment", reader(names))] if names else []
            return [*note, on_line(ast.Return(self.test(node.test)), node)]

        definitions, function = self.block(node, [test], convert)
        return [*definitions, *self.loop(node, "while_loop", function, None, False, is_endless)]

    def loop_call(self, node: Any) -> Any:
        return block_call(
            node, [name for name in ("while_", "loop", "range", "each") if name in self.block_methods]
        )

    def visit_With(self, node: ast.With) -> Any:
        if len(node.items) > 1:
            inner = on_line(ast.With(node.items[1:], node.body), node)
            return self.statements([on_line(ast.With(node.items[:1], [inner]), node)])
        call, item = self.loop_call(node), node.items[0]
        if method_name(call) in ("range", "each"):
            return self.loop(node, "for_loop", self.visit(call), item.optional_vars)
        if call and len(call.args) == (method_name(call) == "while_") and not call.keywords:
            start = statement(node, "use_program", self.visit(call.func.value))
            given = call.args[0] if call.args else on_line(ast.Constant(True), node)
            test = (
                self.test(given.body)
                if isinstance(given, ast.Lambda)
                else hook(node, "called", self.visit(given))
            )
            return [start, *self.loop(node, "while_loop", thunk(test), None, True)]
        item.context_expr = hook(node, "Guarded", self.visit(item.context_expr))
        node.body = self.statements(node.body)
        return node

    def visit_Break(self, node: ast.Break) -> Any:
        return statement(node, "jump", "break")

    def visit_Continue(self, node: ast.Continue) -> Any:
        return statement(node, "jump", "continue")

    def visit_Return(self, node: ast.Return) -> Any:
        value = self.visit(node.value) if node.value else None
        return (
            on_line(ast.Return(value), node)
            if node is self.scope.function.body[-1]
            else statement(node, "jump", "return", value)
        )

    def visit_Raise(self, node: ast.Raise) -> Any:
        return [statement(node, "raising"), self.generic_visit(node)]

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.test = hook(node, "asserting", self.test(node.test))
        return node

    def visit_Try(self, node: Any) -> Any:
        caught = [
            [getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(handler.type)]
            if handler.type
            else []
            for handler in node.handlers
        ]
        self.keep_statement(node)
        for handler, names in zip(node.handlers, caught):
            handler.body.insert(
                0, statement(handler, "catching", "Misuse" in names or "LibraryError" in names)
            )
        if node.handlers:
            manager = ast.withitem(
                hook(
                    node,
                    "Trying",
                    any("EOFError" in names or names in ([], ["Exception"]) for names in caught),
                ),
                None,
            )
            node.body = [on_line(ast.With([manager], node.body), node)]
        if node.finalbody:
            node.finalbody.insert(0, statement(node, "cleaning_up"))
        return node

    def keep_statement(self, node: Any) -> Any:
        """Converts the blocks of a statement that stays Python's own."""
        for part in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
            for field in ("body", "orelse", "finalbody"):
                if getattr(part, field, None):
                    setattr(part, field, self.statements(getattr(part, field)))
        return node

    def visit_Match(self, node: Any) -> Any:
        node.subject = hook(node, "plain", self.visit(node.subject), "`match`", "Write `if` and `elif`")
        return self.keep_statement(node)

    def visit_Global(self, node: Any) -> Any:
        return on_line(ast.Pass(), node)

    visit_Nonlocal = visit_Global

    def visit_Expr(self, node: ast.Expr) -> Any:
        call: Any = node.value
        on_std = method_name(call) and getattr(call.func.value, "attr", "") == "std"
        is_idle = (
            isinstance(call, (ast.BinOp, ast.Compare))
            or on_std
            or method_name(call) in ("upper", "lower", "strip", "replace")
            or is_call_of(call, "sorted")
        )
        self.generic_visit(node)
        return statement(node, "discard", node.value) if is_idle else node

    def as_update(self, node: Any) -> Any:
        """`x = x + y`, as `x += y`."""
        if not isinstance(node, ast.Assign) or len(node.targets) > 1 or not isinstance(node.value, ast.BinOp):
            return None
        target: Any = node.targets[0]
        value = node.value
        is_same = isinstance(target, ast.Name) and getattr(value.left, "id", None) == target.id
        return (
            on_line(ast.AugAssign(target, value.op, value.right), node)
            if is_same and isinstance(value.op, (ast.Add, ast.Sub))
            else None
        )

    def stored(self, value: Any) -> Any:
        if isinstance(value, ast.Tuple):
            value.elts = [self.stored(part) for part in value.elts]
            return value
        is_changed = isinstance(value, ast.Name) and value.id in self.scope.changed
        return hook(value, "own_copy", value) if is_changed else self.visit(value)

    def assigned(self, value: Any) -> Any:
        if isinstance(value, ast.Name):
            return value if value.id == "_eso_element" else hook(value, "own_copy", value)
        if isinstance(value, ast.Tuple):
            value.elts = [self.assigned(part) for part in value.elts]
            return value
        return self.visit(value)

    def visit_Assign(self, node: ast.Assign) -> Any:
        update = self.as_update(node)
        if update:
            return self.update_name(update, "rebinding")
        is_unpacked = isinstance(node.targets[0], (ast.Tuple, ast.List))
        value = (
            self.assigned(node.value)
            if is_unpacked or not isinstance(node.value, ast.Tuple)
            else self.visit(node.value)
        )
        if isinstance(node.value, ast.Name) and isinstance(node.targets[0], (ast.Attribute, ast.Subscript)):
            value = self.stored(node.value)
        node.value = unpacked(node.targets[0], value) if len(node.targets) == 1 else value
        node.targets = [self.visit(target) for target in node.targets]
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return (
            self.visit(on_line(ast.Assign([node.target], node.value), node))
            if node.value
            else on_line(ast.Pass(), node)
        )

    def update_name(self, node: Any, manner: str) -> Any:
        name = node.target.id
        owner = None if name in self.shared else reader([name])
        value = hook(
            node, "update", operator_name(node.op), name_node(name), self.operand(node.value), manner, owner
        )
        return on_line(ast.Assign([node.target], value), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if isinstance(node.target, ast.Name):
            return self.update_name(
                node, self.scope.manner if node.target.id in self.scope.parameters else "own"
            )
        if needs_own_frame([node.value]):
            return self.generic_visit(node)
        key = self.visit(node.target)
        container = key.value.args[0]
        key.value, key.ctx = hook(node, "Keys"), ast.Load()
        return statement(
            node, "update_item", operator_name(node.op), container, key, thunk(self.visit(node.value))
        )

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        outer, self.class_name = self.class_name, node.name
        for part in node.body:
            if isinstance(part, ast.FunctionDef):
                self.self_name = (parameter_names(part.args) or [""])[0]
                self.visit(part)
        self.class_name, self.self_name = outer, ""
        return node

    def visit_AsyncFunctionDef(self, node: Any) -> Any:
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in walk_scope(node.body)):
            return node
        outer, scope = self.scope, Scope(node, node.body)
        declared = {name for part in scope.declarations for name in part.names}
        names = [
            name for name in bound_names(node.body) if name not in declared and name not in scope.parameters
        ]
        docstring = node.body[:1] if ast.get_docstring(node) else []
        self.scope = scope
        body = self.statements(node.body)
        self.scope = outer
        # The blocks assign these, so they must be the function's own, and may be shared with no earlier call.
        never = ast.Assign(
            [name_node(name, ast.Store) for name in [*names, "_eso_unused"]], ast.Constant(None)
        )
        start = [
            *scope.declarations,
            ast.If(ast.Constant(False), [never], []),
            statement(node, "note_new_variables", reader(names + scope.parameters)),
        ]
        if node.name == "__init__" and scope.parameters:
            start.append(statement(node, "born", name_node(scope.parameters[0])))
        inner = function_node(node, "_eso_body", scope.parameters, start + body)
        call = hook(node, "call_function", name_node("_eso_body"), *map(name_node, scope.parameters))
        node.body = [*docstring, inner, on_line(ast.Return(call), node)]
        return node


def is_block(node: Any, name: str, arity: int) -> bool:
    call = block_call(node, [name])
    return bool(call and len(call.args) == arity and not call.keywords and not node.items[0].optional_vars)


def convert(module: ast.Module, statements: list[Any], file: str) -> Any:
    """The code of some of the module's statements."""
    futures = [node for node in module.body if getattr(node, "module", "") == "__future__"]
    module.body = futures + Converter(module, file != PRELUDE_FILE).statements(
        [node for node in statements if node not in futures]
    )
    return compile(ast.fix_missing_locations(module), file, "exec", dont_inherit=True)
