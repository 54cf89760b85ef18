// Whether an expression gives the same result, and does the same, when it is evaluated later.
import { changes, declarationOf, isAssigned, isImported, isName, mentionsOf, scopeOf } from "./scopes";
import { refuse, type Syntax } from "./tree";

/** What evaluating an expression involves. Each field holds the first part of it that is of that kind. */
export interface Traits {
  value: Syntax;
  effect?: Syntax;
  identity?: Syntax;
  read?: Syntax;
  failure?: Syntax;
  /** The variables that it reads, and those whose contents it looks at. */
  operands: Syntax[];
  inspected: Syntax[];
}

/** What lies between where a value is evaluated and one of its uses. */
export interface Route {
  use: Syntax;
  /** All that may be evaluated in between. */
  passed: Syntax[];
  /** What the language may evaluate before the use, or after it. */
  unordered: Syntax[];
  closure?: Syntax;
  loop?: Syntax;
  branch?: Syntax;
  guard?: Syntax;
}

const CONSTRUCTOR = /^(constructor|__init__)$/;

export const evaluated = (node: Syntax): Syntax[] => node.all(node.dialect.functions);
const functionOf = (node: Syntax): Syntax | undefined => node.parent?.closest(node.dialect.functions);
const isMember = (node: Syntax): boolean => node.is(node.dialect.member[0]);
const isCallee = (node: Syntax): boolean => node.standsIn(`${node.dialect.call}.function`);
const rootOf = (node: Syntax): Syntax =>
  node.children[0]?.standsIn(node.dialect.objects) ? rootOf(node.children[0]) : node;

/** The assignments in this file to any member of the same name. */
function assignmentsTo(member: Syntax): Syntax[] {
  const name = member.get(member.dialect.member[2])?.text ?? "";
  return (member.source.names.get(name) ?? []).flatMap(({ parent }) =>
    parent && isMember(parent) && isAssigned(parent) ? [parent] : [],
  );
}

function isOfModule(member: Syntax): boolean {
  const root = rootOf(member);
  const declaration = declarationOf(root);
  return (
    isName(root) && (!declaration || isImported(declaration) || declaration.standsIn("enum_declaration"))
  );
}

/** Such as `Math.PI`, `time.Second` or a member of an enum. */
function isConstantMember(member: Syntax): boolean {
  const isConstant = /^[\w$]+\.\p{Lu}\w*$/u.test(member.text) && !/^os\.(Args|Std)/.test(member.text);
  return isConstant && isOfModule(member) && !assignmentsTo(member).length;
}

