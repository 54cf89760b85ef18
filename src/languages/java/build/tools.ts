// How Maven and Gradle are asked for a project's source sets. Neither may download anything.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, MissingTool } from "../../../base/errors";
import { findTools, run } from "../../../base/processes";
import { findJdk, jarsIn, shippedFile, writeClasses } from "../jdk";

export interface BuildTool {
  name: string;
  /** The files that may mark the top of a build, the surest first. */
  markers: string[];
  /** All that can change its answer. */
  inputs: RegExp;
  /** Downloads the libraries and generates the sources. */
  prepare: string;
  /** The program that runs the build in this folder. */
  programIn(folder: string): string;
  /** The command that writes the records to the file which the property `astLens.model` names. */
  command(folder: string, scratch: string): Promise<[string, ...string[]]>;
}

const COMPONENTS = `<component-set><components><component>
  <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
  <role-hint>ast-lens</role-hint>
  <implementation>MavenModel</implementation>
</component></components></component-set>`;

/** The project's wrapper, if it has already downloaded its version of the tool. Otherwise the one on PATH. */
function programFor(name: string, folder: string, properties: string, home: string): string {
  const settings = attempt(() => readFileSync(join(folder, properties), "utf8")) ?? "";
  const version = /^distributionUrl=.*\/(.+?)(-bin)?\.zip/m.exec(settings);
  const isDownloaded = [version?.[1], `${version?.[1]}-bin`].some((each) =>
    existsSync(`${home}/wrapper/dists/${each}`),
  );
  const wrapper = join(folder, `${name}w`);
  const program = isDownloaded && existsSync(wrapper) ? wrapper : findTools(name)[0];
  if (!program) throw new MissingTool(name, "install it, or run the project's wrapper once");
  return program;
}

const maven: BuildTool = {
  name: "Maven",
  markers: ["pom.xml"],
  inputs: /(^|\/)(pom\.xml$|\.mvn\/)/,
  prepare: "mvn test-compile",
  programIn: (folder) =>
    programFor("mvn", folder, ".mvn/wrapper/maven-wrapper.properties", join(homedir(), ".m2")),
  async command(folder, scratch) {
    const mvn = maven.programIn(folder);
    const extension = join(scratch, "extension");
    await writeClasses(await findJdk(folder), ["build/MavenModel.java"], extension, async () => {
      const { stdout } = await run(mvn, ["--batch-mode", "--version"], { cwd: folder });
      return [
        "--release",
        "8",
        "-classpath",
        jarsIn(`${/^Maven home: (.+)/m.exec(stdout)?.[1]}/lib`).join(delimiter),
      ];
    });
    mkdirSync(join(extension, "META-INF/plexus"), { recursive: true });
    writeFileSync(join(extension, "META-INF/plexus/components.xml"), COMPONENTS);
    return [mvn, "--batch-mode", "--quiet", "--offline", `-Dmaven.ext.class.path=${extension}`, "validate"];
  },
};

const gradle: BuildTool = {
  name: "Gradle",
  markers: ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"],
  inputs: /\.gradle(\.kts)?$|(^|\/)(gradle\.(properties|lockfile)$|(gradle|buildSrc|build-logic)\/)/,
  prepare: "gradle testClasses",
  programIn(folder) {
    const home = process.env.GRADLE_USER_HOME ?? join(homedir(), ".gradle");
    return programFor("gradle", folder, "gradle/wrapper/gradle-wrapper.properties", home);
  },
  async command(folder) {
    return [
      gradle.programIn(folder),
      ...["--quiet", "--offline", "--no-daemon", "--no-parallel", "-Dorg.gradle.configuration-cache=false"],
      ...["--init-script", shippedFile("build/model.gradle"), "astLensModel"],
    ];
  },
};

export const BUILD_TOOLS: BuildTool[] = [maven, gradle];
