/** promptfoo's JavaScript, made fit for the sandbox. It is parsed here and never run. */
import { existsSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { basename, resolve } from 'node:path';
import { type AnyNode, parse, type Program, tokenizer } from 'acorn';
import { messageOf } from '../../base/errors.ts';
import { readTextFile } from '../files.ts';
import { CannotCarry } from './config.ts';

export interface Code {
  /** A function's body, or a file as CommonJS. */
  text: string;
  /** The properties that it reads, of anything. */
  reads: Set<string>;
}

/** What Node gives a script and the sandbox does not. Uncaught, their lack would pass for a wrong answer. */
const OF_NODE = new Set(
  `require process global fetch Buffer URL URLSearchParams TextEncoder TextDecoder Intl Promise WebAssembly Blob
atob btoa crypto performance structuredClone setTimeout setInterval setImmediate queueMicrotask __dirname __filename`.split(
    /\s/,
  ),
);
const LOCAL_METHOD = /^(toLocale(Date|Time)?String|localeCompare)$/;
const OF_CONTEXT = ['providerResponse', 'provider', 'logProbs', 'trace'];

/** One line is an expression, which may follow declarations. Several lines are a function's body. */
export function assertionCode(written: string): Code {
  const code = written.trimEnd();
  if (code.includes('\n')) return fitted(code, false);
  const line = code.trim().replace(/;+$/, '');
  if (!/^(const|let|var)\s/.test(line)) return fitted(`return ${line}`, false);
  const semicolon = orInvalid(() => [...tokenizer(line, { ecmaVersion: 'latest' })]).findLast(
    ({ type }) => type.label === ';',
  );
  return fitted(
    semicolon ? `${line.slice(0, semicolon.end)} return ${line.slice(semicolon.end)}` : line,
    false,
  );
}

export function transformCode(written: string): Code {
  return fitted(written.includes('\n') ? written : `return ${written}`, false);
}

/** `file://check.js`, or `file://check.js:name` for one of its exports. */
export function fileCode(reference: string, folder: string): Code & { file: string; name: string | null } {
  const [, file = '', name = null] = /^file:\/\/(.*?)(?::([\w$.]+))?$/s.exec(reference) ?? [];
  if (!/\.[cm]?[jt]s$/.test(file))
    throw new CannotCarry(
      `${basename(file)} is not JavaScript, which is all that the sandbox runs.`,
      `${basename(file)} ist kein JavaScript; nur das läuft in der Sandbox.`,
    );
  if (!existsSync(resolve(folder, file)))
    throw new CannotCarry(`There is no file ${file}.`, `Eine Datei ${file} gibt es nicht.`);
  const text = readTextFile(resolve(folder, file)).replace(/^#!.*/, '');
  return {
    ...fitted(file.endsWith('ts') ? orInvalid(() => stripTypeScriptTypes(text)) : text, true),
    file,
    name,
  };
}

function fitted(text: string, isFile: boolean): Code {
  const program = orInvalid(() => {
    const options = { ecmaVersion: 'latest', allowReturnOutsideFunction: true } as const;
    const isModule = isFile && /^\s*(export|import)\b/m.test(text);
    return parse(text, { ...options, sourceType: isModule ? 'module' : 'script' });
  });
  const nodes = [...nodesIn(program)];
  const declared = new Set(nodes.flatMap(declaredBy));
  const reads = new Set(nodes.flatMap(readBy));
  // A function's second parameter may be the context, under any name.
  const contexts = ['context', ...nodes.flatMap((node) => ('params' in node ? namesIn(node.params[1]) : []))];
  const lacking = nodes.map((node) => lackOf(node, declared, contexts)).find(Boolean);
  if (lacking)
    throw new CannotCarry(
      `Its JavaScript needs ${lacking}, which the sandbox does not have.`,
      `Das JavaScript braucht ${lacking}; das hat die Sandbox nicht.`,
    );
  // With nothing to wait for, an `async` function gives the same without the word.
  const edits = [...nodes.flatMap((node) => withoutAsync(node, text)), ...program.body.flatMap(asCommonJs)];
  const edited = edits
    .sort((a, b) => b[0] - a[0])
    .reduce((all, [start, end, put]) => all.slice(0, start) + put + all.slice(end), text);
  return { text: edited + program.body.flatMap(exportsOf).join(''), reads };
}

function orInvalid<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new CannotCarry(
      `Its JavaScript cannot be read: ${messageOf(error)}.`,
      `Das JavaScript lässt sich nicht lesen: ${messageOf(error)}.`,
    );
  }
}

