import { expect, test } from "vitest";
import { edit, errorCodes, op, repository } from "../support/ops";

const chart = {
  "c/Chart.yaml": "name: c\n",
  "c/templates/plain.yaml": "a: 1\n",
  "c/templates/d.yaml": `spec:
  {{- if .Values.a }}
  a: 1
  {{- end }}
  {{- /* if this were code, it would need an end */}}
  rule: {{\`{{ if .Alert }}x{{ end }}\`}}
`,
};
const jinja = {
  "meta.yaml": `{% set name = "x" %}
{% if win %}
a: 1
{% endif %}
`,
};

test.each([
  [
    "a block added to a Helm template",
    chart,
    "c/templates/d.yaml",
    "{{- end }}\n  {{- if .Values.b }}\n  b: 2",
    [],
  ],
  ["the first tag of a Helm template", chart, "c/templates/plain.yaml", "{{- toYaml .Values.b }}", []],
  ["a Helm block with no end", chart, "c/templates/plain.yaml", "{{- range .Values.b }}", ["unclosed-block"]],
  ["a Helm tag with no end", chart, "c/templates/d.yaml", "b: {{ .Values.b", ["unclosed-tag"]],
  ["an end too many", chart, "c/templates/d.yaml", "{{ end }}", ["unexpected-end"]],
  ["a loop added to Jinja", jinja, "meta.yaml", "{% for x in y %}\n- {{ x }}\n{% endfor %}", []],
  ["a Jinja end with no block", jinja, "meta.yaml", "{% endfor %}", ["unexpected-end"]],
  [
    "bad YAML in a file whose strings hold tags",
    { "p.yml": 'b: "{{ x }}"\na: 1\n' },
    "p.yml",
    "a: 2",
    ["DUPLICATE_KEY"],
  ],
])("%s", async (_name, files, path, added, codes) => {
  const { verdict } = await edit(repository(files), path, "a: 1", `a: 1\n${added}`);
  expect(verdict.errors.map(({ code }) => code)).toEqual(codes);
});

test("a template by its extension has a checker", async () => {
  const plan = await op(repository(), ["write", "_helpers.tpl"], '{{- define "name" -}}\nx\n');
  expect(errorCodes(plan)).toEqual(["_helpers.tpl:1 unclosed-block"]);
});

test.each([
  ["<% [2, 4].each do |n| %>\nvar a<%= n %> = [][]int{{1}, {{2}}\n<% end %>\n", []],
  ["// 100%\n<%= size\n", ["int.go.erb:2 unclosed-tag"]],
])("a generator's template in ERB has its tags checked: %j", async (text, errors) => {
  expect(errorCodes(await op(repository(), ["write", "int.go.erb"], text))).toEqual(errors);
});
