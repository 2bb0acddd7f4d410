// Prints what the TypeScript compiler makes of each call in a folder, for ../score.
//
//   node oracle.mjs FOLDER [TSCONFIG]

import path from "node:path";
import ts from "typescript";

const root = path.resolve(process.argv[2] ?? ".");
const configPath = process.argv[3] ?? ts.findConfigFile(root, ts.sys.fileExists) ?? "";
const config = ts.readConfigFile(configPath, ts.sys.readFile).config ?? {};
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, path.dirname(path.resolve(configPath)));
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"], ["**/node_modules"]);
const program = ts.createProgram(files, { ...options, allowJs: true, noEmit: true });
const checker = program.getTypeChecker();
const inProject = new Set(files);

/** @param {ts.Node} node */
function place(node) {
  const file = node.getSourceFile();
  return { file: path.relative(root, file.fileName), line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}

/**
 * Returns what a call, construction, tagged template or JSX element invokes.
 * @param {ts.Node} node
 * @returns {ts.Node | undefined}
 */
function calleeOf(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText())) return node.tagName;
  return undefined;
}

/**
 * Returns the named function or class that a declaration is, or that holds this anonymous one.
 * @param {ts.Node | undefined} node
 * @returns {ts.Node | undefined}
 */
function named(node) {
  if (!node) return undefined;
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return node;
  if (ts.isConstructorDeclaration(node) || ts.isClassLike(node)) return node;
  if (ts.isFunctionExpression(node) && node.name) return node;
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) {
    const holder = node.parent;
    const assigned = ts.isBinaryExpression(holder) && ts.isPropertyAccessExpression(holder.left) && ts.isExpressionStatement(holder.parent);
    const bound = ts.isVariableDeclaration(holder) || ts.isPropertyDeclaration(holder) || ts.isPropertyAssignment(holder);
    return assigned || bound || ts.isExportAssignment(holder) ? holder : undefined;
  }
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) {
    return node.initializer && ts.isFunctionLike(node.initializer) ? node : undefined;
  }
  return undefined;
}

/**
 * Returns the declarations that a call means, or undefined if the compiler does not know.
 * @param {ts.CallLikeExpression} call
 * @param {ts.Node} callee
 * @returns {ts.Node[] | undefined}
 */
function targetsOf(call, callee) {
  let symbol = checker.getSymbolAtLocation(callee);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const signature = checker.getResolvedSignature(call)?.declaration;
  if (signature && ts.isConstructorDeclaration(signature) && isOurs(signature)) {
    return signature.parent.members.filter(ts.isConstructorDeclaration).slice(-1);
  }
  const functions = declarations.flatMap((d) => named(d) ?? []);
  // The last of a function's overloads stands for them all. A member of a union has one for each type.
  if (functions.length > 0) return [...new Map(functions.map((f) => [f.parent, f])).values()];
  // A function that a call makes, as in shout = cached(speak), is known by its variable.
  const variables = declarations.filter(ts.isVariableDeclaration).filter((d) => ts.isSourceFile(d.parent.parent.parent));
  const isMade = variables.some((d) => d.initializer && ts.isCallExpression(d.initializer));
  const held = named(signature);
  if (held && isOurs(held) && !isMade) return [held];
  if (variables.length > 0) return variables;
  // A call of any other value of the project's, such as a callback, has no one function to agree with.
  return signature && !isOurs(signature) ? [] : undefined;
}

/** @param {ts.Node} node */
function isOurs(node) {
  return inProject.has(node.getSourceFile().fileName);
}

/** @param {ts.Node} node */
function visit(node) {
  let callee = calleeOf(node);
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (callee && ts.isPropertyAccessExpression(callee) && ["call", "apply"].includes(callee.name.text)) {
    if (checker.getTypeAtLocation(callee.expression).getCallSignatures().length > 0) callee = callee.expression;
  }
  if (name && callee) report(name, targetsOf(/** @type {ts.CallLikeExpression} */ (node), callee));
  ts.forEachChild(node, visit);
}

/**
 * @param {ts.Node} name
 * @param {ts.Node[] | undefined} targets
 */
function report(name, targets) {
  const site = { ...place(name), name: name.getText().slice(0, 80) };
  if (!targets?.some(isOurs)) console.log(JSON.stringify({ ...site, unknown: !targets }));
  for (const target of targets?.filter(isOurs) ?? []) {
    const to = place(ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (target)) ?? target);
    console.log(JSON.stringify({ ...site, to_file: to.file, to_line: to.line }));
  }
}

for (const file of program.getSourceFiles().filter(isOurs)) {
  console.log(JSON.stringify({ file: place(file).file }));
  visit(file);
}
