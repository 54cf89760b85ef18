// One javac task. It reads the declarations of all its files, and checks the code of those that are asked for.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

class Compilation {
  static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  static final java.util.regex.Pattern BREAK = java.util.regex.Pattern.compile("[\t\n\r]\\s*");
  /** Annotation processors may print too, so they are given another stream. */
  static final PrintStream OUTPUT =
      new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, StandardCharsets.UTF_8);

  static {
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
  }

  static class Source extends SimpleJavaFileObject {
    final String path;
    final String text;
    final List<Diagnostic<?>> errors = new ArrayList<>();
    /** Its code is checked, and not only its declarations. */
    boolean isReached;
    /** Lombok adds members to its classes, and does not run. */
    boolean lacksLombok;
    boolean hasUncheckedCode;

    /** Lombok looks for its settings above `home`. */
    Source(String path, Path file, Path home) throws IOException {
      super(home.toUri(), Kind.SOURCE);
      this.path = path;
      text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }
  }

  final Map<java.net.URI, Source> sources = new LinkedHashMap<>();
  final List<CompilationUnitTree> units = new ArrayList<>();
  final Map<Element, Optional<Source>> declaredIn = new HashMap<>();
  final List<Element> entered = new ArrayList<>();
  JavacTask task;
  Trees trees;

  static void printRecord(Object... fields) {
    StringJoiner line = new StringJoiner("\t", "", "\n");
    for (Object field : fields) line.add(BREAK.matcher(field.toString()).replaceAll(" "));
    OUTPUT.print(line);
  }

  static void exitWith(Throwable failure) {
    while (failure.getCause() != null) failure = failure.getCause();
    failure.printStackTrace();
    System.exit(1);
  }

  /** A request has javac's options on its first line, and then a line for each source. Tabs part the fields. */
  void parse(String requestFile) throws IOException {
    List<String> lines = Files.readAllLines(Paths.get(requestFile));
    List<String> options = new ArrayList<>(Arrays.asList(lines.get(0).split("\t")));
    for (String line : lines.subList(1, lines.size())) {
      String[] fields = line.split("\t");
      Source source = new Source(fields[0], Paths.get(fields[1]), Paths.get(fields[2]));
      source.isReached = Boolean.parseBoolean(fields[3]);
      source.lacksLombok = options.contains("-proc:none") && source.text.contains("lombok.");
      sources.put(source.toUri(), source);
    }
    if (sources.isEmpty()) return;
    // javac itself would only say that there was a warning.
    boolean failsOnWarning = options.removeIf("-Werror"::equals);
    options.addAll(failsOnWarning ? List.of("-Xmaxwarns", "1000000") : List.of("-nowarn"));
    DiagnosticListener<JavaFileObject> listener = found -> {
      boolean isError = found.getKind() == Diagnostic.Kind.ERROR;
      if (isError && found.getSource() == null) throw new IllegalStateException(found.getMessage(Locale.ROOT));
      boolean counts = isError || (failsOnWarning && found.getKind() != Diagnostic.Kind.NOTE);
      Source source = counts && found.getSource() != null ? sources.get(found.getSource().toUri()) : null;
      if (source != null) source.errors.add(found);
    };
    task = (JavacTask) JAVAC.getTask(null, null, listener, options, null, sources.values());
    trees = Trees.instance(task);
    task.parse().forEach(units::add);
  }

  /** Only javac's own task class can check a part of what it was given. */
  void analyzeReached() throws ReflectiveOperationException {
    if (entered.isEmpty())
      for (Object each : (Iterable<?>) task.getClass().getMethod("enter").invoke(task)) entered.add((Element) each);
    List<Element> reached = new ArrayList<>(entered);
    reached.removeIf(element -> sourceOf(element) == null || !sourceOf(element).isReached);
    task.getClass().getMethod("analyze", Iterable.class).invoke(task, reached);
  }

  List<String> jdkClassesNamed(String name) {
    List<String> found = new ArrayList<>();
    if (!Character.isUpperCase(name.charAt(0))) return found;
    for (String each : Object.class.getModule().getPackages()) {
      boolean isThere = each.startsWith("java.") && Object.class.getResource("/" + each.replace('.', '/') + "/" + name + ".class") != null;
      TypeElement type = isThere ? task.getElements().getTypeElement(each + "." + name) : null;
      if (type != null && type.getModifiers().contains(Modifier.PUBLIC)) found.add(type.toString());
    }
    return found;
  }

  /** Null for what is not the project's own. */
  Source sourceOf(Element element) {
    return declaredIn.computeIfAbsent(element, key -> Optional.ofNullable(trees.getPath(key))
        .map(path -> sourceOf(path.getCompilationUnit()))).orElse(null);
  }

  Source sourceOf(CompilationUnitTree unit) {
    return sources.get(unit.getSourceFile().toUri());
  }
}
