import { nodesInOrder, successorsOf } from '../../domain/workflows/branches.js';
import { RESERVED_NAMES } from '../../domain/workflows/scope.js';
import { asText, expressionsOf, methodOf, writes } from '../../domain/workflows/templates.js';
import {
  isInRange,
  kindOf,
  METHODS,
  rangeOf,
  type Workflow,
  type WorkflowNode,
} from '../../domain/workflows/workflow.js';
import { flawOf, treeOf } from '../expressions/evaluate.js';
import { literalOf, childrenOf, type Read, readsOf } from '../expressions/syntax.js';
import type { Flaw, Place } from './located-yaml.js';

const RUN_FIELDS = ['sent', 'status', 'visits', 'remembered'];
const WITH_VALUE = ['http', 'human', 'llm'];

function linksOf(name: string, node: WorkflowNode): { place: Place; target: string | undefined }[] {
  const at = ['nodes', name];
  const arms = 'branch' in node ? node.branch : [];
  return [
    { place: [...at, 'next'], target: node.next },
    { place: [...at, 'loop'], target: 'loop' in node ? node.loop : undefined },
    ...arms.map((arm, index) => ({
      place: [...at, 'branch', index, 'else' in arm ? 'else' : 'next'],
      target: 'else' in arm ? arm.else : arm.next,
    })),
  ];
}

function shapeFlaws(name: string, node: WorkflowNode): Flaw[] {
  const flaw = (message: string, ...place: Place): Flaw[] => [{ place: ['nodes', name, ...place], message }];
  if (RESERVED_NAMES.includes(name) || name in Object.prototype) return flaw(`A node cannot be named ${name}.`);
  if ('http' in node) {
    if (METHODS.filter((method) => node.http[method] !== undefined).length !== 1)
      return flaw(`${name} needs exactly one of ${METHODS.join(', ')}.`, 'http');
    if (node.http.body !== undefined && !writes(methodOf(node)))
      return flaw(`${name} cannot send a body.`, 'http', 'body');
  }
  const otherwise = 'branch' in node ? node.branch.findIndex((arm) => 'else' in arm) : -1;
  if (!('branch' in node) || otherwise < 0) return [];
  if (otherwise < node.branch.length - 1) return flaw(`"else" must be the last of ${name}.`, 'branch', otherwise);
  return node.next ? flaw(`${name} has an "else", so its "next" is never followed.`, 'next') : [];
}

/** A way back that no `loop` node bounds. */
function cycleFlaws({ start, nodes }: Workflow): Flaw[] {
  const forward = (name: string): ReturnType<typeof linksOf> =>
    linksOf(name, nodes[name]!).filter(({ place, target }) => target && place.at(-1) !== 'loop');
  const isOpen = new Map<string, boolean>();
  for (const root of [start, ...Object.keys(nodes)]) {
    if (isOpen.has(root)) continue;
    const open = [{ name: root, left: forward(root) }];
    for (let top = open.at(-1); top; top = open.at(-1)) {
      isOpen.set(top.name, true);
      const { place, target } = top.left.shift() ?? {};
      if (!target) isOpen.set(open.pop()!.name, false);
      else if (!isOpen.has(target)) open.push({ name: target, left: forward(target) });
      else if (isOpen.get(target)) {
        const advice = `Go back through a loop node, such as: again: { loop: ${target}, max: 3 }`;
        return [
          { place: place!, message: `${top.name} leads back to ${target}, which is an unbounded loop. ${advice}` },
        ];
      }
    }
  }
  return [];
}

/** The nodes from which some path leads to `name`. */
export function ancestorsOf(name: string, predecessors: ReadonlyMap<string, readonly string[]>): Set<string> {
  const found = new Set(predecessors.get(name));
  for (const node of found) for (const earlier of predecessors.get(node) ?? []) found.add(earlier);
  return found;
}

export function predecessorsIn({ nodes }: Workflow): Map<string, string[]> {
  const predecessors = new Map(Object.keys(nodes).map((name) => [name, [] as string[]]));
  for (const [name, node] of Object.entries(nodes)) {
    for (const next of successorsOf(name, node)) predecessors.get(next)!.push(name);
  }
  return predecessors;
}

/** Such as `input.amount > "ten"`, or a comparison with a choice that the input does not have. */
function mismatchOf({ inputs }: Workflow, { path: [, name, ...deeper], parent }: Read): string | null {
  if (deeper.length > 0 || !parent || !/^([<>]=?|[=!]=)$/.test(parent.op)) return null;
  const { type, choices } = rangeOf(inputs[name!]!);
  const other = childrenOf(parent)
    .map(literalOf)
    .find((literal) => literal !== undefined);
  if (other === undefined || other === null) return null;
  const isEquality = parent.op.endsWith('=') && /^[=!]/.test(parent.op);
  const fits = choices
    ? choices.some((choice) => (isEquality ? choice === other : typeof choice === typeof other))
    : isInRange(other, { type: type === 'integer' ? 'number' : type });
  return fits
    ? null
    : `input.${name} is ${choices ? `one of ${choices.map(asText).join(', ')}` : `a ${type}`}, never ${JSON.stringify(other)}`;
}

