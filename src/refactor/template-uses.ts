// Members that a template reads by name, as in `{{ user.name }}`.

import { linesOf, type Place, wordOffsets } from "../base/places";
import type { Workspace } from "../base/workspace";

const TEMPLATE = /\.(html?|gohtml|gotmpl|tmpl|tpl|j2|jinja2?|njk|liquid|tera|hbs|mustache|ejs)$/;
const ACTION = /\{\{[^{}]*\}\}|\{%[^{}]*%\}|<%[^%]*%>/g;

/** `sources` are the files of code whose strings may be templates too. */
export async function templateUses(workspace: Workspace, name: string, sources?: RegExp): Promise<Place[]> {
  const paths = (await workspace.filesContaining(name)).filter(
    (path) => TEMPLATE.test(path) || sources?.test(path),
  );
  return paths.flatMap((path) =>
    [...linesOf(workspace, path).text.matchAll(ACTION)].flatMap(({ 0: action, index }) =>
      wordOffsets(action, name)
        .filter((offset) => action[offset - 1] === ".")
        .map((offset) => ({ path, offset: index + offset })),
    ),
  );
}
