// Prints the calls that TypeScript's checker resolves among the files listed on stdin, one a line: the
// caller's path and line, then the callee's. Missing dependencies only lose the calls that pass through them.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

// A configuration that only lists others stands for the first of them.
function readOptions(file) {
  const config = ts.readConfigFile(file, ts.sys.readFile).config ?? {};
  const parsed = ts.parseJsonConfigFileContent(config, ts.sys, path.resolve(path.dirname(file)));
  const [first] = parsed.fileNames.length ? [] : (parsed.projectReferences ?? []);
  return first ? readOptions(ts.resolveProjectReferencePath(first)) : parsed.options;
}

function compilerOptions() {
  const defaults = { target: ts.ScriptTarget.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const { baseUrl, paths, pathsBasePath, customConditions } = readOptions("tsconfig.json");
  return { ...defaults, baseUrl, paths, pathsBasePath, customConditions, jsx: ts.JsxEmit.Preserve };
}

function place(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return `${path.relative(".", file.fileName)}\t${line}`;
}

const paths = fs.readFileSync(0, "utf8").split("\n");
const program = ts.createProgram(paths, compilerOptions());
const checker = program.getTypeChecker();

// Only what has a name is a method. An overload's signature stands for its implementation.
function asMethod(declaration) {
  if (declaration?.initializer && ts.isFunctionLike(declaration.initializer)) return declaration;
  if (!declaration || !ts.isFunctionLike(declaration)) return null;
  if (declaration.parent?.initializer === declaration) return declaration.parent;
  if (!declaration.name && !ts.isConstructorDeclaration(declaration)) return null;
  if (declaration.body) return declaration;
  return declaration.symbol?.declarations?.find((other) => other.body) ?? declaration;
}

function methodNamedBy(expression) {
  let symbol = expression && checker.getSymbolAtLocation(expression);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return asMethod(symbol?.valueDeclaration);
}

function print(node, method) {
  if (method) console.log(`${place(node.name ?? node)}\t${place(method.name ?? method)}`);
}

// A function that is passed by name counts, as a method reference does in Java.
function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isJsxOpeningLikeElement(node)) {
    const called = node.expression ?? node.tagName;
    print(called, asMethod(checker.getResolvedSignature(node)?.declaration) ?? methodNamedBy(called));
    for (const argument of node.arguments ?? []) {
      if (ts.isIdentifier(argument)) print(argument, methodNamedBy(argument));
    }
  }
  ts.forEachChild(node, visit);
}

for (const name of paths) visit(program.getSourceFile(name));
