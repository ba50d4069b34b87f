import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Prints the calls that javac resolves among the files listed on stdin, one a line: the caller's path and
 * line, then the callee's. Missing dependencies only lose the calls that pass through them.
 */
public class JavaCalls {
    public static void main(String[] arguments) throws Exception {
        List<String> paths = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(
                null, files, diagnostic -> {}, options, null, files.getJavaFileObjectsFromStrings(paths));
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        for (CompilationUnitTree unit : units) {
            new CallPrinter(Trees.instance(task)).scan(unit, null);
        }
    }

    static class CallPrinter extends TreePathScanner<Void, Void> {
        private final Trees trees;

        CallPrinter(Trees trees) {
            this.trees = trees;
        }

        @Override
        public Void scan(Tree tree, Void unused) {
            boolean isCall = tree instanceof MethodInvocationTree
                    || tree instanceof NewClassTree
                    || tree instanceof MemberReferenceTree;
            if (isCall) {
                print(new TreePath(getCurrentPath(), tree));
            }
            return super.scan(tree, unused);
        }

        private void print(TreePath call) {
            TreePath caller = call;
            while (caller != null && !(caller.getLeaf() instanceof MethodTree && isWritten(caller))) {
                caller = caller.getParentPath();
            }
            if (caller == null || !(trees.getElement(call) instanceof ExecutableElement callee)) {
                return;
            }
            TreePath declaration = trees.getPath(callee);
            if (declaration != null && isWritten(declaration) && (isWritten(call) || isInAnonymousClass(call))) {
                System.out.println(place(caller) + "\t" + place(declaration));
            }
        }

        /** There the compiler writes the constructor that passes the arguments of `new` on. */
        private boolean isInAnonymousClass(TreePath path) {
            while (!(path.getLeaf() instanceof ClassTree)) {
                path = path.getParentPath();
            }
            return ((ClassTree) path.getLeaf()).getSimpleName().isEmpty();
        }

        /** As against made up by the compiler, as default constructors and their `super()` are. */
        private boolean isWritten(TreePath path) {
            return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf()) > 0;
        }

        private String place(TreePath path) {
            CompilationUnitTree unit = path.getCompilationUnit();
            long start = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
            return unit.getSourceFile().getName() + "\t" + unit.getLineMap().getLineNumber(start);
        }
    }
}
