import { App, NODE_KINDS, NODES, Workflow } from '../../domain/workflows/workflow.js';
import { WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { type Flaw, flawsAgainst, type LocatedYaml } from './located-yaml.js';
import { flawsOf } from './workflow-flaws.js';

/** A node is held against its own kind alone, so that the message speaks of that kind. */
function nodeFlaws([name, node]: [string, unknown]): Flaw[] {
  const kinds = NODE_KINDS.filter((kind) => typeof node === 'object' && node !== null && kind in node);
  if (kinds.length === 1) return flawsAgainst(NODES[kinds[0]!], node, ['nodes', name]);
  return [{ place: ['nodes', name], message: `The node ${name} must have exactly one of ${NODE_KINDS.join(', ')}.` }];
}

export function readWorkflow(file: LocatedYaml): Workflow {
  const { nodes } = (file.content ?? {}) as { nodes?: unknown };
  if (typeof nodes === 'object' && nodes && !Array.isArray(nodes))
    file.refuse(Object.entries(nodes).flatMap(nodeFlaws));
  const workflow = file.as(Workflow);
  file.refuse(flawsOf(workflow));
  return workflow;
}

export interface Panel {
  readonly name: string;
  readonly backing: string | null;
  /** Its own steps, as a workflow that does not branch. */
  readonly workflow: Workflow;
}

export function readApp(file: LocatedYaml): { name: string; panels: Panel[] } {
  const app = file.as(App);
  const panels = Object.entries(app.panels).map(([name, { workflow: backing = null, steps }]) => {
    const nodes = steps.map((step, index) => [
      `step${index + 1}`,
      {
        ...(typeof step === 'string' ? { step } : step),
        ...(index + 1 < steps.length && { next: `step${index + 2}` }),
      },
    ]);
    const workflow = Workflow.parse({ name: app.name, start: 'step1', nodes: Object.fromEntries(nodes) as object });
    const stepOf = ({ place }: Flaw): number => Number(String(place[1]).replace('step', '')) - 1;
    file.refuse(flawsOf(workflow).map((flaw) => ({ ...flaw, place: ['panels', name, 'steps', stepOf(flaw)] })));
    return { name, backing, workflow };
  });
  if (panels.length === 0) file.refuse([{ place: ['panels'], message: 'An app needs at least one panel.' }]);
  return { name: app.name, panels };
}

export function readTest(file: LocatedYaml): WorkflowTest {
  return file.as(WorkflowTest);
}

const LINE_WIDTH = 120;

/** What fits on a line stays on one, so that a test is short to read and its changes are small. */
function layOut(value: unknown, indent: string, used: number): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, part]) => part !== undefined);
  if (entries.length === 0) return isList ? '[]' : '{}';
  const parts = entries.map(([key, part]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `;
    return label + layOut(part, `${indent}  `, label.length);
  });
  const line = isList ? `[${parts.join(', ')}]` : `{ ${parts.join(', ')} }`;
  if (indent.length + used + line.length < LINE_WIDTH && !line.includes('\n')) return line;
  return `${isList ? '[' : '{'}\n${parts.map((part) => `${indent}  ${part}`).join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}

export function testText(test: WorkflowTest): string {
  return `${layOut(WorkflowTest.parse(test), '', LINE_WIDTH)}\n`;
}
