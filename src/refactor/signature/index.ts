// Changes a function's parameters, with every declaration that must match it and every call.
//
//   function post(amount, memo)      'memo, amount, urgent'      function post(memo, amount, urgent)
//   post(5, "rent")                  --value urgent=false        post("rent", 5, false)

import { editsBetween, mapOffset, sortedEdits } from "../../base/edits";
import { Failure, refuse } from "../../base/errors";
import type { Wording } from "../../base/message";
import { say } from "../../base/message";
import type { Place } from "../../base/places";
import { compareText } from "../../base/text";
import type { Workspace } from "../../base/workspace";
import { fileOf, modelOf } from "../../semantics/model";
import { isImported, lookUp, mentionsOf } from "../../semantics/scopes";
import type { Syntax } from "../../syntax/tree";
import { withEdits } from "../capture";
import type { Changes } from "../changes";
import type { UnsureChoices } from "../unsure";
import { needsValue } from "./arguments";
import type { Action } from "./calls";
import { rewriteCall, wrapValue } from "./calls";
import { bindersIn, rewriteDeclaration } from "./declarations";
import type { Doubt } from "./doubts";
import { decide, fits, likelihoodIn } from "./doubts";
import type { Editor } from "./editor";
import { Dropped } from "./editor";
import { Names } from "./names";
import { settleOrphans } from "./orphans";
import { isCompatible, keyOfPlan, losesDefault, planFor, suits } from "./plans";
import { placeOf, SignatureProject } from "./project";
import type { Plan, Request } from "./request";
import { readRequest } from "./request";
import { Rewrites } from "./rewrites";
import type { Declaration, FoundUse } from "./rules";
import type { Family } from "./search";
import { familyOf } from "./search";

/** A class stands for its constructor, and a call for what it calls. */
async function selectedAt(
  project: SignatureProject,
  place: Place,
  description: Wording,
): Promise<Declaration> {
  const { rules } = project;
  const declaredBy = (name: Syntax | undefined): Declaration | undefined => {
    const all = name ? [name, ...(rules.standsFor?.(name) ?? [])].flatMap(rules.declarationsAt) : [];
    return all.findLast(({ body }) => body) ?? all[0];
  };
  const name = await project.nodeAt(place);
  const found = declaredBy(name) ?? declaredBy(name && (await project.definitionOf(name)));
  if (!found)
    throw new Failure(say`${description} has no parameter list; name a function, a method or a constructor`);
  return found;
}

/** What in the declarations themselves relies on the old list. */
async function reliances(project: SignatureProject, plans: Plan[], matters: boolean): Promise<Doubt[]> {
  const { rules } = project;
  const doubts: Doubt[] = [];
  for (const plan of plans) {
    const { declaration, slots, absorbs } = plan;
    const { name, node, parameters } = declaration;
    const broken = node.find("ERROR")[0];
    if (
      broken &&
      (broken.start < declaration.list.end ||
        slots.some((slot) => slot.name !== slot.old?.name && slot.old) ||
        slots.length < parameters.length)
    )
      refuse(say`a syntax error at ${broken.where} hides the parameters of ${name.text}; fix it first`);
    const reason = matters
      ? await rules.reliance(project, declaration, (caller) => suits(plan, caller))
      : undefined;
    if (reason) doubts.push({ ...placeOf(name), reason });
    const renames = parameters.some(
      (old) => !slots.some((slot) => slot.old === old && slot.name === old.name),
    );
    const rest = absorbs && matters ? parameters.filter(({ kind }) => kind !== "plain") : [];
    const reader =
      rules.reflectionIn?.(declaration, renames, matters) ??
      rest
        .flatMap(bindersIn)
        .flatMap(mentionsOf)
        .find((use) => !/splat|spread/.test(use.parent?.type ?? ""));
    if (reader) doubts.push({ ...placeOf(reader), reason: "it reads the arguments without naming them" });
  }
  return doubts;
}

/** An override may have other parameters, so a call follows the declaration that it resolves to. */
function planChooser(
  project: SignatureProject,
  change: Plan,
  plans: Plan[],
): (found: FoundUse) => Promise<Plan> {
  const own = plans.filter(({ absorbs }) => !absorbs);
  const areAlike = new Set(own.map(keyOfPlan)).size <= 1;
  const byName = new Map(own.map((plan) => [plan.declaration.name, plan]));
  return async ({ use, at, doubt }) => {
    if (areAlike) return change;
    const resolved = doubt ? undefined : byName.get((await project.definitionOf(at)) as Syntax);
    const candidates = [resolved ?? change, change, ...own];
    return (
      candidates.find(({ declaration }) => use.kind !== "call" || fits(declaration, use)) ??
      resolved ??
      change
    );
  };
}

const altersCalls = ({ slots, declaration }: Plan): boolean =>
  slots.some(needsValue) || slots.length < declaration.parameters.length;