/** A method, or a field of the receiver that only its constructor sets. */
function isSettled(member: Syntax): boolean {
  const isSet = assignmentsTo(member).some(
    (each) => !CONSTRUCTOR.test(functionOf(each)?.get("name")?.text ?? ""),
  );
  const isOwn = /^(this|self)\.[#\w$]+$/.test(member.text) && member.standsIn(member.dialect.objects);
  return (
    !isSet &&
    (isCallee(member) || isOwn || (isOfModule(member) && isCallee(member.through(member.dialect.objects))))
  );
}

const readsMemory = (node: Syntax): boolean =>
  isMember(node) ? !isConstantMember(node) : node.dialect.reads(node);

function writesTo(name: Syntax): Syntax[] {
  const declaration = declarationOf(name);
  if (!declaration)
    return (name.source.names.get(name.text) ?? []).filter(
      (each) => isName(each) && isAssigned(each) && !declarationOf(each),
    );
  // In Python, the first assignment may be one in a function, after `global`.
  const isRemote =
    isAssigned(declaration) &&
    functionOf(declaration) !== scopeOf(declaration).closest(name.dialect.functions);
  return [...(isRemote ? [declaration] : []), ...mentionsOf(declaration).filter(changes)];
}

/** Whether a call could change the variable. */
function isExposed(name: Syntax): boolean {
  const declaration = declarationOf(name);
  const home = declaration && scopeOf(declaration).closest(name.dialect.functions);
  return writesTo(name).some(
    (write) => functionOf(write) !== home || (name.dialect.lends?.(write) === true && !name.dialect.shadows),
  );
}

/** A `var`, like a loop variable before Go 1.22, is one variable for all the rounds of a loop. */
function isSharedByRounds(name: Syntax): boolean {
  const holder = declarationOf(name)?.through(name.dialect.patterns).parent;
  const isShared =
    holder?.is("range_clause") || holder?.standsIn("variable_declaration") || holder?.tokens.includes("var");
  return isShared === true && name.path().some((node) => node.standsIn(node.dialect.repeated));
}

export function traitsOf(value: Syntax): Traits {
  const { dialect } = value;
  // A Rust closure takes what it captures when it is made.
  const parts = evaluated(value);
  const names = (dialect.shadows ? value.all() : parts).filter(isName);
  const operands = names.filter((name) => !value.contains(declarationOf(name) ?? value.source.root));
  return {
    value,
    effect: parts.find((part) => dialect.hasEffect(part) || part.is(dialect.exits) || isAssigned(part)),
    identity: parts.find((part) => dialect.allocates(part)),
    read: parts.find(readsMemory),
    failure: parts.find((part) => dialect.canFail?.(part)),
    operands,
    inspected: operands.filter((name) =>
      name.path().some((part) => value.contains(part) && dialect.inspects?.(part)),
    ),
  };
}

/** Whether it is the same wherever and however often it is evaluated. */
export const isTimeless = ({ effect, identity, read, failure, operands, inspected }: Traits): boolean =>
  !effect &&
  !identity &&
  !read &&
  !failure &&
  !inspected.length &&
  operands.every((name) => !writesTo(name).length);

/** The way to `use` from the end of `origin`, or from the start of `origin` if that contains it. */
export function routeTo(use: Syntax, origin: Syntax): Route {
  const { dialect } = use;
  const route: Route = { use, passed: [], unordered: [] };
  const isInside = origin.contains(use);
  const pass = (node: Syntax): void => {
    if (isInside || node.start >= origin.end) for (const part of evaluated(node)) route.passed.push(part);
  };
  if (use.source !== origin.source) return { ...route, closure: use.source.root };
  for (let node = use; node !== origin && !(!isInside && node.contains(origin)); ) {
    const outer = dialect.skipsToOuter?.(node);
    if (outer) {
      node = outer;
      continue;
    }
    const parent = node.parent as Syntax;
    const isShared = !isInside && parent.contains(origin);
    if (parent.is(dialect.functions) && !isShared) route.closure ??= parent;
    if (node.standsIn(dialect.repeated) || dialect.isRepeated?.(node)) {
      route.loop ??= parent;
      if (!isShared) pass(parent);
    }
    if (dialect.isConditional(node)) route.branch ??= node;
    if (node.standsIn(dialect.guarded ?? "")) route.guard ??= parent;
    const isLoose =
      dialect.hasLooseOrder &&
      !/^(block|statement_list|source_file|(if|for|\w+_switch)_statement|\w+_case|\w+_declaration|var_spec_list)$/.test(
        parent.type,
      );
    for (const sibling of parent.children) {
      if (sibling === node || (sibling.field === "consequence" && node.field === "alternative")) continue;
      const isBefore = parent.is(dialect.rightFirst ?? "")
        ? sibling.field === "right"
        : parent.is("conditional_expression")
          ? sibling === parent.children[1]
          : sibling.end <= node.start;
      // The target of an assignment is only written afterwards.
      if (
        isBefore &&
        sibling.standsIn(dialect.writes) &&
        !sibling.standsIn("augmented_assignment_expression augmented_assignment")
      )
        for (const target of sibling.is(dialect.patterns) ? sibling.children : [sibling])
          target.children.forEach(pass);
      else if (isBefore) pass(sibling);
      else if (isLoose) route.unordered.push(...evaluated(sibling));
    }
    node = parent;
  }
  return route;
}

/** Whether this writes to memory, or may. The target of an assignment that is still under way does not. */
function disturbs(node: Syntax, use: Syntax): boolean {
  if (node.dialect.hasEffect(node))
    return !(
      node.is("assignment_expression augmented_assignment_expression update_expression") &&
      node.children[0]?.is("identifier")
    );
  return !isName(node) && !node.is(node.dialect.patterns) && isAssigned(node) && !isPending(node, use);
}

const isPending = (target: Syntax, use: Syntax): boolean =>
  target.through(target.dialect.patterns).parent?.contains(use) === true &&
  target.standsIn("augmented_assignment_expression augmented_assignment");

function refuseChangedOperands({ operands, inspected, read }: Traits, route: Route, subject: string): void {
  const { use, closure } = route;
  const passed = [...route.passed, ...route.unordered];
  const between = new Set(passed);
  const call = passed.find((node) => disturbs(node, use));
  for (const name of operands) {
    const writes = writesTo(name).filter((write) => write !== name);
    const isLater = (write: Syntax): boolean =>
      write.source !== name.source ||
      write.start > name.start ||
      functionOf(write) !== functionOf(name) ||
      name.path().some((node) => node.standsIn(node.dialect.repeated) && node.contains(write));
    const write = writes.find((each) =>
      closure ? isLater(each) : between.has(each) && (route.loop || !isPending(each, use)),
    );
    if (write) refuse(`${name.text} may change at ${write.where}, before ${subject} is used at ${use.where}`);
    if (call && isExposed(name))
      refuse(`${call.brief} at ${call.where} may change ${name.text} before ${subject} is used`);
    if (closure && (isExposed(name) || isSharedByRounds(name)))
      refuse(`${name.text} may have changed by the time that ${subject} is used at ${use.where}`);
  }
  for (const name of inspected) {
    const others = closure
      ? mentionsOf(declarationOf(name) ?? name).filter(({ start }) => start > name.start)
      : passed;
    const touch = others.find((each) => {
      const whole = each.through(each.dialect.objects);
      const isHanded =
        whole.standsIn("argument_list arguments") &&
        !/^(len|print|isinstance|str|repr|console\.\w+)$/.test(
          whole.parent?.parent?.get("function")?.text ?? "",
        );
      return (
        each.text === name.text &&
        isName(each) &&
        (isHanded || (whole !== each && (isCallee(whole) || isAssigned(whole))))
      );
    });
    if (touch) refuse(`the contents of ${name.text} may change at ${touch.where}, before ${subject} is used`);
  }
  if (!read) return;
  if (closure) refuse(`${read.brief} may have changed by the time that ${subject} is used at ${use.where}`);
  const change = passed.find((node) => disturbs(node, use));
  if (change) refuse(`${change.brief} at ${change.where} may change ${read.brief} before ${subject} is used`);
}

/** The first thing on the way whose order matters to an expression with effects. */
function obstacle({ value, effect }: Traits, { passed }: Route): Syntax | undefined {
  const written = new Set(
    evaluated(value)
      .filter((part) => isName(part) && changes(part))
      .map(({ text }) => text),
  );
  return passed.find((node) => {
    if (node.dialect.hasEffect(node) || node.is(node.dialect.exits)) return true;
    if (!effect) return false;
    if (isName(node)) return written.has(node.text) || isExposed(node);
    return isAssigned(node) || (readsMemory(node) && !(isMember(node) && isSettled(node)));
  });
}

/** Refuses unless the value can be evaluated at the end of each route instead. `subject` names it. */
export function refuseIfUnmovable(traits: Traits, routes: Route[], subject: string): void {
  const { effect, identity, failure, read, value } = traits;
  const single = effect ?? identity;
  const why = effect ? `${effect.brief} may have effects` : `${identity?.brief} makes a new object each time`;
  if (single && routes.length > 1) refuse(`${why}, and ${subject} is used ${routes.length} times`);
  if (effect && !routes.length) refuse(`${why}, which would be lost, as ${subject} is never used`);
  for (const route of routes) {
    const { use, closure, loop, guard } = route;
    if (single && (closure || loop))
      refuse(`${why}, and ${subject} is used in ${closure ? "another function" : "a loop"} at ${use.where}`);
    if (guard && (effect || failure || read))
      refuse(`a failure of ${value.brief} would be handled by the statement at ${guard.where}`);
    // Python's operators make a new list of two others.
    const whole = use.through(use.dialect.objects);
    if (
      traits.inspected.length &&
      value.bare.is("binary_operator") &&
      (routes.length > 1 || loop || closure) &&
      whole !== use &&
      (isCallee(whole) || isAssigned(whole))
    )
      refuse(`${value.brief} may make a new object each time, which ${use.where} may change`);
    refuseChangedOperands(traits, route, subject);
  }
  const [first] = routes;
  const ordered = effect ?? failure;
  if (!first || !ordered) return;
  const risk = effect ? why : `${ordered.brief} may fail`;
  if (first.branch || first.closure)
    refuse(`${risk}, and the use of ${subject} at ${first.use.where} does not always run`);
  const passed = obstacle(traits, first);
  if (passed) refuse(`${risk}, and would move past ${passed.brief} at ${passed.where}`);
}
