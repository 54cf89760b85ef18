// How a script depends on others, for `inspect`.

import type { InspectedFile, Links } from "../../semantics/inspection";
import { noLinks } from "../../semantics/inspection";
import { ancestorsOf } from "../../syntax/nodes";
import type { Node } from "../../syntax/outline-rules";
import { field, unquote } from "../../syntax/rules";

const GLOB = /\b(?:import|require|glob(?:Eager)?|context)(?:<[^()]{0,200}>)?\(\s*\[?\s*["'`]([^"'`$*{\n]*)/g;

const isTypeOnly = (node: Node): boolean => node.children.some(({ type }) => type === "type");

export function linksOf({ nodes, nodesOfType, lines, code }: InspectedFile): Links {
  const links = noLinks();
  const namespaces = new Map<string, string>();
  for (const node of nodes.filter(({ type }) => type === "import_statement" || type === "export_statement")) {
    const from = field(node, "source") ?? field(node.firstNamedChild, "source");
    if (!from) continue;
    const specifier = unquote(from);
    const items = node.descendantsOfType(["import_specifier", "export_specifier"]);
    const head = code.slice(node.startIndex, from.startIndex);
    const namespace = /\*\s*as\s+([^\s,]+)/.exec(head)?.[1];
    if (node.type === "export_statement" && !items.length) links.stars.push(specifier);
    if (namespace) namespaces.set(namespace, specifier);
    if (namespace && node.type === "export_statement") links.wholes.push(specifier);
    const names = items.filter((item) => !isTypeOnly(item)).map((item) => field(item, "name")?.text ?? "");
    const isByName = items.length > 0 && /^\w+\s*\{/.test(head);
    if (!/^\w+\s+type\b(?!\s*(,|from\s*$))/.test(head) && (!isByName || names.length))
      links.loads.push([specifier, lines.lineAt(node.startIndex), isByName ? names : undefined]);
  }
  // A namespace that stands without a member is handed on, or indexed.
  if (namespaces.size)
    for (const [name] of code.matchAll(/(?<![\w$/"'-]|\bas )[\w$]+(?![\w$.])/g)) {
      if (namespaces.has(name)) links.wholes.push(namespaces.get(name) as string);
      namespaces.delete(name);
    }
  if (!/\b(require|import)\s*\(|\.(glob|context)/.test(code)) return links;
  for (const call of nodesOfType(["call_expression"])) {
    const head = code.slice(call.startIndex, Math.min(call.endIndex, call.startIndex + 300));
    const [, callee] = /^(require\.context|import\.meta\.glob\w*|require|import)\s*[(<]/.exec(head) ?? [];
    if (!callee || field(call, "function")?.text !== callee) continue;
    const argument = field(call, "arguments")?.namedChildren.find(({ type }) => type !== "comment");
    if (argument?.type !== "string" || callee.includes(".")) {
      for (const [, start] of head.matchAll(GLOB)) links.globs.push(start as string);
      continue;
    }
    if (
      callee === "require" &&
      !ancestorsOf(call).some(({ type }) => /function|method|^class_body$/.test(type))
    )
      links.loads.push([unquote(argument), lines.lineAt(call.startIndex)]);
    let user = call.parent;
    while (user && /^(await|parenthesized)_expression$/.test(user.type)) user = user.parent;
    const isPicked = user?.type === "member_expression" && field(user, "property")?.text !== "then";
    if (!isPicked && field(user, "name")?.type !== "object_pattern") links.wholes.push(unquote(argument));
  }
  return links;
}
