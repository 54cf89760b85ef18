// Answers what names mean, for as long as its input is open. names.ts asks, and describes the records.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;

public class Names extends Compilation {
  /** A question is a line: the request's file, a name (or nothing, for all names), and the files to search. */
  public static void main(String[] none) {
    try {
      Map<String, Names> loaded = new HashMap<>();
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        List<String> fields = Arrays.asList(line.split("\t", -1));
        Names names = loaded.get(fields.get(0));
        if (names == null) {
          loaded.put(fields.get(0), names = new Names());
          names.parse(fields.get(0));
        }
        if (!names.sources.isEmpty()) names.answer(fields.get(1), new HashSet<>(fields.subList(2, fields.size())));
        printRecord("end");
        OUTPUT.flush();
      }
    } catch (Exception failure) {
      exitWith(failure);
    }
  }

  final Map<Element, String> keys = new HashMap<>();

  void answer(String name, Set<String> paths) throws ReflectiveOperationException {
    for (Source source : sources.values()) source.isReached = paths.contains(source.path);
    analyzeReached();
    Set<TypeElement> types = new LinkedHashSet<>();
    for (CompilationUnitTree unit : units)
      if (sourceOf(unit).isReached) new Occurrences(this, unit, name, types).run();
    if (name.isEmpty()) return;
    for (Element each : entered) addWithNested(each, types);
    for (TypeElement type : types) printRelations(type, name);
  }

  void addWithNested(Element element, Set<TypeElement> types) {
    if (!(element instanceof TypeElement)) return;
    types.add((TypeElement) element);
    for (Element member : element.getEnclosedElements()) addWithNested(member, types);
  }

  /** A class may implement an interface's method with one that it inherits, so all of its supertypes are compared. */
  void printRelations(TypeElement type, String name) {
    List<ExecutableElement> methods = new ArrayList<>();
    for (Element above : withSupertypes(type.asType(), new LinkedHashSet<>())) {
      if (above != type && above.getSimpleName().contentEquals(name)) printRecord("below", keyOf(type), keyOf(above));
      for (Element member : above.getEnclosedElements())
        if (member.getKind() == ElementKind.METHOD && member.getSimpleName().contentEquals(name))
          methods.add((ExecutableElement) member);
    }
    for (ExecutableElement lower : methods)
      for (ExecutableElement upper : methods)
        if (task.getElements().overrides(lower, upper, type)) printRecord("below", keyOf(lower), keyOf(upper));
  }

  Set<Element> withSupertypes(TypeMirror type, Set<Element> found) {
    if (type.getKind() == TypeKind.DECLARED && found.add(((DeclaredType) type).asElement()))
      for (TypeMirror above : task.getTypes().directSupertypes(type)) withSupertypes(above, found);
    return found;
  }

  /** For a record's accessor, or a parameter of its canonical constructor, the field of that component. */
  Element componentOf(Element element) {
    Element member = element.getKind() == ElementKind.PARAMETER ? element.getEnclosingElement() : element;
    Element owner = member.getEnclosingElement();
    if (owner == null || !owner.getKind().name().equals("RECORD") || member.getKind() == ElementKind.FIELD) return null;
    List<Element> fields = new ArrayList<>(owner.getEnclosedElements());
    fields.removeIf(each -> each.getKind() != ElementKind.FIELD || each.getModifiers().contains(Modifier.STATIC));
    if (member instanceof ExecutableElement) {
      List<? extends VariableElement> parameters = ((ExecutableElement) member).getParameters();
      boolean isCanonical = member.getKind() == ElementKind.CONSTRUCTOR && describe(parameters).equals(describe(fields));
      if (member == element ? !parameters.isEmpty() : !isCanonical) return null;
    } else if (!member.getKind().name().equals("RECORD_COMPONENT")) return null;
    return fields.stream().filter(each -> each.getSimpleName().equals(element.getSimpleName())).findAny().orElse(null);
  }

  static String describe(List<? extends Element> variables) {
    StringBuilder text = new StringBuilder();
    for (Element each : variables) text.append(each.asType()).append(' ').append(each.getSimpleName()).append(',');
    return text.toString();
  }

  /** Where its name is declared, as `OFFSET PATH`. For what no source declares, its qualified name. */
  String keyOf(Element element) {
    String known = keys.get(element);
    if (known != null) return known;
    Element component = componentOf(element);
    TreePath path = trees.getPath(component == null ? element : component);
    Source source = path == null ? null : sourceOf(path.getCompilationUnit());
    int offset = source == null ? -1 : nameOffset(path, source.text);
    Element owner = element.getEnclosingElement();
    String key = offset >= 0 ? offset + " " + source.path
        : element instanceof QualifiedNameable ? element.toString() : owner + "." + element;
    keys.put(element, key);
    return key;
  }

  static String nameOf(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof ClassTree) return ((ClassTree) tree).getSimpleName().toString();
    if (tree instanceof VariableTree) return ((VariableTree) tree).getName().toString();
    if (tree instanceof TypeParameterTree) return ((TypeParameterTree) tree).getName().toString();
    if (!(tree instanceof MethodTree)) return "";
    String name = ((MethodTree) tree).getName().toString();
    return name.equals("<init>") ? nameOf(path.getParentPath()) : name;
  }

  /** Of a declaration. An anonymous class has that of its body, and what javac or Lombok adds has -1. */
  int nameOffset(TreePath path, String text) {
    Tree tree = path.getLeaf();
    String name = nameOf(path);
    int offset;
    try {
      offset = tree.getClass().getField("pos").getInt(tree);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
    if (offset < 0) return -1;
    if (tree instanceof ClassTree && !name.isEmpty()) {
      long modifiersEnd = trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), ((ClassTree) tree).getModifiers());
      Matcher word = wordPattern(name).matcher(text);
      return word.find((int) Math.max(offset, modifiersEnd)) ? word.start() : -1;
    }
    return (tree instanceof ClassTree || !name.isEmpty()) && text.startsWith(name, offset) ? offset : -1;
  }

  static Pattern wordPattern(String name) {
    return Pattern.compile("(?<!\\p{javaJavaIdentifierPart})" + Pattern.quote(name) + "(?!\\p{javaJavaIdentifierPart})");
  }
}
