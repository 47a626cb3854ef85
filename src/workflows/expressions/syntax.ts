import type { ASTNode } from '@marcbachmann/cel-js';

export type Path = readonly (string | number)[];

const MACROS = /^(all|exists|exists_one|map|filter|bind)$/;
const TYPE_NAMES = /^(int|uint|double|bool|string|bytes|list|map|type|null_type|cel|google|optional)$/;

export function childrenOf({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value' || op === 'id') return [];
  return [args].flat(3).filter((part): part is ASTNode => typeof part === 'object');
}

export function allOf(tree: ASTNode): ASTNode[] {
  return [tree, ...childrenOf(tree).flatMap(allOf)];
}

/** A part of an expression as an expression. The library's own ranges leave out parentheses, and its printer rounds. */
export function sourceOf(node: ASTNode): string {
  const list = (nodes: readonly ASTNode[]): string => nodes.map(sourceOf).join(', ');
  const operand = (part: ASTNode): string =>
    /^(value|id|\.|\[\]|r?call|list|map)$/.test(part.op) ? sourceOf(part) : `(${sourceOf(part)})`;
  switch (node.op) {
    case 'value':
      return typeof node.args === 'string' ? JSON.stringify(node.args) : node.input.slice(node.start, node.end);
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${operand(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${operand(node.args[0])}${node.op.slice(0, -1)}${sourceOf(node.args[1])}]`;
    case 'call':
      return `${node.args[0]}(${list(node.args[1])})`;
    case 'rcall':
      return `${operand(node.args[1])}.${node.args[0]}(${list(node.args[2])})`;
    case 'list':
      return `[${list(node.args)}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(operand).join(': ')).join(', ')}}`;
    case '?:':
      return `${operand(node.args[0])} ? ${operand(node.args[1])} : ${operand(node.args[2])}`;
    case '!_':
    case '-_':
      return `${node.op[0]}${operand(node.args)}`;
    default:
      return node.args.map(operand).join(` ${node.op} `);
  }
}

export function literalOf(node: ASTNode): string | number | boolean | null | undefined {
  if (node.op === '-_' && typeof literalOf(node.args) === 'number') return -Number(literalOf(node.args));
  if (node.op !== 'value') return undefined;
  const { args } = node;
  return typeof args === 'bigint' ? Number(args) : typeof args === 'object' && args !== null ? undefined : args;
}

/** Of `a.b[0]["c"]`, and null of anything else. */
export function pathOf(node: ASTNode): Path | null {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '[]') return null;
  const key = node.op === '.' ? node.args[1] : literalOf(node.args[1]);
  const before = pathOf(node.args[0]);
  return before && (typeof key === 'string' || typeof key === 'number') ? [...before, key] : null;
}

export interface Read {
  readonly path: Path;
  readonly node: ASTNode;
  /** What uses the value. Null when it is the whole expression. */
  readonly parent: ASTNode | null;
}

/** What an expression reads from its scope, leaving out the variables of its own macros. */
export function readsOf(node: ASTNode, parent: ASTNode | null = null, bound: readonly string[] = []): Read[] {
  const path = pathOf(node);
  if (path) {
    const root = path[0] as string;
    return bound.includes(root) || TYPE_NAMES.test(root) ? [] : [{ path, node, parent }];
  }
  if (node.op === 'rcall' && MACROS.test(node.args[0]) && node.args[2][0]?.op === 'id') {
    const [, target, [variable, ...body]] = node.args;
    const inner = [...bound, variable.args];
    return [...readsOf(target, node, bound), ...body.flatMap((part) => readsOf(part, node, inner))];
  }
  return childrenOf(node).flatMap((child) => readsOf(child, node, bound));
}

/** `base` with `value` at `path`. Nothing that is given is changed. */
export function withValueAt(base: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const items: unknown[] = Array.isArray(base) ? base : [];
    const length = Math.min(Math.max(items.length, key + 1), 1_000);
    return Array.from({ length }, (_, at) => (at === key ? withValueAt(items[at], rest, value) : (items[at] ?? null)));
  }
  const fields: Record<string, unknown> = typeof base === 'object' && !Array.isArray(base) ? { ...base } : {};
  const part = withValueAt(fields[key], rest, value);
  if (part === undefined || key === '__proto__') delete fields[key];
  else fields[key] = part;
  return fields;
}

export function valueAt(base: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) => (typeof value === 'object' && value && Object.hasOwn(value, key) ? value[key as never] : undefined),
    base,
  );
}

/** Such as `run.sent.pay` or `run.sent["pay-out"]`. */
export function expressionFor([root, ...keys]: Path): string {
  const isPlain = (key: string | number): boolean => /^(?!(in|true|false|null)$)[A-Za-z_]\w*$/.test(String(key));
  return root + keys.map((key) => (isPlain(key) ? `.${key}` : `[${JSON.stringify(key)}]`)).join('');
}