/** Sorts the uses into those that are rewritten and those that the user has to decide on. */
async function triage(
  project: SignatureProject,
  editor: Editor,
  change: Plan,
  { uses, declarations }: Family,
): Promise<[Action[], Doubt[]]> {
  const plans = [...editor.plans.values()];
  const matters = !isCompatible(change, project.rules);
  const planAt = planChooser(project, change, plans);
  const actions: Action[] = [];
  const doubts = await reliances(project, plans, matters);
  let isUnlikely: Awaited<ReturnType<typeof likelihoodIn>> | undefined;
  for (const found of uses) {
    const { use, at, path, offset, doubt } = found;
    const plan = await planAt(found);
    const add = (reason: string, outcome?: Action | string, isUnlikely?: boolean): number =>
      doubts.push({
        path,
        offset,
        isUnlikely,
        ...(typeof outcome === "string" ? { reason: outcome } : { reason, action: outcome }),
      });
    if (use.kind === "obstacle" && (matters || (use.seesArguments && altersCalls(change)))) add(use.reason);
    if (use.kind === "value" && !(use.caller && suits(plan, use.caller))) {
      // `list.map(f)` would pass an index for the new parameter.
      const isOverfed = use.getsMoreArguments && plan.slots.some(({ old }) => !old);
      const outcome = matters || isOverfed ? wrapValue(editor, plan, use, at) : undefined;
      if (!matters && typeof outcome === "function") actions.push(outcome);
      else if (outcome)
        add("it is used as a value; including it wraps it in a function with the old parameters", outcome);
    }
    if (use.kind !== "call") continue;
    const isMisfit = doubt !== undefined && !fits(plan.declaration, use);
    // Only where any number of arguments is allowed can a call that does not fit be one of ours.
    const outcome = isMisfit && !project.rules.omitted ? undefined : rewriteCall(editor, plan, use, at);
    if (!outcome) continue;
    if (doubt) {
      isUnlikely ??= await likelihoodIn(project, declarations);
      add(doubt, outcome, isUnlikely(found, use));
    } else if (typeof outcome === "string") add(outcome);
    else actions.push(outcome);
  }
  return [actions, doubts];
}

/** A parameter that declares a member takes that member's uses along. */
async function withMemberRenamed(
  project: SignatureProject,
  { slots }: Plan,
  request: Request,
  place: Place,
): Promise<[Workspace, Request, Place] | undefined> {
  const slot = slots.find(
    ({ old, name }) => old?.pattern && name !== old.name && modelOf(old.pattern).isAttribute?.(old.pattern),
  );
  const pattern = slot?.old?.pattern;
  if (!slot || !pattern) return undefined;
  const { context, language } = project;
  const { edits } = await (await language.renamer()).rename(
    context,
    placeOf(pattern),
    pattern.text,
    slot.name,
  );
  const from = request.from?.filter((pair) => pair.split("=")[0]?.trim() !== slot.name);
  const { offset } = mapOffset(place.offset, sortedEdits(edits.get(place.path) ?? []));
  return [withEdits(context.workspace, edits), { ...request, from }, { ...place, offset }];
}

async function changed(
  project: SignatureProject,
  place: Place,
  description: Wording,
  request: Request & UnsureChoices,
): Promise<[Workspace, Wording[]]> {
  const { context, rules } = project;
  const selected = await selectedAt(project, place, description);
  const change = await readRequest(project, selected, request);
  const renamed = await withMemberRenamed(project, change, request, place);
  if (renamed) {
    const [workspace, rest, moved] = renamed;
    return changed(
      new SignatureProject({ ...context, workspace }, project.language),
      moved,
      description,
      rest,
    );
  }
  const prepared =
    (altersCalls(change) || !isCompatible(change, rules)) && (await rules.prepared?.(project, selected));
  if (prepared) {
    const next = new SignatureProject({ ...context, workspace: prepared.workspace }, project.language);
    const [workspace, warnings] = await changed(next, prepared.place, description, request);
    return [workspace, [prepared.warning, ...warnings]];
  }

  const family = await familyOf(project, selected);
  family.uses.sort((a, b) => compareText(a.path, b.path) || a.offset - b.offset);
  const places = [...family.declarations.map(({ name }) => name), ...family.uses.map(({ at }) => at)];
  const files = new Set(places.map(fileOf));
  for (const file of files) if (!file.siblings.length) await project.joinPackage(file);
  const owner = rules.ownerOf(selected);
  const ownerImports = [...files]
    .flatMap(({ root }) => (owner && lookUp(owner, root)) || [])
    .filter(isImported);
  const editor: Editor = {
    rules,
    plans: new Map(family.declarations.map((each) => [each.node, planFor(each, change, rules)])),
    rewrites: new Rewrites(),
    names: new Names(project, selected, [...family.imports, ...ownerImports]),
    dropped: new Dropped(),
    temporaries: new Map(),
  };
  const [actions, doubts] = await triage(project, editor, change, family);
  for (const action of [...actions, ...decide(context.workspace, selected.name.text, doubts, request)])
    action();
  await settleOrphans(project, editor);
  for (const plan of editor.plans.values()) rewriteDeclaration(editor, plan);

  const edits = editor.rewrites.edits();
  const warnings = change.slots
    .filter((slot) => losesDefault(slot) && slot.isOptional && !slot.value && actions.length)
    .map(({ name }) => `the calls that left out ${name} now pass its old default`);
  const after = await editor.names.appliedTo(withEdits(context.workspace, edits), [...edits.keys()]);
  await rules.refuseIfCaptured?.(project, selected, after);
  return [after, warnings];
}

/** `place` is where the selected name starts. */
export async function changeSignatureAt(
  project: SignatureProject,
  place: Place,
  description: Wording,
  request: Request & UnsureChoices,
): Promise<Changes> {
  const { workspace } = project.context;
  const [after, warnings] = await changed(project, place, description, request);
  const paths = after.changed.filter((path) => after.read(path) !== workspace.read(path));
  const files = new Map(
    paths.map((path) => [path, { edits: editsBetween(workspace.text(path), after.text(path)) }]),
  );
  return { files, warnings };
}
