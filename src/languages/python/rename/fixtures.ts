// pytest hands a fixture, or a parametrized value, to each parameter of the same name.

import { posix } from "node:path";
import { Refusal } from "../../../base/errors";
import { holds } from "../../../base/lines";
import { say } from "../../../base/message";
import type { Place } from "../../../base/places";
import { isUnder } from "../../../base/project";
import type { Syntax } from "../../../syntax/tree";
import { isTestFile } from "../file-names";
import { DEFINITIONS } from "../model";
import type { Navigator, Occurrence } from "../server/navigator";

const FIXTURE = /\bfixture\b/;

const isFixture = ({ role, decorators = "" }: Occurrence): boolean =>
  role === "definition" && FIXTURE.test(decorators) && !/\bname\s*=/.test(decorators);

async function isInjected(navigator: Navigator, { role, text, path, scope }: Occurrence): Promise<boolean> {
  if (role !== "parameter" || /^(self|cls)$/.test(text)) return false;
  const { text: owner = "", decorators = "" } = (await navigator.definitionAt({ path, offset: scope })) ?? {};
  return FIXTURE.test(decorators) || (owner.startsWith("test") && isTestFile(path));
}

/** One that lies in neither a test nor a conftest.py belongs to a plugin, which all tests see. */
function sees(path: string, fixture: Place): boolean {
  if (isTestFile(fixture.path)) return path === fixture.path;
  return posix.basename(fixture.path) !== "conftest.py" || isUnder(posix.dirname(fixture.path), path);
}

/** The definition whose `parametrize` names this parameter. */
function parametrizedIn(parameter: Syntax): Syntax | undefined {
  const names = new RegExp(`parametrize\\(\\s*[[(]?[\\w\\s,"']*\\b${parameter.text}\\b`);
  const namesIt = (decorator: Syntax): boolean => decorator.is("decorator") && names.test(decorator.text);
  return parameter.path().find((node) => node.children.some(namesIt));
}

/** The fixtures and the parameters that must keep the same name as those among `names`. */
export async function matchedByPytest(
  navigator: Navigator,
  names: Occurrence[],
  word: string,
): Promise<Place[]> {
  const all = [...(await navigator.everywhere(word)).values()];
  const fixtures = all.filter(isFixture);
  const parameters: Occurrence[] = [];
  for (const name of all) if (await isInjected(navigator, name)) parameters.push(name);
  const matched = new Set(names.filter((name) => isFixture(name) || parameters.includes(name)));
  for (const name of matched) {
    const seen = fixtures.filter((fixture) => sees(name.path, fixture));
    const table = isFixture(name) ? undefined : parametrizedIn(await navigator.nodeAt(name));
    const owner = await navigator.definitionAt({ path: name.path, offset: name.scope });
    if (!seen.length && !table && !/\bpatch\b/.test(owner?.decorators ?? ""))
      throw new Refusal(
        say`pytest matches "${word}" (${navigator.where(name)}) by its name, to a fixture outside the project`,
      );
    const isMatched = ({ path, offset }: Place): boolean =>
      isFixture(name) ? sees(path, name) : path === name.path && table !== undefined && holds(table, offset);
    for (const other of [...seen, ...parameters.filter(isMatched)]) matched.add(other);
  }
  return [...matched];
}

/** What the fixture behind a test's parameter returns or yields. */
export async function fixtureValue(navigator: Navigator, parameter: Syntax): Promise<Syntax | undefined> {
  const { path } = parameter.source;
  const name = (await navigator.namesIn(path, parameter.text)).find(
    ({ offset }) => offset === parameter.start,
  );
  if (!name || !(await isInjected(navigator, name)) || parametrizedIn(parameter)) return undefined;
  const [nearest] = [...(await navigator.everywhere(name.text)).values()]
    .filter((each) => isFixture(each) && sees(path, each) && each.offset !== name.scope)
    .sort((a, b) => Number(b.path === path) - Number(a.path === path) || b.path.length - a.path.length);
  const body = nearest && (await navigator.nodeAt(nearest)).parent?.get("body");
  const [result, another] = body?.find("return_statement yield", DEFINITIONS) ?? [];
  return another ? undefined : result?.children[0];
}