/** All but the names of properties, which are no variables. */
function* nodesIn(node: AnyNode): Generator<AnyNode> {
  yield node;
  for (const [key, value] of Object.entries(node))
    if (!['property', 'key'].includes(key) || ('computed' in node && node.computed))
      for (const inner of [value as unknown].flat())
        if (typeof inner === 'object' && inner !== null && 'type' in inner) yield* nodesIn(inner as AnyNode);
}

function namesIn(node: AnyNode | null | undefined): string[] {
  return node ? [...nodesIn(node)].flatMap((one) => (one.type === 'Identifier' ? one.name : [])) : [];
}

function declaredBy(node: AnyNode): string[] {
  return [...('id' in node ? [node.id] : []), ...('params' in node ? node.params : [])].flatMap(namesIn);
}

function readBy(node: AnyNode): string[] {
  const keys =
    node.type === 'MemberExpression'
      ? [node.property]
      : node.type === 'ObjectPattern'
        ? node.properties.flatMap((one) => (one.type === 'Property' ? one.key : []))
        : [];
  return keys.flatMap((key) => ('name' in key ? key.name : key.type === 'Literal' ? String(key.value) : []));
}

function lackOf(
  node: AnyNode,
  declared: ReadonlySet<string>,
  contexts: readonly string[],
): string | undefined {
  if (node.type === 'Identifier')
    return OF_NODE.has(node.name) && !declared.has(node.name) ? node.name : undefined;
  if (/^Import|^ExportAll|^MetaProperty/.test(node.type) || ('source' in node && node.source))
    return 'import';
  if (node.type === 'AwaitExpression' || ('await' in node && node.await)) return 'await';
  if (node.type === 'NewExpression' && namesIn(node.callee).join() === 'Date' && node.arguments.length === 0)
    return 'new Date()';
  if (node.type !== 'MemberExpression') return undefined;
  const [object, [name = '']] = ['name' in node.object ? node.object.name : '', readBy(node)];
  if (contexts.includes(object) && OF_CONTEXT.includes(name)) return `context.${name}`;
  if (object === 'Date' && name === 'now') return 'Date.now';
  return LOCAL_METHOD.test(name) || name === 'then' ? name : undefined;
}

type Edit = [start: number, end: number, put: string];

function withoutAsync(node: AnyNode, text: string): Edit[] {
  const isMethod = node.type === 'MethodDefinition' || (node.type === 'Property' && node.method);
  const isAsync = isMethod ? 'async' in node.value && node.value.async : 'async' in node && node.async;
  return isAsync && text.startsWith('async', node.start)
    ? [[node.start, node.start + 'async'.length, '']]
    : [];
}

function asCommonJs(node: Program['body'][number]): Edit[] {
  if (node.type === 'ExportNamedDeclaration') return [[node.start, node.declaration?.start ?? node.end, '']];
  if (node.type !== 'ExportDefaultDeclaration') return [];
  // A named function stays a declaration, so that the rest of the file can call it.
  const put = nameOf(node.declaration) ? '' : 'exports.default = ';
  return [[node.start, node.start + 'export default'.length, put]];
}

function nameOf(node: AnyNode): string | undefined {
  return node.type === 'FunctionDeclaration' ? node.id?.name : undefined;
}

function exportsOf(node: Program['body'][number]): string[] {
  const assign = (name: string, local = name): string => `\nexports.${name} = ${local};`;
  if (node.type === 'ExportDefaultDeclaration')
    return [nameOf(node.declaration) ?? []].flat().map((name) => assign('default', name));
  if (node.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers } = node;
  const declared = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
  return [
    ...declared.flatMap((one) => namesIn(one?.id)).map((name) => assign(name)),
    ...specifiers.map(({ exported, local }) => assign(namesIn(exported).join(), namesIn(local).join())),
  ];
}
