// A Maven extension that writes each module's source sets, and then ends Maven before any plugin runs.
// source-sets.ts describes the records.

import java.io.*;
import java.util.*;
import java.util.zip.ZipFile;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.*;
import org.apache.maven.project.*;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.*;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.resolution.*;

public class MavenModel extends AbstractMavenLifecycleParticipant {
  final Map<String, MavenProject> modules = new HashMap<>();
  MavenSession session;
  PrintWriter out;

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    this.session = session;
    try (PrintWriter file = new PrintWriter(System.getProperty("astLens.model"), "UTF-8")) {
      out = file;
      for (MavenProject module : session.getProjects()) modules.put(module.getGroupId() + ":" + module.getArtifactId(), module);
      for (MavenProject module : session.getProjects()) describe(module);
    } catch (Exception failure) {
      throw new MavenExecutionException(failure.toString(), failure);
    }
    Runtime.getRuntime().halt(0);
  }

  void print(String record, Object value) {
    out.println(record + "\t" + value);
  }

  MavenProject moduleOf(Artifact artifact) {
    return artifact == null ? null : modules.get(artifact.getGroupId() + ":" + artifact.getArtifactId());
  }

  void describe(MavenProject module) throws Exception {
    Plugin compiler = module.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
    if (compiler == null) return;
    DependencyResolutionRequest request = new DefaultDependencyResolutionRequest(module, session.getRepositorySession());
    // Other modules are read from their sources, so they need not be built.
    request.setResolutionFilter((node, parents) -> moduleOf(node.getArtifact()) == null);
    DependencyResolutionResult result;
    try {
      result = session.getContainer().lookup(ProjectDependenciesResolver.class).resolve(request);
    } catch (org.apache.maven.project.DependencyResolutionException failure) {
      result = failure.getResult();
    }
    for (PluginExecution execution : compiler.getExecutions())
      for (String goal : execution.getGoals())
        if (!"none".equals(execution.getPhase())) new SourceSet(module, execution, goal.equals("testCompile")).describe(result);
  }

  static List<String> valuesOf(Object configuration, String name) {
    Xpp3Dom list = configuration == null ? null : ((Xpp3Dom) configuration).getChild(name);
    List<String> values = new ArrayList<>();
    if (list == null) return values;
    if (list.getValue() != null) values.add(list.getValue());
    for (Xpp3Dom item : list.getChildren()) if (item.getValue() != null) values.add(item.getValue());
    values.removeIf(value -> value.trim().isEmpty());
    return values;
  }

  /** One run of the compiler plugin. */
  class SourceSet {
    final MavenProject module;
    final PluginExecution execution;
    final boolean isTest;
    final List<File> libraries = new ArrayList<>();

    SourceSet(MavenProject module, PluginExecution execution, boolean isTest) {
      this.module = module;
      this.execution = execution;
      this.isTest = isTest;
    }

    List<String> values(String name) {
      return valuesOf(execution.getConfiguration(), name);
    }

    /** The first of these parameters that is set, in the plugin or as a property. */
    String setting(String... names) {
      for (String name : names) {
        if (name.startsWith("test") && !isTest) continue;
        String value = values(name).stream().findFirst().orElse(module.getProperties().getProperty("maven.compiler." + name, ""));
        if (!value.isEmpty()) return value;
      }
      return "";
    }

    void describe(DependencyResolutionResult dependencies) throws Exception {
      Build build = module.getBuild();
      print("set", module.getArtifactId() + ":" + execution.getId());
      print("output", isTest ? build.getTestOutputDirectory() : build.getOutputDirectory());
      print("library", build.getOutputDirectory());
      if (isTest) print("library", build.getTestOutputDirectory());
      printRoots();
      printKotlin();
      for (Exception failure : dependencies.getCollectionErrors()) print("missing", failure.getMessage());
      if (dependencies.getDependencyGraph() != null) printLibraries(dependencies.getDependencyGraph());
      printOptions();
      if (!setting("proc").equals("none")) printProcessors();
    }

    void printRoots() {
      List<String> roots = values("compileSourceRoots");
      if (roots.isEmpty()) {
        roots.addAll(isTest ? module.getTestCompileSourceRoots() : module.getCompileSourceRoots());
        roots.add(module.getBuild().getDirectory() + (isTest ? "/generated-test-sources" : "/generated-sources"));
        Plugin helper = module.getPlugin("org.codehaus.mojo:build-helper-maven-plugin");
        if (helper != null)
          for (PluginExecution step : helper.getExecutions())
            if (step.getGoals().contains(isTest ? "add-test-source" : "add-source")) roots.addAll(valuesOf(step.getConfiguration(), "sources"));
      }
      for (String root : roots) print("root", module.getBasedir().toPath().resolve(root));
      for (String pattern : values(isTest ? "testIncludes" : "includes")) print("include", pattern);
      for (String pattern : values(isTest ? "testExcludes" : "excludes")) print("exclude", pattern);
    }

    void printKotlin() {
      Plugin plugin = module.getPlugin("org.jetbrains.kotlin:kotlin-maven-plugin");
      if (plugin == null) return;
      List<String> roots = valuesOf(plugin.getConfiguration(), "sourceDirs");
      for (PluginExecution step : plugin.getExecutions())
        if (step.getGoals().contains(isTest ? "test-compile" : "compile")) roots.addAll(valuesOf(step.getConfiguration(), "sourceDirs"));
      if (roots.isEmpty()) roots.add(isTest ? "src/test/kotlin" : "src/main/kotlin");
      for (String root : roots) print("root", module.getBasedir().toPath().resolve(root));
      String version = valuesOf(plugin.getConfiguration(), "languageVersion").stream().findFirst()
          .orElse(module.getProperties().getProperty("kotlin.compiler.languageVersion", ""));
      if (!version.isEmpty()) for (String word : new String[] {"-language-version", version}) print("kotlinOption", word);
    }

    void printLibraries(org.eclipse.aether.graph.DependencyNode parent) {
      for (org.eclipse.aether.graph.DependencyNode node : parent.getChildren()) {
        Artifact artifact = node.getArtifact();
        MavenProject sibling = moduleOf(artifact);
        if (isTest || !node.getDependency().getScope().matches("test|runtime")) {
          if (sibling != null)
            print("library", artifact.getClassifier().equals("tests") ? sibling.getBuild().getTestOutputDirectory() : sibling.getBuild().getOutputDirectory());
          else if (artifact.getFile() == null) print("missing", artifact);
          else if (artifact.getExtension().equals("jar")) {
            libraries.add(artifact.getFile());
            print("library", artifact.getFile());
          }
        }
        printLibraries(node);
      }
    }

    void printOptions() {
      String release = setting("testRelease", "release"), source = setting("testSource", "source");
      if (!release.isEmpty()) print("release", release);
      else if (!source.isEmpty()) print("source", source);
      for (String name : new String[] {"compilerArgs", "compilerArgument"})
        for (String option : values(name)) print("option", option);
      if (setting("enablePreview").equals("true")) print("option", "--enable-preview");
      if (setting("failOnWarning").equals("true")) print("option", "-Werror");
    }

    void printProcessors() throws Exception {
      Xpp3Dom configuration = (Xpp3Dom) execution.getConfiguration();
      Xpp3Dom paths = configuration == null ? null : configuration.getChild("annotationProcessorPaths");
      List<File> jars = paths == null ? libraries : resolve(paths);
      if (jars.stream().anyMatch(MavenModel::hasProcessor)) for (File jar : jars) print("processor", jar);
    }

    List<File> resolve(Xpp3Dom paths) throws Exception {
      CollectRequest request = new CollectRequest().setRepositories(module.getRemoteProjectRepositories());
      for (Xpp3Dom path : paths.getChildren()) {
        String name = String.join("", valuesOf(path, "groupId")) + ":" + String.join("", valuesOf(path, "artifactId"));
        org.apache.maven.artifact.Artifact managed = module.getManagedVersionMap().get(name + ":jar");
        String version = valuesOf(path, "version").stream().findFirst().orElse(managed == null ? "0" : managed.getVersion());
        request.addDependency(new org.eclipse.aether.graph.Dependency(new DefaultArtifact(name + ":" + version), "runtime"));
      }
      List<File> jars = new ArrayList<>();
      try {
        RepositorySystem system = session.getContainer().lookup(RepositorySystem.class);
        DependencyResult result = system.resolveDependencies(session.getRepositorySession(), new DependencyRequest(request, null));
        for (ArtifactResult each : result.getArtifactResults()) jars.add(each.getArtifact().getFile());
      } catch (org.eclipse.aether.resolution.DependencyResolutionException failure) {
        print("missing", "an annotation processor");
      }
      return jars;
    }
  }

  static boolean hasProcessor(File jar) {
    try (ZipFile zip = new ZipFile(jar)) {
      return zip.getEntry("META-INF/services/javax.annotation.processing.Processor") != null;
    } catch (IOException notAJar) {
      return false;
    }
  }
}
