import { Script } from 'node:vm';
import { type ASTNode, Environment, type ParseResult } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../domain/common/refusal.js';
import type { Evaluation, Scope } from '../../domain/workflows/scope.js';
import type { Json } from '../../domain/workflows/workflow.js';
import { notingMaskedReads } from './masked-reads.js';
import { sourceOf } from './syntax.js';

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

const cel = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });
// JSON has one kind of number, which CEL takes for a double and will not add to the integer in `input.amount + 1`.
for (const [operator, apply] of Object.entries(ARITHMETIC)) {
  const mixed = [`double ${operator} int`, `int ${operator} double`, ...(operator === '%' ? ['double % double'] : [])];
  for (const types of mixed) cel.registerOperator(`${types}: double`, (a, b) => apply(Number(a), Number(b)));
}
cel.registerOperator('double == int', (a, b) => Number(a) === Number(b));

const programs = new LRUCache<string, ParseResult>({ max: 20_000, memoMethod: (source) => cel.parse(source) });

function summaryOf(error: unknown): string {
  return (error as { summary?: string }).summary ?? messageOf(error);
}

/** A tree of its own each time, since checking and evaluating rewrite a tree's macros. */
export function treeOf(expression: string): ASTNode {
  return cel.parse(expression).ast;
}

/** Why an expression could never be evaluated. */
export function flawOf(expression: string, asCondition: boolean): string | null {
  try {
    const { error, type } = programs.memo(expression).check();
    if (error) return summaryOf(error);
    return asCondition && type !== 'bool' && type !== 'dyn' ? `it gives a ${type}, not true or false` : null;
  } catch (error) {
    return summaryOf(error);
  }
}

/** Undefined if it errs. */
export function valueOf(expression: string, scope: Scope): unknown {
  // The solver tries many values that err, and a stack for each would take most of its time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return programs.memo(expression)(scope);
  } catch {
    return undefined;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

const LONGEST_VALUE = 1_000_000;

function asJson(value: unknown): Json {
  const text = JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part === 'number' && !Number.isFinite(part)) throw new Error(`It gives ${part}`);
    return typeof part === 'bigint' ? Number(part) : part instanceof Map ? (Object.fromEntries(part) as object) : part;
  });
  if (text.length > LONGEST_VALUE) throw new Error(`It gives over ${LONGEST_VALUE} characters`);
  return JSON.parse(text) as Json;
}

export function evaluate(expression: string, scope: Scope): Evaluation {
  try {
    return { expression, value: asJson(programs.memo(expression)(scope)) };
  } catch (error) {
    return { expression, error: summaryOf(error) };
  }
}

/** The two sides of an expression that is one comparison. */
export function sidesOf(expression: string): { operator: string; left: ASTNode; right: ASTNode } | null {
  const { op, args } = treeOf(expression);
  const [left, right] = /^([<>]=?|[=!]=)$/.test(op) ? (args as ASTNode[]) : [];
  return left && right ? { operator: op, left, right } : null;
}

/** Any two masked values are equal and none is empty, so nothing may be concluded from one but that it is there. */
function maskedFieldIn(expression: string, scope: Scope): string | undefined {
  const reads: string[] = [];
  const rest = expression.replace(/\bhas\([\w.]+\)/g, (call) => JSON.stringify(valueOf(call, scope)) ?? call);
  valueOf(rest, notingMaskedReads(scope, reads));
  return reads[0];
}

function explained(expression: string, scope: Scope): Evaluation {
  const evaluation = evaluate(expression, scope);
  const concludes = 'value' in evaluation && ['boolean', 'number'].includes(typeof evaluation.value);
  const field = concludes && maskedFieldIn(expression, scope);
  if (field) return { expression, error: `${field} is masked, so only has(${field}) can be asked of it` };
  const sides = 'value' in evaluation && evaluation.value === false && sidesOf(expression);
  const left = sides && evaluate(sourceOf(sides.left), scope);
  return left && 'value' in left ? { ...evaluation, left: left.value } : evaluation;
}

const TIME_LIMIT_MS = 2_000;
const CALL = new Script('work()');
const caller: { work?: () => unknown } = {};

/** For a server: a pattern that backtracks, or nested macros, must not hold up its other work for long. */
export function evaluateInTime(expressions: readonly string[], scope: Scope): Evaluation[] {
  caller.work = () => expressions.map((expression) => explained(expression, scope));
  try {
    return CALL.runInNewContext(caller, { timeout: TIME_LIMIT_MS }) as Evaluation[];
  } catch {
    return expressions.map((expression) => ({ expression, error: `It takes over ${TIME_LIMIT_MS / 1000} seconds` }));
  } finally {
    delete caller.work;
  }
}
