"""The oracle for Python: `textDocument/references` of one basedpyright that has every file open.

The arguments start the server. It reads the paths as JSON, and prints one Answer a line.
"""

import ast
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
root = Path.cwd()
paths = [root / path for path in json.load(sys.stdin) if path.endswith((".py", ".pyi"))]
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive(is_awaited):
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        message = json.loads(server.stdout.read(length))
        if "method" in message and "id" in message:
            send(id=message["id"], result=None)
        elif is_awaited(message):
            return message


def request(method, params):
    send(id=1, method=method, params=params)
    return receive(lambda message: "id" in message)["result"]


def ask(question, place):
    """A place is a path, a line from 1 and a column from 0."""
    path, line, column = place
    found = request(
        f"textDocument/{question}",
        {
            "textDocument": {"uri": path.as_uri()},
            "position": {"line": line - 1, "character": column},
            "context": {"includeDeclaration": True},
        },
    )
    starts = [(Path(unquote(urlparse(each["uri"]).path)), each["range"]["start"]) for each in found or []]
    return {(path, start["line"] + 1, start["character"]) for path, start in starts}


@cache
def lines_of(path):
    return path.read_text().split("\n")


def name_of(path, node):
    """Where the last name of a declaration, an expression or an import starts."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return path, node.lineno, re.search(r"\b(def|class)\s+", lines_of(path)[node.lineno - 1]).end()
    if isinstance(node, ast.Subscript):
        return name_of(path, node.value)
    name = getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "asname", None) or ""
    before = lines_of(path)[node.end_lineno - 1].encode()[: node.end_col_offset].decode()
    return path, node.end_lineno, len(before.encode("utf-16-le")) // 2 - len(name)


@cache
def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_text())))


@cache
def classes_of(path):
    return {name_of(path, node): node for node in nodes_of(path) if isinstance(node, ast.ClassDef)}


def inherited(path, owner, name):
    """The methods of that name in the bases of a class, at any distance."""
    for base in owner.bases:
        for place in ask("definition", name_of(path, base)):
            node = classes_of(place[0]).get(place)
            if node and node is not owner:
                yield from (name_of(place[0], m) for m in node.body if isinstance(m, FUNCTIONS) and m.name == name)
                yield from inherited(place[0], node, name)


calls, declarations, on_super, aliases = set(), set(), set(), {}
for path in paths:
    for node in nodes_of(path):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            declarations.add(name_of(path, node))
            calls.update(name_of(path, each) for each in node.decorator_list if not isinstance(each, ast.Call))
        elif isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            calls.add(name_of(path, node.func))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value).startswith("super("):
            on_super.add(name_of(path, node))
        elif isinstance(node, ast.alias) and node.asname:
            aliases[path, node.lineno, node.col_offset] = name_of(path, node)


def answer(path, node, owner=None):
    place = name_of(path, node)
    found = ask("references", place)
    pending = [aliases[each] for each in found if each in aliases]
    for alias in pending:
        more = ask("references", alias) - found
        found |= more
        pending += [aliases[each] for each in more if each in aliases]
    if owner:
        # The server puts a method with its relatives. Only itself and those above it can lead to it.
        above = set(inherited(path, owner, node.name))
        found = found.union(*(ask("references", each) for each in above))
        found = {each for each in found if ask("definition", each) & ({place} | (set() if each in on_super else above))}

    def position(each):
        return {"path": str(each[0].relative_to(root)), "line": each[1], "column": each[2] + 1}

    uses = [{**position(each), "isCall": each in calls} for each in found - declarations if each[0] in paths]
    print(json.dumps({**position(place), "name": node.name, "hasCallers": True, "references": uses}))


capabilities = {"textDocument": {"diagnostic": {"dynamicRegistration": True}}}
folders = [{"uri": root.as_uri(), "name": "package"}]
request("initialize", {"processId": None, "workspaceFolders": folders, "capabilities": capabilities})
send(method="initialized", params={})
send(method="workspace/didChangeConfiguration", params={"settings": {}})
receive(lambda message: re.match(r"Found \d+ source", message.get("params", {}).get("message", "")))
for path in paths:
    document = {"uri": path.as_uri(), "languageId": "python", "version": 1, "text": path.read_text()}
    send(method="textDocument/didOpen", params={"textDocument": document})
for path in paths:
    if "tests" in path.relative_to(root).parts:
        continue
    for node in nodes_of(path)[0].body:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            answer(path, node)
        for member in node.body if isinstance(node, ast.ClassDef) else []:
            if isinstance(member, FUNCTIONS) and not member.name.endswith("__"):
                answer(path, member, node)
server.kill()
