// Type-checks Java sources with javac, and says which code javac could not check because a type is missing.
// It needs Java 11 or later. compilation.ts writes its input, and javac.ts reads its output.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class Check extends Compilation {
  /** The arguments are pairs of requests. The second is for the unchanged code, and runs if the first leaves doubt. */
  public static void main(String[] requests) throws Exception {
    try {
      for (int i = 0; i < requests.length; i += 2)
        if (new Check(i).compile(requests[i])) new Check(i + 1).compile(requests[i + 1]);
    } catch (Exception failure) {
      exitWith(failure);
    }
    OUTPUT.flush();
    // A processor may have left a thread running.
    System.exit(0);
  }

  final int request;
  final Map<Element, Boolean> lacksSupertype = new HashMap<>();

  Check(int request) {
    this.request = request;
  }

  void print(Object... fields) {
    OUTPUT.print(request + "\t");
    printRecord(fields);
  }

  boolean compile(String requestFile) throws Exception {
    parse(requestFile);
    if (sources.isEmpty()) return false;
    Set<Source> unparsed = new HashSet<>();
    for (Source source : sources.values())
      for (Diagnostic<?> error : source.errors) {
        unparsed.add(source);
        printError(source, error, "syntax", "");
      }
    analyzeReached();
    boolean hasErrors = sources.values().stream().anyMatch(source -> !source.errors.isEmpty());
    // The unchanged code's declarations are needed even if it has no errors.
    if (!hasErrors && request % 2 == 0) return false;
    for (CompilationUnitTree unit : units) {
      Source source = sourceOf(unit);
      if (!unparsed.contains(source) && (source.isReached || !source.errors.isEmpty())) new Survey(unit).run();
    }
    return sources.values().stream()
        .anyMatch(source -> source.isReached && (source.hasUncheckedCode || !source.errors.isEmpty()));
  }

  void printError(Source source, Diagnostic<?> error, String kind, String subject) {
    long offset = Math.max(0, error.getPosition());
    print("error", source.path, offset, error.getCode(), kind, subject, error.getMessage(Locale.ROOT));
  }

  /** Whether the type, a part of it or one of its supertypes was not found. */
  boolean isIncomplete(TypeMirror type) {
    if (type == null) return false;
    switch (type.getKind()) {
      case ERROR:
        return true;
      case ARRAY:
        return isIncomplete(((ArrayType) type).getComponentType());
      case WILDCARD:
        return isIncomplete(((WildcardType) type).getExtendsBound())
            || isIncomplete(((WildcardType) type).getSuperBound());
      case TYPEVAR:
        return isIncomplete(task.getTypes().erasure(type));
      case EXECUTABLE:
        ExecutableType method = (ExecutableType) type;
        return isIncomplete(method.getReturnType())
            || anyIncomplete(method.getParameterTypes())
            || anyIncomplete(method.getThrownTypes());
      case DECLARED:
        TypeElement element = (TypeElement) ((DeclaredType) type).asElement();
        if (lacksSupertype.putIfAbsent(element, false) == null)
          lacksSupertype.put(element, isIncomplete(element.getSuperclass()) || anyIncomplete(element.getInterfaces()));
        return lacksSupertype.get(element) || anyIncomplete(((DeclaredType) type).getTypeArguments());
      default:
        return false;
    }
  }

  boolean anyIncomplete(List<? extends TypeMirror> types) {
    return types.stream().anyMatch(this::isIncomplete);
  }

  /** Whether the type may have members that javac does not see. Lombok adds them to the classes that use it. */
  boolean isOpen(TypeMirror type) {
    if (isIncomplete(type)) return true;
    if (type == null || type.getKind() != TypeKind.DECLARED) return false;
    TypeElement element = (TypeElement) ((DeclaredType) type).asElement();
    Source source = sourceOf(element);
    return source != null && (source.lacksLombok || isOpen(element.getSuperclass()));
  }

  /** Reads one file's tree. */
  class Survey extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final Source source;
    /** For each error's offset, the innermost node that holds it. */
    final TreeMap<Long, TreePath> places = new TreeMap<>();
    /** The names whose types are open. */
    final List<Tree> openNames = new ArrayList<>();

    Survey(CompilationUnitTree unit) {
      this.unit = unit;
      source = sourceOf(unit);
    }

    void run() {
      List<Diagnostic<?>> errors = List.copyOf(source.errors);
      for (Diagnostic<?> error : errors) places.put(error.getPosition(), new TreePath(unit));
      scan(new TreePath(unit), null);
      for (Diagnostic<?> error : errors) classify(error, places.get(error.getPosition()));
    }

    long start(Tree tree) {
      return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    long end(Tree tree) {
      return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    boolean holds(Tree tree, long offset) {
      return start(tree) <= offset && offset < end(tree);
    }

    TreePath enclosing(TreePath path, Class<?>... kinds) {
      for (; path != null; path = path.getParentPath())
        for (Class<?> kind : kinds) if (kind.isInstance(path.getLeaf())) return path;
      return null;
    }

    String methodAround(TreePath path) {
      String name = "";
      for (Tree outer : path) if (outer instanceof MethodTree) name = ((MethodTree) outer).getName().toString();
      return name;
    }

    void unchecked(TreePath path, long start, long end) {
      if (start < 0 || end <= start) return;
      source.hasUncheckedCode = true;
      print("unchecked", source.path, start, end, methodAround(path));
    }

    @Override
    public Void scan(Tree tree, Void nothing) {
      if (tree == null) return null;
      TreePath path = new TreePath(getCurrentPath(), tree);
      long start = start(tree), end = end(tree);
      if (start < end) places.subMap(start, end).replaceAll((offset, outer) -> path);
      if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) visitName(path);
      // Code that was not checked has no types, and asking about a class in it would have javac check it.
      return !source.isReached && (tree instanceof BlockTree || tree instanceof NewClassTree) ? null : super.scan(tree, nothing);
    }

    void visitName(TreePath path) {
      TypeMirror type = trees.getTypeMirror(path);
      if (enclosing(path, ImportTree.class) != null || !isOpen(type)) return;
      TreePath annotation = enclosing(path, AnnotationTree.class);
      if (annotation == null) openNames.add(path.getLeaf());
      // An unknown annotation says nothing of the types of what it marks.
      else if (((AnnotationTree) annotation.getLeaf()).getArguments().isEmpty()) return;
      if (!isIncomplete(type)) return;
      Tree outer = enclosing(path, AnnotationTree.class, StatementTree.class, MethodTree.class).getLeaf();
      TreePath whole = path;
      while (whole.getParentPath().getLeaf() != outer) whole = whole.getParentPath();
      boolean isSimple =
          outer instanceof AnnotationTree || outer instanceof VariableTree || outer instanceof ExpressionStatementTree;
      // A method's return type and exceptions, or a switch's value, bear on all the code in it.
      boolean governs = outer instanceof MethodTree || outer instanceof SwitchTree;
      Tree span = isSimple || governs ? outer : whole.getLeaf();
      unchecked(path, start(span), end(span));
    }

    /** `method` is set for what only that method can see. */
    void declared(CharSequence name, ModifiersTree modifiers, String method, Object... signature) {
      boolean isPrivate = !method.isEmpty() || modifiers.getFlags().contains(Modifier.PRIVATE);
      print("declared", source.path, name, isPrivate, method, modifiers.getFlags() + Arrays.toString(signature));
    }

    @Override
    public Void visitClass(ClassTree type, Void nothing) {
      TreePath path = getCurrentPath();
      Object[] header = {type.getKind(), type.getTypeParameters(), type.getExtendsClause(), type.getImplementsClause()};
      if (type.getSimpleName().length() > 0) declared(type.getSimpleName(), type.getModifiers(), "", header);
      Element element = trees.getElement(path);
      if (element != null && isOpen(element.asType())) {
        // Its members may override, or fail to override, what javac does not see.
        long from = start(type);
        for (Tree member : type.getMembers()) {
          Tree body = member instanceof MethodTree ? ((MethodTree) member).getBody() : null;
          if (body == null || end(body) < 0) continue;
          unchecked(path, from, start(body));
          from = end(body);
        }
        unchecked(path, from, end(type));
      }
      return super.visitClass(type, nothing);
    }

    @Override
    public Void visitMethod(MethodTree method, Void nothing) {
      List<Object> signature = new ArrayList<>(Arrays.asList(method.getReturnType(), method.getThrows()));
      for (VariableTree parameter : method.getParameters()) signature.add(parameter.getType());
      ClassTree owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
      declared(method.getReturnType() == null ? owner.getSimpleName() : method.getName(), method.getModifiers(), "", signature);
      // Without a name, it bears on the whole method: an unknown call there may throw what it let through.
      for (Tree thrown : method.getThrows()) declared("", method.getModifiers(), methodAround(getCurrentPath()), thrown);
      return super.visitMethod(method, nothing);
    }

    @Override
    public Void visitVariable(VariableTree variable, Void nothing) {
      boolean isCaught = getCurrentPath().getParentPath().getLeaf() instanceof CatchTree;
      String method = methodAround(getCurrentPath());
      declared(isCaught ? "" : variable.getName(), variable.getModifiers(), method, variable.getType());
      return super.visitVariable(variable, nothing);
    }

    /** The kinds are described in javac.ts. */
    void classify(Diagnostic<?> error, TreePath path) {
      Tree leaf = path.getLeaf();
      String code = error.getCode();
      boolean isNotFound = code.contains("cant.resolve") || code.contains("doesnt.exist");
      TreePath imported = enclosing(path, ImportTree.class);
      TypeMirror receiver = leaf instanceof MemberSelectTree
          ? trees.getTypeMirror(new TreePath(path, ((MemberSelectTree) leaf).getExpression()))
          : null;
      boolean isInOpenClass = false;
      for (TreePath at = path; (at = enclosing(at, ClassTree.class)) != null; at = at.getParentPath())
        isInOpenClass |= trees.getElement(at) == null || isOpen(trees.getElement(at).asType());

      String kind;
      if (imported != null) {
        leaf = ((ImportTree) imported.getLeaf()).getQualifiedIdentifier();
        kind = "import";
      } else if (isNotFound && receiver != null && receiver.getKind() == TypeKind.DECLARED) {
        boolean isOwn = sourceOf(((DeclaredType) receiver).asElement()) != null;
        kind = isOpen(receiver) ? "open" : isOwn ? "own-member" : "other";
      } else if (isNotFound && leaf instanceof IdentifierTree) {
        kind = isInOpenClass ? "open" : !jdkClassesNamed(leaf.toString()).isEmpty() ? "jdk-name" : "name";
      } else if (isNotFound && leaf instanceof MemberSelectTree && (receiver == null || !receiver.getKind().isPrimitive())) {
        kind = receiver != null && receiver.getKind() == TypeKind.ARRAY ? "other" : "qualified";
      } else {
        TreePath scope = enclosing(path, StatementTree.class, MethodTree.class);
        // An exception that is never thrown is reported at the catch, and the statement is the whole try.
        boolean usesOpenName = scope != null && openNames.stream().anyMatch(name ->
            holds(scope.getLeaf(), start(name)) && !(code.contains("cant.apply") && isCallee(name, error)));
        kind = usesOpenName || (isInOpenClass && !code.contains("prob.found.req")) ? "open" : "other";
      }
      printError(source, error, kind, leaf instanceof ExpressionTree && !kind.equals("other") ? leaf.toString() : "");
    }

    /** A method that does not fit its arguments has no type for that very reason. */
    boolean isCallee(Tree name, Diagnostic<?> error) {
      return name == places.get(error.getPosition()).getLeaf();
    }
  }
}
