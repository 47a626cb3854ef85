import { describeBranch } from '../../domain/workflows/branches.js';
import { fillText, requestOf, type Values } from '../../domain/workflows/templates.js';
import type { Json, WorkflowNode } from '../../domain/workflows/workflow.js';
import type { WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { expressionFor, type Path as Place } from '../expressions/syntax.js';
import type { Graph } from '../solving/graph.js';
import type { Path } from '../solving/path-search.js';
import { fingerprintOf, shortHash } from './fingerprint.js';
import type { TestValues } from './test-values.js';

const BRANCHES_IN_TITLE = 3;

export function equalityCheck(left: string, value: Json): string {
  return `${left} == ${JSON.stringify(value).replace(/(?<![\w."])(-?\d{16,})(?![\w."])/g, '$1.0')}`;
}

/** They pin down what a node sends, so that a later change to it shows. */
function checksOn(name: string, node: WorkflowNode, values: Values | null, isScripted: boolean): string[] {
  const sent = (value: Json, ...place: Place): string =>
    equalityCheck(expressionFor(['run', 'sent', name, ...place]), value);
  if ('llm' in node) return isScripted || name.includes('-') ? [] : [`${name}.trim() != ""`];
  if (!values) return [];
  if ('human' in node) return [sent(fillText(node.human, values))];
  if (!('http' in node)) return [];
  const { url, body } = requestOf(node, values);
  return [sent(url, 'url'), ...(body === undefined ? [] : [sent(body, 'body')])];
}

/** What a person added stays, and what they took out or reworded does not come back. */
function merged(written: readonly string[], now: readonly string[], wrote: readonly string[]): string[] {
  const isOurs = (item: string): boolean => wrote.includes(shortHash(item));
  return [
    ...new Set([
      ...written.filter((item) => !isOurs(item) || now.includes(item)),
      ...now.filter((item) => !isOurs(item)),
    ]),
  ];
}

export function titleOf({ branches }: Path, panel?: string): string {
  if (branches.length === 0) return panel ? `The panel ${panel}` : 'The only path';
  const all = [...new Set(branches)];
  const more = all.length - BRANCHES_IN_TITLE;
  return `${all.slice(0, BRANCHES_IN_TITLE).map(describeBranch).join('; ')}${more > 0 ? `; and ${more} more` : ''}`;
}

export function writeTest(
  graph: Graph,
  path: Path,
  values: TestValues,
  title: string,
  old: WorkflowTest | null,
): WorkflowTest {
  const { nodes } = graph.workflow;
  const { sent, ...given } = values.result();
  const mustRun = new Set(path.nodes);
  const passedBy = [...mustRun].flatMap((name) => graph.branches.get(name)!).flatMap(({ next }) => next ?? []);
  const checks = [...mustRun].flatMap((name) => [
    ...checksOn(name, nodes[name]!, sent.get(name)!, Object.hasOwn(given.replies, name)),
    ...(nodes[name]!.checks ?? []),
  ]);
  const rubric = [...mustRun].flatMap((name) => nodes[name]!.rubric ?? []);
  const wrote = old?.sync?.wrote ?? [];
  const test: WorkflowTest = {
    scenario: old && !wrote.includes(shortHash(old.scenario)) ? old.scenario : title,
    ...given,
    branches: [...path.branches],
    mustRun: [...mustRun],
    mustNotRun: [...new Set(passedBy)].filter((name) => !mustRun.has(name)),
    checks: merged(checks, old?.checks ?? [], wrote),
    rubric: merged(rubric, old?.rubric ?? [], wrote),
  };
  const hashes = [...new Set([title, ...checks, ...rubric].map((item) => shortHash(item)))];
  return { ...test, sync: { fingerprint: fingerprintOf(graph.workflow, test), wrote: hashes } };
}
