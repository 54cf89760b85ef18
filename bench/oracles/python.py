"""The oracle for Python. index.ts describes its output."""

import ast
import json
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def statements(body):
    """The statements of a block, including those under `if` and `try`."""
    for node in body:
        if type(node).__name__ in ("If", "Try", "TryStar", "ExceptHandler"):
            for field in ("body", "handlers", "orelse", "finalbody"):
                yield from statements(getattr(node, field, []))
        else:
            yield node


def bound_names(node):
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, ast.AnnAssign):
        targets = [node.target]
    elif type(node).__name__ == "TypeAlias":
        targets = [node.name]
    else:
        targets = []
    names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def exported_names(body):
    """The strings put into `__all__`, or None where a module has none."""
    simple = [node for node in statements(body) if not hasattr(node, "body")]
    changes = [node for node in simple if ast.unparse(node).startswith("__all__")]
    parts = (part for node in changes for part in ast.walk(node))
    return {part.value for part in parts if isinstance(part, ast.Constant)} if changes else None


def has_decorator(node, name):
    return any(ast.unparse(decorator).split(".")[-1] == name for decorator in node.decorator_list)


def parameters(node, is_method):
    if has_decorator(node, "property"):
        return []
    args = node.args
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    names = [arg.arg for arg in every if arg]
    return names[1:] if is_method and names[:1] in (["self"], ["cls"]) else names


def declarations(body, parents, parent_is_public):
    found = []
    seen = set()
    open_overload = None
    exported = None if parents else exported_names(body)

    def add(node, name, kind):
        is_dunder = name.startswith("__") and name.endswith("__")
        is_public = (is_dunder or not name.startswith("_")) if exported is None else name in exported
        seen.add(name)
        found.append(
            {
                "name": name,
                "kind": kind,
                "parents": parents,
                "startLine": min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]),
                "endLine": node.end_lineno,
                "public": parent_is_public and is_public,
                "signatures": [],
            }
        )
        return found[-1]

    for node in statements(body):
        if isinstance(node, FUNCTIONS):
            continues = open_overload and open_overload["name"] == node.name
            function = open_overload if continues else add(node, node.name, "method" if parents else "function")
            function["endLine"] = node.end_lineno
            function["signatures"].append(parameters(node, bool(parents)))
            open_overload = function if has_decorator(node, "overload") else None
        elif isinstance(node, ast.ClassDef):
            is_public = add(node, node.name, "class")["public"]
            found.extend(declarations(node.body, [*parents, node.name], is_public))
        elif not parents:
            for name in bound_names(node):
                # Assigning to a name again does not declare it again.
                if name not in seen:
                    add(node, name, "variable")
    return found


def answer(path):
    with open(path, "rb") as source:
        try:
            return declarations(ast.parse(source.read()).body, [], True)
        except (SyntaxError, ValueError):
            return None


for path in sys.argv[1:]:
    print(json.dumps(answer(path)))
