// Build constraints: which files a configuration compiles, and a configuration that compiles a file.
import { basename } from "node:path";

export interface Configuration {
  os: string;
  arch: string;
  hasCgo: boolean;
  tags: string[];
  /** The minor version whose release tags are set, if it is not the compiler's own. */
  release?: number;
}

export interface Constraint {
  tags: string[];
  holds(isSet: (tag: string) => boolean): boolean;
}

const words = (text: string): Set<string> => new Set(text.split(" "));
const UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris";
const UNIX_SYSTEMS = words(UNIX);
const SYSTEMS = words(`${UNIX} js nacl plan9 wasip1 windows zos`);
const ARCHITECTURES = words(
  "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le " +
    "ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm",
);
const ALSO_MATCHES: Record<string, string> = { android: "linux", illumos: "solaris", ios: "darwin" };
const TAG = /[\p{L}\p{N}_.]+/gu;
/** The search is exponential in the number of a file's own tags. */
const MAX_FREE_TAGS = 10;
/** These change the standard library, which takes a minute to compile again. */
const REBUILDS = /^(race|[am]san|boringcrypto|goexperiment\..*)$/;

/** The N of a tag `go1.N`. */
export const releaseOf = (tag: string): number => Number(/^go1\.(\d+)$/.exec(tag)?.[1]);

function evaluate(tokens: string[], isSet: (tag: string) => boolean): boolean {
  let at = 0;
  const chain = (operator: string, operand: () => boolean): boolean[] => {
    const values = [operand()];
    while (tokens[at] === operator && ++at) values.push(operand());
    return values;
  };
  const either = (): boolean => chain("||", () => chain("&&", unary).every(Boolean)).some(Boolean);
  const unary = (): boolean => {
    const token = tokens[at++] ?? "";
    if (token === "!") return !unary();
    if (token !== "(") return isSet(token);
    const value = either();
    at++;
    return value;
  };
  return either();
}

function tagsInName(path: string): string[] {
  const stem = basename(path).replace(/(_test)?\..*/, "");
  const [last = "", previous = ""] = stem.split("_").slice(1).reverse();
  if (SYSTEMS.has(previous) && ARCHITECTURES.has(last)) return [previous, last];
  return SYSTEMS.has(last) || ARCHITECTURES.has(last) ? [last] : [];
}

/** `header` is the text before the package clause. */
export function constraintOf(path: string, header: string, usesCgo: boolean): Constraint {
  const comments = header.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (text) => (text[1] === "/" ? text : ""));
  const modern = /^\s*\/\/go:build\s(.*)/m.exec(comments)?.slice(1);
  const legacy = [...comments.matchAll(/^\s*\/\/\s*\+build\s(.*)/gm)].map(([, line = ""]) =>
    line.trim().replace(/\s+/g, "||").replaceAll(",", "&&"),
  );
  const terms = [...(modern ?? legacy), ...tagsInName(path), ...(usesCgo ? ["cgo"] : [])];
  const expression = terms.map((term) => `(${term})`).join("&&");
  const tokens = expression.match(/&&|\|\||[!()]|[\p{L}\p{N}_.]+/gu);
  return { tags: [...new Set(expression.match(TAG))], holds: (isSet) => !tokens || evaluate(tokens, isSet) };
}

/** What the installed Go can build for. */
export class Targets {
  constructor(
    readonly host: Configuration,
    /** As `os/arch`. */
    private readonly platforms: string[],
    readonly minorVersion: number,
  ) {}

  isNative({ os, arch }: Configuration): boolean {
    return os === this.host.os && arch === this.host.arch;
  }

  /** Whether the compiler has its standard library at hand. If not, go/types is far quicker. */
  isQuickToCompile(configuration: Configuration): boolean {
    const added = configuration.tags.slice(this.host.tags.length);
    return this.isNative(configuration) && !added.some((tag) => REBUILDS.test(tag));
  }

  /** How it differs from the host's, such as `windows/amd64` or `-tags=e2e`. */
  label(configuration: Configuration): string {
    const { os, arch, hasCgo, tags, release } = configuration;
    const native = hasCgo === this.host.hasCgo ? "" : `CGO_ENABLED=${Number(hasCgo)}`;
    const added = tags.slice(this.host.tags.length).join(",");
    const platform = this.isNative(configuration) ? native : `${os}/${arch}`;
    return [platform, added && `-tags=${added}`, release !== undefined && `go1.${release}`]
      .filter(Boolean)
      .join(" ");
  }

  builds(
    { os, arch, hasCgo, tags, release = this.minorVersion }: Configuration,
    constraint: Constraint,
  ): boolean {
    return constraint.holds((tag) => {
      if (tag === "cgo") return hasCgo;
      if (tag === "unix") return UNIX_SYSTEMS.has(os);
      if (tag.startsWith("go1.")) return releaseOf(tag) <= release;
      return [os, arch, ALSO_MATCHES[os], "gc", ...tags].includes(tag);
    });
  }

  /** The configuration nearest to the host's that meets the constraint. */
  satisfying(constraint: Constraint, release?: number): Configuration | undefined {
    const isFree = (tag: string): boolean =>
      !SYSTEMS.has(tag) && !ARCHITECTURES.has(tag) && !/^(cgo|unix|gc|gccgo|go1\..*)$/.test(tag);
    const tagSets: string[][] = [[]];
    for (const tag of constraint.tags.filter(isFree).slice(0, MAX_FREE_TAGS))
      tagSets.push(...tagSets.map((set) => [...set, tag].sort()));
    tagSets.sort((a, b) => a.length - b.length);
    const bases = this.bases();
    for (const added of tagSets)
      for (const base of bases) {
        const configuration = { ...base, tags: [...base.tags, ...added], release };
        if (this.builds(configuration, constraint)) return configuration;
      }
    return undefined;
  }

  /** The same among other releases of Go, the nearest first. */
  satisfyingInAnotherRelease(constraint: Constraint): Configuration | undefined {
    const distance = (release: number): number => Math.abs(release - this.minorVersion);
    const bounds = constraint.tags.map(releaseOf).filter((release) => release > 0);
    return bounds
      .flatMap((release) => [release, release - 1])
      .sort((a, b) => distance(a) - distance(b))
      .map((release) => this.satisfying(constraint, release))
      .find(Boolean);
  }

  private bases(): Configuration[] {
    const { host } = this;
    const distance = ({ os, arch }: Configuration): number =>
      (os === host.os ? 0 : /^(linux|darwin|windows)$/.test(os) ? 2 : 4) + (arch === host.arch ? 0 : 1);
    const others = this.platforms
      .map((platform) => platform.split("/") as [string, string])
      .map(([os, arch]) => ({ os, arch, hasCgo: false, tags: host.tags }))
      .sort((a, b) => distance(a) - distance(b));
    const withCgo = others.map((other) => ({ ...other, hasCgo: true }));
    return [host, { ...host, hasCgo: !host.hasCgo }, ...others, ...withCgo];
  }
}
