import type { ChangeSet } from "../../base/change-set";
import type { Workspace } from "../../base/workspace";
import type { Fitting } from "../../refactor/fit";
import { fit, narrowed } from "../../refactor/fit";
import type { SelectedSymbol } from "../../refactor/select";
import { selectIn } from "../../refactor/select";
import type { Site } from "../../refactor/site";
import { siteOf } from "../../refactor/site";
import { Layout } from "../../syntax/layout";
import { literalsOf } from "../../syntax/literals";
import type { ParsedFile } from "../../syntax/read-symbols";
import { languageFor, withFile } from "../select";
import type { PartSite } from "./parts";
import { partSiteOf } from "./parts";

/** `change` gives its fittings in order, as `changePart` does for a symbol that has no node. */
export async function changeAt(
  workspace: Workspace,
  path: string,
  selector: string | ((file: ParsedFile) => SelectedSymbol),
  changePart: (site: PartSite) => Fitting[],
  change: (site: Site) => Fitting[],
): Promise<ChangeSet> {
  const text = workspace.text(path);
  const language = await languageFor(workspace, path);
  const layout = new Layout(text, await literalsOf(text, language), language);
  const warnings: string[] = [];
  const { target, fittings } = await withFile(workspace, path, (file) => {
    const selected = typeof selector === "string" ? selectIn(file, path, selector) : selector(file);
    if (selected.symbol.part)
      return { target: selected.description, fittings: changePart(partSiteOf(selected, file, layout)) };
    const site = siteOf(selected, file, layout, warnings);
    return { target: site.description, fittings: change(site) };
  });
  const edits = narrowed(text, await fit(text, language, fittings));
  return { target, files: new Map([[path, { edits }]]), warnings };
}
