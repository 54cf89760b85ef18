// Finds the declarations that must change together, and all their uses.

import { keyOf } from "../../base/places";
import { declarationOf, isImported, isLocal, mentionsOf, nameAt } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import type { SignatureProject } from "./project";
import { placeOf } from "./project";
import { type Declaration, type FoundUse, type Mention, REPLACED, type Use } from "./rules";

export interface Family {
  declarations: Declaration[];
  uses: FoundUse[];
  /** The names that imports give it. */
  imports: Syntax[];
}

const FAKE = /^_*(Fake|Mock|Stub|Dummy)(.+)/;

export const obstacleAt = (at: Syntax, reason: string, seesArguments?: boolean): FoundUse => ({
  ...placeOf(at),
  at,
  use: { kind: "obstacle", reason, seesArguments },
});

/** One mention for each place. An answer that is sure counts before one that is not. */
function distinct(mentions: Mention[]): Mention[] {
  const byPlace = new Map<string, Mention>();
  for (const mention of mentions) {
    const key = keyOf(placeOf(mention.name));
    if (byPlace.get(key)?.isUnknown !== false)
      byPlace.set(key, { ...mention, isUnknown: !!mention.isUnknown });
  }
  return [...byPlace.values()];
}

class Search {
  readonly declarations = new Map<string, Declaration>();
  readonly uses = new Map<string, FoundUse>();
  readonly imports: Syntax[] = [];
  private readonly seen = new Set<string>();
  /** The names of functions that are put in the place of one of ours. */
  readonly replacements = new Map<Syntax, FoundUse>();

  constructor(private readonly project: SignatureProject) {}

  has(name: Syntax): boolean {
    return this.seen.has(keyOf(placeOf(name)));
  }

  async from(root: Declaration): Promise<void> {
    for (const mention of distinct(await this.project.rules.mentions(this.project, root)))
      await this.visit(mention, root);
  }

  private async visit(
    { name, isImport, isUnknown }: Mention,
    root: Declaration,
    receivers?: number,
  ): Promise<void> {
    const { project } = this;
    const place = placeOf(name);
    if (this.has(name)) return;
    if (!isUnknown) this.seen.add(keyOf(place));
    const declared = project.rules.declarationsAt(name);
    if (declared.length && !isUnknown) {
      for (const each of declared) {
        this.declarations.set(keyOf(placeOf(each.node)), each);
        // A function expression may call itself by a name of its own.
        const inner = each.node.get("name");
        if (inner && inner !== name)
          for (const call of mentionsOf(inner)) await this.visit({ name: call }, root);
      }
      return;
    }
    if (isImport || isImported(name)) {
      const local = isImported(name) && declarationOf(name);
      if (local) this.imports.push(local);
      return;
    }
    let use = await project.rules.useAt(project, name, root);
    this.uses.delete(keyOf(place));
    // Of a value of unknown type, only a call is likely to be of a function.
    if (!use || (isUnknown && use.kind !== "call")) return;
    if (receivers !== undefined && "receivers" in use)
      use = { ...use, receivers: receivers || use.receivers };
    if (use.kind === "alias") return this.follow(use, root);
    const at = nameAt(await project.source(place.path), place.offset) ?? name;
    const found = {
      ...place,
      at,
      use,
      doubt: isUnknown ? "it is called on a value of unknown type" : undefined,
    };
    if (use.kind === "replacement") this.replacements.set(use.name, found);
    else this.uses.set(keyOf(place), found);
  }

  private async follow({ name, receivers }: Use & { kind: "alias" }, root: Declaration): Promise<void> {
    this.seen.add(keyOf(placeOf(name)));
    const near = mentionsOf(name).map((each) => ({ name: each }));
    const afar = isLocal(name) ? [] : await this.project.usesOf(name);
    for (const mention of distinct([...afar, ...near])) await this.visit(mention, root, receivers);
  }
}

/** The methods of a test's classes that stand in for this one's, with nothing but their names to say so. */
async function fakesOf(project: SignatureProject, selected: Declaration): Promise<Declaration[]> {
  const { inherits, ownerOf, declarationsAt } = project.rules;
  const { name, parameters } = selected;
  const owner = ownerOf(selected);
  if (!inherits || !owner || /^(constructor|__\w+__)$/.test(name.text)) return [];
  return (await project.everywhere(name.text)).flatMap(declarationsAt).filter((each) => {
    const [, prefix, imitated = ""] = FAKE.exec(ownerOf(each) ?? "") ?? [];
    return (
      prefix && owner.endsWith(imitated) && each.parameters.length === parameters.length && !inherits(each)
    );
  });
}

export async function familyOf(project: SignatureProject, selected: Declaration): Promise<Family> {
  const { rules } = project;
  const search = new Search(project);
  await search.from(selected);
  for (const fake of await fakesOf(project, selected)) if (!search.has(fake.name)) await search.from(fake);
  const others: FoundUse[] = [];
  for (const [name, { at }] of search.replacements) {
    if (name === at || !search.has(name)) {
      const definition = await project.definitionOf(name);
      const [joined] = definition ? rules.declarationsAt(definition) : [];
      if (!joined) others.push({ ...placeOf(at), at, use: REPLACED });
      else if (!search.has(joined.name)) await search.from(joined);
    }
    search.uses.delete(keyOf(placeOf(name)));
  }
  const declarations = [...search.declarations.values()];
  others.push(...((await rules.otherUses?.(project, declarations)) ?? []));
  return { declarations, uses: [...search.uses.values(), ...others], imports: search.imports };
}
