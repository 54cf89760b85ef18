// Prints each place in one checked file that spells a name, with what it means there.

import com.sun.source.doctree.*;
import com.sun.source.tree.*;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.util.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;

class Occurrences extends TreePathScanner<Void, Void> {
  static final Pattern WORD = Pattern.compile("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*");

  final Names names;
  final DocTrees trees;
  final CompilationUnitTree unit;
  final Compilation.Source source;
  /** Empty for all names. */
  final String wanted;
  /** Takes the classes that are met, since local and anonymous ones are in no other list. */
  final Set<TypeElement> types;

  Occurrences(Names names, CompilationUnitTree unit, String wanted, Set<TypeElement> types) {
    this.names = names;
    this.unit = unit;
    this.wanted = wanted;
    this.types = types;
    trees = DocTrees.instance(names.task);
    source = names.sourceOf(unit);
  }

  void run() {
    scan(new TreePath(unit), null);
  }

  boolean isWanted(CharSequence name) {
    return wanted.isEmpty() || wanted.contentEquals(name);
  }

  void print(long offset, String name, String role, Element element) {
    if (offset < 0 || name.isEmpty() || !source.text.startsWith(name, (int) offset)) return;
    boolean isKnown = element != null && element.asType().getKind() != TypeKind.ERROR;
    // A variable of a missing type is still that variable.
    if (!isKnown && !(element instanceof VariableElement)) {
      Compilation.printRecord("name", source.path, offset, name, "unknown", "", "", String.join(" ", names.jdkClassesNamed(name)));
      return;
    }
    String key = role.equals("declaration") && names.componentOf(element) == null ? offset + " " + source.path : names.keyOf(element);
    if (role.equals("declaration")) names.keys.put(element, key);
    Compilation.printRecord("name", source.path, offset, name, role, key, element.getKind(), element instanceof TypeElement ? element : "");
  }

  /** For a call of a constructor, which need not spell its class's name. */
  void printConstruction(long offset, CharSequence word, Element constructor) {
    if (constructor != null && constructor.getKind() == ElementKind.CONSTRUCTOR && isWanted(constructor.getEnclosingElement().getSimpleName()))
      print(offset, word.toString(), "use", constructor);
  }

  /** That of an anonymous class is made up, and passes its arguments on. */
  Element constructorOf(TreePath creation) {
    ClassTree body = ((NewClassTree) creation.getLeaf()).getClassBody();
    if (body == null) return trees.getElement(creation);
    for (Tree member : body.getMembers()) {
      if (!(member instanceof MethodTree) || !((MethodTree) member).getName().contentEquals("<init>")) continue;
      for (Tree statement : ((MethodTree) member).getBody().getStatements())
        if (statement instanceof ExpressionStatementTree)
          return trees.getElement(new TreePath(creation, ((ExpressionStatementTree) statement).getExpression()));
    }
    return null;
  }

  @Override
  public Void scan(Tree tree, Void nothing) {
    if (tree == null) return null;
    TreePath path = new TreePath(getCurrentPath(), tree);
    String name = Names.nameOf(path);
    boolean isWritten = trees.getSourcePositions().getEndPosition(unit, tree) >= 0;
    if (tree instanceof ClassTree && trees.getElement(path) != null) types.add((TypeElement) trees.getElement(path));
    if (!name.isEmpty() && isWanted(name) && (isWritten || !(tree instanceof MethodTree))) {
      int offset = names.nameOffset(path, source.text);
      Element element = trees.getElement(path);
      print(offset, name, "declaration", element);
      if (element != null && element.getKind() == ElementKind.CONSTRUCTOR) print(offset, name, "use", element.getEnclosingElement());
    }
    Tree value = tree instanceof VariableTree ? ((VariableTree) tree).getInitializer() : null;
    // An enum's constant is made by a `new` that is not written.
    if (value instanceof NewClassTree && trees.getElement(path) != null && trees.getElement(path).getKind() == ElementKind.ENUM_CONSTANT)
      printConstruction(names.nameOffset(path, source.text), name, constructorOf(new TreePath(path, value)));
    if (!name.isEmpty()) scanDoc(path);
    return super.scan(tree, nothing);
  }

  /** The name stands at the end of the current node. */
  void printUse(CharSequence name) {
    if (!isWanted(name)) return;
    TreePath path = getCurrentPath();
    SourcePositions positions = trees.getSourcePositions();
    long offset = path.getLeaf() instanceof IdentifierTree ? positions.getStartPosition(unit, path.getLeaf())
        : positions.getEndPosition(unit, path.getLeaf()) - name.length();
    // What javac adds, such as the type of a `var`, has no end.
    if (positions.getEndPosition(unit, path.getLeaf()) < 0) return;
    Element element = trees.getElement(path);
    Tree parent = path.getParentPath().getLeaf();
    if (parent instanceof ImportTree && ((ImportTree) parent).isStatic()) {
      Element owner = trees.getElement(new TreePath(path, ((MemberSelectTree) path.getLeaf()).getExpression()));
      if (owner instanceof TypeElement)
        for (Element member : names.task.getElements().getAllMembers((TypeElement) owner))
          if (member.getSimpleName().contentEquals(name) && member.getModifiers().contains(Modifier.STATIC))
            print(offset, name.toString(), "import", member);
      return;
    }
    boolean isImport = false;
    for (Tree outer : path) isImport |= outer instanceof ImportTree;
    // The constructor comes first, as what the name means above all.
    TreePath above = parent instanceof ParameterizedTypeTree && ((ParameterizedTypeTree) parent).getType() == path.getLeaf()
        ? path.getParentPath().getParentPath() : path.getParentPath();
    if (above.getLeaf() instanceof NewClassTree && isCreated((NewClassTree) above.getLeaf(), path))
      printConstruction(offset, name, constructorOf(above));
    if (element != null && element.getKind() == ElementKind.CONSTRUCTOR) element = element.getEnclosingElement();
    print(offset, name.toString(), isImport ? "import" : "use", element);
  }

