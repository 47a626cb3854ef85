import { isRefusal } from '../../domain/common/refusal.js';
import { secretsNamedIn } from '../../domain/wording/placeholders.js';
import { type HttpResponse, isAccepted, requestLine, writes } from '../../domain/workflows/templates.js';
import type { NodeOf, Workflow } from '../../domain/workflows/workflow.js';
import type { Helpers } from '../../workflows/planning/planner.js';
import type { Respond } from '../../workflows/planning/test-values.js';
import { type Api, OR_REFUSAL } from '../client/api.js';
import { tell } from '../shell/output.js';

const CAPTURE = `mutation ($input: WorkflowDataCaptureInput!) {
  workflowDataCapture(input: $input) { ... on CapturedResponse { status body } ${OR_REFUSAL} }
}`;
const PROPOSE = `mutation ($input: WorkflowInputsProposeInput!) {
  workflowInputsPropose(input: $input) { ... on ProposedInputs { values } ${OR_REFUSAL} }
}`;

export interface HelperOptions {
  readonly record?: boolean;
  readonly liveWrites?: boolean;
  readonly baseUrl?: string;
  readonly environment?: string;
  readonly model?: string;
}

/** Each request is sent once, however many tests make it. */
function capturing(api: Api, workflow: Workflow, { liveWrites = false, baseUrl, environment }: HelperOptions): Respond {
  const answers = new Map<string, Awaited<ReturnType<Respond>>>();
  return async (name, _visit, request) => {
    const key = JSON.stringify([name, request]);
    if (answers.has(key)) return answers.get(key);
    const line = requestLine(request);
    answers.set(key, undefined);
    if (writes(request.method) && !liveWrites)
      return void tell(`Not recorded: ${line} writes, and is sent only with --live-writes.`);
    const node = workflow.nodes[name] as NodeOf<'http'>;
    const own = { secrets: secretsNamedIn(JSON.stringify(node.http)), mask: node.http.mask };
    const input = { workflow: workflow.name, node: name, request, baseUrl, environment, mayWrite: liveWrites, ...own };
    const { status, body } = await api.ask<HttpResponse>(CAPTURE, { input });
    tell(`${isAccepted(node, status) ? 'Recorded' : 'Not recorded'}: ${line} was answered with ${status}.`);
    return answers.set(key, { request: line, status, body }).get(key);
  };
}

/** What a plan may ask of Testimony's server side, which holds the secrets, the address guard and the models. */
export function serverHelpers(api: Api, workflow: Workflow, options: HelperOptions): Helpers {
  return {
    ...(options.record && { capture: capturing(api, workflow, options) }),
    propose: (conditions) =>
      api
        .ask<{ values: Record<string, unknown> }>(PROPOSE, {
          input: { workflow: workflow.name, conditions, model: options.model },
        })
        .then(
          ({ values }) => values,
          (error: unknown) => {
            if (!isRefusal(error, 'NOT_SET_UP')) throw error;
            tell(error.message);
            return {};
          },
        ),
  };
}
