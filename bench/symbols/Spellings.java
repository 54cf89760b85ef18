// Prints what javac takes each name in a project's files to mean. The files come on stdin, one a line.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class Spellings extends TreePathScanner<Void, Void> {
  private final JavacTask task;
  private final Trees trees;
  private final CompilationUnitTree unit;
  private final String text;

  Spellings(JavacTask task, CompilationUnitTree unit) throws IOException {
    this.task = task;
    this.trees = Trees.instance(task);
    this.unit = unit;
    this.text = unit.getSourceFile().getCharContent(true).toString();
  }

  public static void main(String[] args) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    List<String> paths = new BufferedReader(new InputStreamReader(System.in)).lines().collect(Collectors.toList());
    JavacTask task = (JavacTask) compiler.getTask(
        null, files, null, List.of("-proc:none", "-nowarn"), null, files.getJavaFileObjectsFromStrings(paths));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new Spellings(task, unit).scan(unit, null);
  }

  @Override public Void scan(Tree tree, Void nothing) {
    if (tree != null && getCurrentPath() != null && end(tree) > 0) note(new TreePath(getCurrentPath(), tree));
    return tree instanceof CompilationUnitTree ? super.scan(new TreePath(unit), null) : super.scan(tree, null);
  }

  private int end(Tree tree) {
    return tree == null ? -1 : (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  private void note(TreePath path) {
    Tree tree = path.getLeaf();
    boolean declares = tree instanceof ClassTree || tree instanceof MethodTree || tree instanceof VariableTree;
    boolean uses = tree instanceof IdentifierTree || tree instanceof MemberSelectTree || tree instanceof MemberReferenceTree;
    Element element = declares || uses ? trees.getElement(path) : null;
    if (element == null) return;
    String kind = element instanceof TypeElement ? "type" : element.getKind() == ElementKind.METHOD ? "function"
        : element.getKind().isField() ? "field" : null;
    String name = element.getSimpleName().toString();
    if (kind == null || name.isEmpty()) return;
    int offset = declares ? nameOffset(tree, name) : end(tree) - name.length();
    if (offset < 0 || !text.startsWith(name, offset)) return;
    long line = unit.getLineMap().getLineNumber(offset);
    Set<String> above = new TreeSet<>();
    if (tree instanceof MethodTree) addOverridden((ExecutableElement) element, element.getEnclosingElement().asType(), above);
    System.out.printf(
        "{\"symbol\":%s,\"name\":\"%s\",\"kind\":\"%s\",\"owner\":%s,\"path\":\"%s\",\"line\":%d,\"column\":%d,"
            + "\"isDeclaration\":%b,\"isDefinition\":%<b,\"overrides\":%s}%n",
        idOf(element), name, kind, idOf(element.getEnclosingElement()), unit.getSourceFile().getName(), line,
        offset - unit.getLineMap().getStartPosition(line) + 1, declares, above);
  }

  private int nameOffset(Tree tree, String name) {
    int from = Math.max((int) trees.getSourcePositions().getStartPosition(unit, tree), end(
        tree instanceof ClassTree ? ((ClassTree) tree).getModifiers()
            : tree instanceof MethodTree ? ((MethodTree) tree).getReturnType() : ((VariableTree) tree).getType()));
    Matcher word = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(text);
    return word.find(from) ? word.start() : -1;
  }

  private void addOverridden(ExecutableElement method, TypeMirror type, Set<String> found) {
    for (TypeMirror base : task.getTypes().directSupertypes(type)) {
      for (Element other : task.getTypes().asElement(base).getEnclosedElements())
        if (other instanceof ExecutableElement
            && task.getElements().overrides(method, (ExecutableElement) other, (TypeElement) method.getEnclosingElement()))
          found.add(idOf(other));
      addOverridden(method, base, found);
    }
  }

  private static final Map<Element, String> IDS = new HashMap<>();

  private static String idOf(Element element) {
    return IDS.computeIfAbsent(element, any -> "\"" + IDS.size() + "\"");
  }
}