  static boolean isCreated(NewClassTree creation, TreePath name) {
    return creation.getIdentifier() == name.getLeaf() || creation.getIdentifier() == name.getParentPath().getLeaf();
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void nothing) {
    if (!tree.getName().contentEquals("this") && !tree.getName().contentEquals("super")) printUse(tree.getName());
    else if (trees.getSourcePositions().getEndPosition(unit, tree) >= 0)
      printConstruction(trees.getSourcePositions().getStartPosition(unit, tree), tree.getName(), trees.getElement(getCurrentPath()));
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
    printUse(tree.getIdentifier());
    return super.visitMemberSelect(tree, nothing);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void nothing) {
    if (tree.getMode() == MemberReferenceTree.ReferenceMode.INVOKE) printUse(tree.getName());
    else printConstruction(trees.getSourcePositions().getEndPosition(unit, tree) - "new".length(), "new", trees.getElement(getCurrentPath()));
    return super.visitMemberReference(tree, nothing);
  }

  /** Links, `@see`, `@throws` and `@param`. */
  void scanDoc(TreePath path) {
    String comment = trees.getDocComment(path);
    if (comment == null || !comment.contains(wanted)) return;
    DocCommentTree doc = trees.getDocCommentTree(path);
    new DocTreePathScanner<Void, Void>() {
      long startOf(DocTree tree) {
        return trees.getSourcePositions().getStartPosition(unit, doc, tree);
      }

      @Override
      public Void visitParam(ParamTree tag, Void nothing) {
        Element documented = trees.getElement(path);
        List<Element> parameters = new ArrayList<>();
        if (documented instanceof Parameterizable) parameters.addAll(((Parameterizable) documented).getTypeParameters());
        if (documented instanceof ExecutableElement) parameters.addAll(((ExecutableElement) documented).getParameters());
        else if (documented != null) parameters.addAll(javax.lang.model.util.ElementFilter.fieldsIn(documented.getEnclosedElements()));
        for (Element parameter : parameters)
          if (isWanted(parameter.getSimpleName()) && parameter.getSimpleName().equals(tag.getName().getName()))
            print(startOf(tag.getName()), parameter.getSimpleName().toString(), "doc", parameter);
        return super.visitParam(tag, nothing);
      }

      @Override
      public Void visitReference(ReferenceTree reference, Void nothing) {
        long start = startOf(reference), end = trees.getSourcePositions().getEndPosition(unit, doc, reference);
        Element target = start < 0 || end < start ? null : trees.getElement(getCurrentPath());
        if (target == null) return null;
        String text = source.text.substring((int) start, (int) end);
        for (Matcher word = WORD.matcher(text); word.find(); ) {
          if (!isWanted(word.group())) continue;
          boolean isMember = text.startsWith("#", word.start() - 1) && target.getKind() != ElementKind.CONSTRUCTOR;
          Element meant = isMember ? target : typeNamed(word.group(), target, path);
          if (meant != null) print(start + word.start(), word.group(), "doc", meant);
        }
        return null;
      }
    }.scan(new DocTreePath(path, doc), null);
  }

  /** Among the types that hold `target`, that inherit it by that name, and that its parameters have. */
  Element typeNamed(String name, Element target, TreePath path) {
    List<Element> candidates = new ArrayList<>(List.of(target));
    if (target instanceof ExecutableElement)
      for (VariableElement parameter : ((ExecutableElement) target).getParameters()) {
        TypeMirror type = parameter.asType();
        while (type.getKind() == TypeKind.ARRAY) type = ((ArrayType) type).getComponentType();
        candidates.add(names.task.getTypes().asElement(type));
      }
    for (Element candidate : candidates)
      for (Element at = candidate; at != null; at = at.getEnclosingElement())
        if (at instanceof TypeElement && at.getSimpleName().contentEquals(name)) return at;
    DocCommentTree doc = trees.getDocCommentTree(path);
    DocTreePath plain = new DocTreePath(new DocTreePath(path, doc), trees.getDocTreeFactory().newReferenceTree(name));
    Element found = Character.isUpperCase(name.charAt(0)) ? trees.getElement(plain) : null;
    return found instanceof TypeElement ? found : null;
  }
}
