// What a script creates is a symbol. Its other statements are listed by their verb and table, never with their values.
import type { Lines } from "../../base/lines";
import type { Kind, OutlineRules } from "../../syntax/outline-rules";
import { type Part, type Scanned, scannedBy } from "../../syntax/parts";
import { type Statement, statementsIn, type Token } from "./statements";

const KINDS: [RegExp, Kind][] = [
  [/^(TABLE|VIEW)$/, "struct"],
  [/^(TYPE|DOMAIN)$/, "type"],
  [/^(FUNCTION|PROC|PROCEDURE|TRIGGER|AGGREGATE|MACRO)$/, "function"],
  [/^(SCHEMA|DATABASE|PACKAGE)$/, "namespace"],
  [/^(INDEX|SEQUENCE|POLICY|RULE|EXTENSION|EVENT|ROLE|USER|OPERATOR|CAST|SERVER)$/, "constant"],
];
const BEFORE_NAME = /^(IF|NOT|EXISTS|CONCURRENTLY|ONLY|BODY|INTO|FROM|IGNORE|OR|REPLACE)$/;
const CONSTRAINT = /^(CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|KEY|INDEX|EXCLUDE|LIKE|FULLTEXT)$/;
const TAKES_TABLE = /^(INSERT|REPLACE|UPDATE|DELETE|MERGE|COPY|CALL)$/;
/** As sqlc and its like name a query. */
const QUERY_NAME = /^--\s*name:\s*([\w-]+)/;
const HEAD_TOKENS = 16;

const wordOf = (token: Token | undefined): string => token?.text.toUpperCase() ?? "";
const isName = (token: Token | undefined): boolean => /^[\p{L}_"`[]/u.test(token?.text ?? "");
const unquoted = ({ text }: Token): string => text.replace(/^["`[](.*).$/s, "$1");

/** The dotted name at or after `from`, and the index of the token after it. */
function nameAt(tokens: Token[], from: number): [string, number] {
  let at = from;
  while (BEFORE_NAME.test(wordOf(tokens[at]))) at++;
  const names: string[] = [];
  while (isName(tokens[at])) {
    names.push(unquoted(tokens[at++] as Token));
    if (tokens[at]?.text !== ".") break;
    at++;
  }
  return [names.join("."), at];
}

/** The items between the parenthesis at `open` and its match. */
function listAt(tokens: Token[], open: number): Token[][] {
  if (tokens[open]?.text !== "(") return [];
  const items: Token[][] = [[]];
  let depth = 1;
  for (const token of tokens.slice(open + 1)) {
    depth += Number(token.text === "(") - Number(token.text === ")");
    if (!depth) break;
    if (depth === 1 && token.text === ",") items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter(({ length }) => length);
}

function columnOf(tokens: Token[]): Part | [] {
  const [first, last] = [tokens[0] as Token, tokens.at(-1) as Token];
  if (!isName(first) || CONSTRAINT.test(wordOf(first))) return [];
  return {
    kind: "field",
    name: unquoted(first),
    start: first.start,
    end: last.end,
    isMinor: true,
    isInList: true,
    children: [],
  };
}

/** Without its default. */
function parameterOf(tokens: Token[]): string {
  const end = tokens.findIndex((token) => /^(DEFAULT|=|:)$/.test(wordOf(token)));
  return tokens
    .slice(0, end < 0 ? undefined : end)
    .map(({ text, start }, i) => (i && start > (tokens[i - 1] as Token).end ? ` ${text}` : text))
    .join("");
}

function partOf({ tokens, comments, start, end }: Statement): Part {
  const verb = isName(tokens[0]) ? wordOf(tokens[0]) : "SELECT";
  const part = (kind: Kind, name: string, signature: string, children: Part[] = []): Part => ({
    kind,
    name,
    signature,
    start,
    end,
    children,
  });
  const query = comments.map((comment) => QUERY_NAME.exec(comment)?.[1]).findLast(Boolean);
  if (query) return part("function", query, `${query}: ${verb}`);

  const head = /^(CREATE|ALTER|DROP|COMMENT)$/.test(verb) ? tokens.slice(0, HEAD_TOKENS).map(wordOf) : [];
  const at = head.findIndex((word) => KINDS.some(([pattern]) => pattern.test(word)));
  const [name, next] = at > 0 || TAKES_TABLE.test(verb) ? nameAt(tokens, Math.max(at, 0) + 1) : ["", 0];
  const label = [verb, head[at], name].filter(Boolean).join(" ");
  const kind = KINDS.find(([pattern]) => pattern.test(head[at] ?? ""))?.[1];
  // `CREATE INDEX ON t` has no name.
  if (verb !== "CREATE" || !kind || /^(ON)?$/i.test(name)) return part("item", label, label);
  const items = listAt(tokens, next);
  if (kind === "function" && tokens[next]?.text === "(")
    return part(kind, name, `${label}(${items.map(parameterOf).join(", ")})`);
  return part(kind, name, label, head[at] === "TABLE" ? items.flatMap(columnOf) : []);
}

function scan({ text }: Lines): Scanned {
  const parts: Part[] = [];
  for (const part of statementsIn(text).map(partOf)) {
    const last = parts.at(-1);
    // A thousand inserts into one table are one entry.
    if (part.kind === "item" && last?.kind === "item" && last.name === part.name) last.end = part.end;
    else parts.push(part);
  }
  return { parts };
}

export const outline: OutlineRules = { ...scannedBy(scan), publicMeans: "everything", hasOverloads: true };
