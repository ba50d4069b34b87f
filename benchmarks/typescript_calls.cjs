// Prints the calls that TypeScript's checker resolves among the files listed on stdin, one a line: the
// caller's path and line, then the callee's. Missing dependencies only lose the calls that pass through them.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

function compilerOptions() {
  const defaults = { target: ts.ScriptTarget.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  if (!fs.existsSync("tsconfig.json")) return defaults;
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { baseUrl, paths, pathsBasePath } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd()).options;
  return { ...defaults, baseUrl, paths, pathsBasePath };
}

function place(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return `${path.relative(".", file.fileName)}\t${line}`;
}

// An overload's signature stands for its implementation. A function type or a callback is no method.
function calledMethod(declaration) {
  if (!declaration || ts.isFunctionTypeNode(declaration) || ts.isConstructorTypeNode(declaration)) return null;
  if (ts.isCallSignatureDeclaration(declaration)) return null;
  if (declaration.body) return declaration;
  return declaration.symbol?.declarations?.find((other) => other.body) ?? declaration;
}

const paths = fs.readFileSync(0, "utf8").split("\n");
const program = ts.createProgram(paths, compilerOptions());
const checker = program.getTypeChecker();

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isJsxOpeningLikeElement(node)) {
    const method = calledMethod(checker.getResolvedSignature(node)?.declaration);
    if (method) console.log(`${place(node.expression?.name ?? node)}\t${place(method.name ?? method)}`);
  }
  ts.forEachChild(node, visit);
}

for (const name of paths) visit(program.getSourceFile(name));
