"""Prints what Clang takes each name in a project's files to mean. It needs libclang, from PyPI.

The argument is the folder of compile_commands.json, and the project's files come on stdin, one a line.
"""

import ctypes
import functools
import json
import os
import subprocess
import sys

from clang.cindex import CompilationDatabase, Cursor, CursorKind, File, Index, c_object_p, conf

KINDS = {
    CursorKind.CLASS_DECL: "type",
    CursorKind.STRUCT_DECL: "type",
    CursorKind.ENUM_DECL: "type",
    CursorKind.CXX_METHOD: "function",
    CursorKind.FUNCTION_DECL: "function",
    CursorKind.FIELD_DECL: "field",
    CursorKind.ENUM_CONSTANT_DECL: "field",
}
USES = {CursorKind.TYPE_REF, CursorKind.MEMBER_REF, CursorKind.MEMBER_REF_EXPR, CursorKind.DECL_REF_EXPR}
ROOT = os.getcwd()
OWN = set(sys.stdin.read().splitlines())


@functools.cache
def own_path(name: str) -> str | None:
    path = os.path.relpath(os.path.realpath(name), ROOT)
    return path if path in OWN else None


@functools.cache
def lines_of(path: str) -> list[bytes]:
    with open(os.path.join(ROOT, path), "rb") as file:
        return file.read().split(b"\n")


def place_of(cursor: Cursor) -> tuple[str | None, int, int]:
    """Where the name is written, also as a macro's argument."""
    file, line, column = c_object_p(), ctypes.c_uint(), ctypes.c_uint()
    conf.lib.clang_getFileLocation(cursor.location, ctypes.byref(file), ctypes.byref(line), ctypes.byref(column), None)
    return (own_path(File(file).name) if file else None), line.value, column.value


def overridden_by(method: Cursor) -> list[str]:
    cursors, count = ctypes.POINTER(Cursor)(), ctypes.c_uint()
    conf.lib.clang_getOverriddenCursors(method, ctypes.byref(cursors), ctypes.byref(count))
    found = []
    for base in cursors[: count.value]:
        base._tu = method._tu
        found += [base.get_usr(), *overridden_by(base)]
    return found


def record(cursor: Cursor) -> dict | None:
    declares = cursor.kind in KINDS
    symbol = cursor if declares else cursor.referenced if cursor.kind in USES else None
    if symbol is None or symbol.kind not in KINDS or not symbol.spelling.isidentifier():
        return None
    path, line, column = place_of(cursor)
    if not path or not lines_of(path)[line - 1].startswith(symbol.spelling.encode(), column - 1):
        return None
    return {
        "symbol": symbol.get_usr(),
        "name": symbol.spelling,
        "kind": KINDS[symbol.kind],
        "owner": symbol.semantic_parent.get_usr(),
        "path": path,
        "line": line,
        "column": column,
        "isDeclaration": declares,
        "isDefinition": declares and (KINDS[symbol.kind] != "type" or cursor.is_definition()),
        "overrides": overridden_by(cursor) if cursor.kind == CursorKind.CXX_METHOD else [],
    }


def main() -> None:
    # The wheel has none of the compiler's own headers.
    headers = subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()
    seen = set()
    for command in CompilationDatabase.fromDirectory(sys.argv[1]).getAllCompileCommands():
        os.chdir(command.directory)
        unit = Index.create().parse(None, [*list(command.arguments)[1:], "-w", "-isystem", headers])
        for top in unit.cursor.get_children():
            if top.location.file and own_path(top.location.file.name):
                for line in {json.dumps(each) for each in map(record, top.walk_preorder()) if each} - seen:
                    seen.add(line)
                    print(line)


main()
