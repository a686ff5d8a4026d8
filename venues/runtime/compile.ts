import { posix } from 'node:path';
import { type Identifier, type Literal, type Pattern, type Program, parse } from 'acorn';
import { boundedCache, boundedPairCache } from '../../common/collections.ts';

type TopLevel = Program['body'][number];

const trees = boundedCache<Program>(50);
const compiled = boundedPairCache<string>(800, 4);

/** The tree is shared by all who ask for it, so none may change it. */
export function parseModule(text: string): Program {
  return trees(text, () =>
    parse(text, { ecmaVersion: 2022, sourceType: 'module', allowAwaitOutsideFunction: false, ranges: true }),
  );
}

/**
 * Turns an ES module into the text of a `ModuleFactory`, so that each pod can have its own instance of it and its
 * top-level variables can be weighed. Throws a SyntaxError for what service code may not use.
 */
export function compileModule(path: string, text: string): string {
  return compiled(text, path, () => {
    const { body } = parseModule(text);
    const variables = body.flatMap((node) => {
      const declaration = node.type === 'ExportNamedDeclaration' ? node.declaration : node;
      return declaration?.type === 'VariableDeclaration' ? namesDeclaredBy(declaration) : [];
    });
    const imports = body.map((node) => importsOf(node, path)).join('');
    const statements = body.map((node) => statementOf(node, text)).join('\n');
    const exports = body.flatMap(exportsOf).map(([name, local]) => `$exports[${JSON.stringify(name)}] = ${local};`);
    const inner = `${imports}\n${statements}\n;${exports.join('')}return () => [${variables.join()}];`;
    return `function ($require, $exports, Date, Math) { 'use strict'; return (() => {${inner}})(); }`;
  });
}

function importsOf(node: TopLevel, path: string): string {
  if (node.type !== 'ImportDeclaration') return '';
  const specifier = String(node.source.value);
  const resolved = specifier.startsWith('.') ? posix.join(posix.dirname(path), specifier) : specifier;
  const module = `$require(${JSON.stringify(resolved)})`;
  const bindings = node.specifiers.map((binding) => {
    if (binding.type === 'ImportNamespaceSpecifier') return `const ${binding.local.name} = ${module};`;
    const name = binding.type === 'ImportSpecifier' ? nameOf(binding.imported) : 'default';
    return `const ${binding.local.name} = ${module}[${JSON.stringify(name)}];`;
  });
  return `${module};${bindings.join('')}`;
}

function statementOf(node: TopLevel, text: string): string {
  if (node.type === 'ImportDeclaration') return '';
  const reexport = node.type === 'ExportNamedDeclaration' && node.source;
  if (node.type === 'ExportDefaultDeclaration' || node.type === 'ExportAllDeclaration' || reexport) {
    throw new SyntaxError('service code uses named exports only, with no default export and no re-export');
  }
  const statement = node.type === 'ExportNamedDeclaration' ? node.declaration : node;
  return statement ? `${text.slice(statement.start, statement.end)};` : '';
}

/** The names that a module exports. */
export function exportedNames(text: string): string[] {
  return parseModule(text)
    .body.flatMap(exportsOf)
    .map(([name]) => name);
}

function exportsOf(node: TopLevel): [exported: string, local: string][] {
  if (node.type !== 'ExportNamedDeclaration') return [];
  if (node.declaration) return namesDeclaredBy(node.declaration).map((name) => [name, name]);
  return node.specifiers.map(({ exported, local }) => [nameOf(exported), nameOf(local)]);
}

/** The names that a top-level statement declares. */
export function namesDeclaredBy(node: TopLevel): string[] {
  if (node.type === 'ExportNamedDeclaration') return node.declaration ? namesDeclaredBy(node.declaration) : [];
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  return node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration' ? [node.id.name] : [];
}

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        namesIn(property.type === 'Property' ? property.value : property),
      );
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    default:
      return [];
  }
}

function nameOf(node: Identifier | Literal): string {
  return node.type === 'Identifier' ? node.name : String(node.value);
}