function problemWith(read: Read, workflow: Workflow, hasRun: (node: string) => boolean): string | null {
  const [root, field, node] = read.path.map(String);
  const isNode = (name: string): boolean => Object.hasOwn(workflow.nodes, name);
  if (root === 'input') {
    if (field === undefined) return null;
    return Object.hasOwn(workflow.inputs, field) ? mismatchOf(workflow, read) : `there is no input named ${field}`;
  }
  if (root === 'run') {
    if (!RUN_FIELDS.includes(field ?? '')) return `run has only ${RUN_FIELDS.join(', ')}`;
    return field === 'remembered' || node === undefined || isNode(node) ? null : `there is no node named ${node}`;
  }
  if (!isNode(root!))
    return `there is no node named ${root}${Object.hasOwn(workflow.inputs, root!) ? `; write input.${root}` : ''}`;
  if (!WITH_VALUE.includes(kindOf(workflow.nodes[root!]!)))
    return `only ${WITH_VALUE.join(', ')} nodes have a value, and ${root} is none`;
  return hasRun(root!) ? null : `${root} never runs before it`;
}

export function expressionFlaw(
  workflow: Workflow,
  expression: string,
  asCondition: boolean,
  hasRun: (node: string) => boolean = () => true,
): string | null {
  const problem =
    flawOf(expression, asCondition) ??
    readsOf(treeOf(expression))
      .map((read) => problemWith(read, workflow, hasRun))
      .find(Boolean);
  return problem
    ? `${asCondition ? `The condition "${expression}"` : `{{${expression}}}`} is not valid: ${problem}.`
    : null;
}

function expressionFlaws(workflow: Workflow, name: string, predecessors: ReadonlyMap<string, string[]>): Flaw[] {
  const node = workflow.nodes[name]!;
  let ancestors: Set<string> | undefined;
  const hasRun = (other: string): boolean => (ancestors ??= ancestorsOf(name, predecessors)).has(other);
  const flaw = (message: string | null, ...place: Place): Flaw[] =>
    message ? [{ place: ['nodes', name, ...place], message }] : [];
  const arms = 'branch' in node ? node.branch : [];
  return [
    ...arms.flatMap((arm, index) =>
      'when' in arm ? flaw(expressionFlaw(workflow, arm.when, true, hasRun), 'branch', index, 'when') : [],
    ),
    ...('while' in node && node.while ? flaw(expressionFlaw(workflow, node.while, true, hasRun), 'while') : []),
    ...(node.checks ?? []).flatMap((check, index) => flaw(expressionFlaw(workflow, check, true), 'checks', index)),
    ...expressionsOf(workflow, node).flatMap((expression) =>
      flaw(expressionFlaw(workflow, expression, false, hasRun), kindOf(node)),
    ),
  ];
}

function inputFlaws({ inputs }: Workflow): Flaw[] {
  return Object.entries(inputs).flatMap(([name, input]) => {
    const range = rangeOf(input);
    const { min = -Infinity, max = Infinity, example } = range;
    if (min > max) return { place: ['inputs', name], message: `The min of ${name} is above its max.` };
    if (example === undefined || isInRange(example, range)) return [];
    return { place: ['inputs', name, 'example'], message: `The example of ${name} is not a value that it can have.` };
  });
}

/** All that is wrong with a workflow whose shape is right. */
export function flawsOf(workflow: Workflow): Flaw[] {
  const nodes = Object.entries(workflow.nodes);
  const dangling = [{ place: ['start'], target: workflow.start }, ...nodes.flatMap((node) => linksOf(...node))]
    .filter(({ target }) => target !== undefined && !Object.hasOwn(workflow.nodes, target))
    .map(({ place, target }) => ({
      place,
      message: `"${String(place.at(-1))}" names ${target}, and there is no such node.`,
    }));
  const basic = [...inputFlaws(workflow), ...nodes.flatMap((node) => shapeFlaws(...node)), ...dangling];
  if (basic.length > 0) return basic;
  const predecessors = predecessorsIn(workflow);
  return [
    ...cycleFlaws(workflow),
    ...nodesInOrder(workflow).flatMap((name) => expressionFlaws(workflow, name, predecessors)),
  ];
}
