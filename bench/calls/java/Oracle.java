import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Prints what javac binds each call of a project to, as JSON lines for the calls scorer.
 *
 * <pre>java Oracle.java ROOT CLASSPATH FOLDER...</pre>
 *
 * The folders, relative to the root, are compiled together.
 */
final class Oracle extends TreePathScanner<Void, Void> {
  private final Path root;
  private final JavacTask task;
  private final Trees trees;

  private Oracle(Path root, JavacTask task) {
    this.root = root;
    this.task = task;
    this.trees = Trees.instance(task);
  }

  public static void main(String[] args) throws IOException {
    if (args.length < 3) {
      System.err.println("usage: java Oracle.java ROOT CLASSPATH FOLDER...");
      System.exit(2);
    }
    Path root = Path.of(args[0]).toRealPath();
    List<Path> sources = new ArrayList<>();
    for (String folder : List.of(args).subList(2, args.length)) {
      try (Stream<Path> files = Files.walk(root.resolve(folder))) {
        files.filter(Oracle::isSource).sorted().forEach(sources::add);
      }
    }
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options =
        List.of("-proc:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-cp", args[1]);
    Iterable<? extends JavaFileObject> inputs = files.getJavaFileObjectsFromPaths(sources);
    JavacTask task = (JavacTask) javac.getTask(null, files, diagnostics, options, null, inputs);
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Oracle oracle = new Oracle(root, task);
    units.forEach(unit -> oracle.scan(unit, null));
    diagnostics.getDiagnostics().stream()
        .filter(d -> d.getKind() == Diagnostic.Kind.ERROR)
        .forEach(System.err::println);
  }

  private static boolean isSource(Path file) {
    return file.toString().endsWith(".java") && !file.endsWith("module-info.java");
  }

  @Override
  public Void visitMethod(MethodTree method, Void unused) {
    return isWritten(trees.getElement(getCurrentPath())) ? super.visitMethod(method, unused) : null;
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    // The super() that javac adds to a constructor has no end in the text.
    long end = trees.getSourcePositions().getEndPosition(unit(), call.getMethodSelect());
    if (end != Diagnostic.NOPOS) {
      report(end - 1, trees.getElement(getCurrentPath()));
    }
    return super.visitMethodInvocation(call, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void unused) {
    Element callee = trees.getElement(getCurrentPath());
    if (call.getClassBody() != null && callee != null) {
      callee = extendedBy(callee);
    }
    long start = trees.getSourcePositions().getStartPosition(unit(), call.getIdentifier());
    report(start, callee);
    return super.visitNewClass(call, unused);
  }

  /** Returns what an anonymous class's constructor builds on: an interface or a constructor. */
  private Element extendedBy(Element constructor) {
    if (!(constructor.getEnclosingElement() instanceof TypeElement type)
        || type.getNestingKind() != NestingKind.ANONYMOUS) {
      return null;
    }
    if (!type.getInterfaces().isEmpty()) {
      return task.getTypes().asElement(type.getInterfaces().get(0));
    }
    TreePath path = trees.getPath(constructor);
    Tree first = ((MethodTree) path.getLeaf()).getBody().getStatements().get(0);
    return trees.getElement(new TreePath(path, ((ExpressionStatementTree) first).getExpression()));
  }

  private void report(long offset, Element callee) {
    if (callee == null || callee.asType().getKind() == TypeKind.ERROR) {
      return;
    }
    if (callee.getKind() == ElementKind.CONSTRUCTOR && !isWritten(callee)) {
      callee = callee.getEnclosingElement();
    }
    TreePath target = trees.getPath(callee);
    if (target == null) {
      return;
    }
    Element named = callee.getKind() == ElementKind.CONSTRUCTOR ? callee.getEnclosingElement() : callee;
    CompilationUnitTree home = target.getCompilationUnit();
    long start = trees.getSourcePositions().getStartPosition(home, target.getLeaf());
    System.out.printf(
        "{\"file\":%s,\"line\":%d,\"to_file\":%s,\"to_line\":%d,\"name\":\"%s\"}%n",
        quotedPath(unit()),
        unit().getLineMap().getLineNumber(offset),
        quotedPath(home),
        home.getLineMap().getLineNumber(start),
        named.getSimpleName());
  }

  private boolean isWritten(Element element) {
    return element != null
        && task.getElements().getOrigin(element) == Elements.Origin.EXPLICIT
        && !(element.getEnclosingElement() instanceof TypeElement type
            && type.getNestingKind() == NestingKind.ANONYMOUS
            && element.getKind() == ElementKind.CONSTRUCTOR);
  }

  private CompilationUnitTree unit() {
    return getCurrentPath().getCompilationUnit();
  }

  private String quotedPath(CompilationUnitTree unit) {
    String path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    return '"' + path.replace('\\', '/').replace("\"", "\\\"") + '"';
  }
}
