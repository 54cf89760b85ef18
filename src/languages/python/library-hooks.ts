// Methods that no code of the project calls, because a library's base class does.

import type { Context } from "../../base/context";
import type { Syntax } from "../../syntax/tree";
import { Hierarchy, lineageOf, membersNamed } from "./rename/hierarchy";
import { placeOf } from "./rename/uses";
import { Navigator } from "./server/navigator";

/** The base that declares `member`, if it is a library's and no base of the project's own steps in. */
export async function libraryBaseWith(
  context: Context,
  owner: Syntax,
  member: string,
): Promise<string | undefined> {
  const navigator = await Navigator.open(context, owner.source.path);
  const found = await new Hierarchy(navigator).classAt(placeOf(owner));
  const bases = found ? lineageOf(found).filter((each) => each !== found) : [];
  const declaring = bases.filter((base) => membersNamed([base], member).length > 0);
  return declaring.some(({ name }) => navigator.isOwn(name)) ? undefined : declaring[0]?.name.text;
}
