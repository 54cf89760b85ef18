// A block is named by its address, as in `aws_s3_bucket.logs`, `var.region` or `module.vpc`.
import type { Declaration, Kind, Node, OutlineRules, Rule } from "../syntax/outline-rules";
import { childOfType, childrenOfType, unquote } from "../syntax/rules";

const KINDS = new Map<string, Kind>([
  ["variable", "variable"],
  ["output", "constant"],
]);
/** The grammar does not know `provider::aws::arn_parse(…)`. */
const PROVIDER_FUNCTION = /\bprovider::[\w-]+::/g;

const nameOf = (node: Node): string => node.firstNamedChild?.text ?? "";

const block: Rule = (node, { parent, file, read }) => {
  const [type = "", ...labels] = childrenOfType(node, "identifier", "string_lit").map(unquote);
  const body = childOfType(node, "body");
  const attributes = childrenOfType(body, "attribute");
  if (!parent && type === "locals")
    return attributes.flatMap(read).map(
      (local): Declaration => ({
        ...local,
        kind: "constant",
        name: `local.${nameOf(local.node)}`,
        public: false,
        signature: [`local.${nameOf(local.node)}`],
      }),
    );
  const source = !parent && type === "module" && attributes.find((each) => nameOf(each) === "source");
  // A query or a user name in an address may be a key.
  if (source) file.imports.push(unquote(source.lastNamedChild as Node).replace(/\?.*|(?<=\/\/)[^/]*@/gs, ""));
  const prefix =
    type === "resource" || (parent && type === "dynamic") ? [] : [type.replace(/^variable$/, "var")];
  return {
    kind: (!parent && KINDS.get(type)) || "struct",
    name: [...prefix, ...labels].join("."),
    node,
    public: !parent && KINDS.has(type),
    signature: [[type, ...labels.map((label) => `"${label}"`)].join(" ")],
    members: body,
  };
};

export const outline: OutlineRules = {
  grammar: "hcl",
  publicMeans: "a `variable` or an `output`",
  hasOverloads: true,
  mask: (text) => text.replace(PROVIDER_FUNCTION, (name) => name.replaceAll(":", "_")),
  comments: ["comment"],
  transparent: ["body"],
  opaque: ["string_lit", "quoted_template", "heredoc_template"],
  strings: ["string_lit", "quoted_template", "heredoc_template"],
  editing: { indent: "  " },
  declarations: {
    block,
    attribute: (node) => ({
      kind: "field",
      name: node.firstNamedChild as Node,
      node,
      signature: [nameOf(node)],
    }),
  },
  landmarks: {},
};
