// Makes the names in a value, a type or a default mean something where that code is put.

import type { TextEdit } from "../../base/edits";
import { editedRange } from "../../base/edits";
import { refuse } from "../../base/errors";
import { say } from "../../base/message";
import type { Workspace } from "../../base/workspace";
import type { ImportRequest } from "../../semantics/imports";
import {
  declarationOf,
  freeNames,
  isImported,
  isLocal,
  isName,
  lookUp,
  scopeOf,
} from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { withEdits } from "../capture";
import { Imports } from "../inline/imports";
import { Project } from "../inline/project";
import type { ImportEditors } from "../refactorings";
import type { SignatureProject } from "./project";
import type { Declaration } from "./rules";

/** The last name of `module.Type`, which no scope declares. */
const QUALIFIED_TYPES = "qualified_type.name nested_type_identifier.name scoped_type_identifier.name";

export class Names {
  private readonly imports: Imports;
  /** The files that may name a package which they do not import, or import one that they no longer use. */
  private readonly unresolved = new Set<string>();
  /** The imported names that are more than types. */
  private readonly values = new Set<string>();

  /** `ownImports` lead to the file of `home`, the selected declaration. */
  constructor(
    private readonly project: SignatureProject,
    private readonly home: Declaration,
    ownImports: Syntax[],
  ) {
    const { context, language } = project;
    const importEditors = async (): Promise<ImportEditors> => {
      const editors = await language.importEditors();
      const isType = ({ names }: ImportRequest): boolean =>
        names.length > 0 && !this.values.has(names[0]?.alias ?? names[0]?.name ?? "");
      return {
        removeImport: editors.removeImport,
        addImport: (at, path, request) =>
          editors.addImport(at, path, isType(request) ? { ...request, isType: true } : request),
      };
    };
    this.imports = new Imports(
      project.rules.importsTypesApart ? new Project(context, { ...language, importEditors }) : project,
      ownImports,
    );
  }

  /** The text of `code` at `at`, which is a call or a declaration. A name of the function's module is imported. */
  carry(code: Syntax, at: Syntax, isDeclaration = false): string {
    const edits = freeNames(code).flatMap((name) => {
      const own = declarationOf(name);
      // Another parameter, or a type parameter.
      if (own && isDeclaration && isLocal(own)) return [];
      return this.carryName(name, own, at) ?? [];
    });
    return editedRange(code.source.text, code, edits);
  }

  private carryName(name: Syntax, own: Syntax | undefined, at: Syntax): TextEdit | undefined {
    const { rules } = this.project;
    const { text, start, end } = name;
    const found = lookUp(text, at);
    // The user's own words mean what they mean at each place.
    const isGiven = !name.source.path;
    if ((isGiven && found) || (own && found === own) || name.standsIn(QUALIFIED_TYPES)) return undefined;
    const meant = isGiven ? lookUp(text, this.home.node) : own;
    const qualified = rules.qualified?.(name, meant, at);
    if (qualified) {
      this.unresolved.add(at.source.path);
      return { start, ...qualified };
    }
    if (meant && !scopeOf(meant).parent) {
      const module = !isImported(meant) && meant.source === this.home.name.source && this.moduleAt(at);
      if (module) return { start, end, text: module + text };
      if (isName(name)) this.values.add(text);
      if (this.imports.provide(meant, found, at)) return undefined;
    }
    if (found) refuse(say`${text} means something else at ${at.where}; rename one of them first`);
    if (own || !rules.isGlobal(name, at))
      refuse(say`${text} means nothing at ${at.where}; import it there first, or give another value`);
    if (rules.findsImports && name.source.text[end] === ".") this.unresolved.add(at.source.path);
    return undefined;
  }

  /** The `module.` of a call `module.function()`. */
  private moduleAt(at: Syntax): string | undefined {
    const path = at.parent as Syntax;
    const isQualified = at.standsIn("member_expression.property attribute.attribute scoped_identifier.name");
    return isQualified && !this.project.rules.ownerOf(this.home)
      ? path.text.slice(0, -at.text.length)
      : undefined;
  }

  /** Adds the imports that the carried code needs, and removes those whose last use is gone. */
  async appliedTo(given: Workspace, edited: string[]): Promise<Workspace> {
    const { context, language } = this.project;
    let workspace = await this.imports.appliedTo(given, edited, []);
    for (const path of this.project.rules.findsImports ? edited : []) {
      const [before, after] = [await this.project.source(path), await this.project.read(workspace, path)];
      // Only the compiler knows which import gave a name that the file does not declare.
      const wasImported = (name: Syntax): boolean =>
        freeNames(name).length > 0 && !declarationOf(name) && !this.project.rules.isGlobal(name, name);
      if ([...before.names].some(([text, names]) => !after.names.has(text) && names.some(wasImported)))
        this.unresolved.add(path);
    }
    for (const path of this.unresolved) {
      const { edits } = await (await language.importFixer())({ ...context, workspace }, path);
      workspace = withEdits(workspace, new Map([[path, edits]]));
    }
    return workspace;
  }
}
