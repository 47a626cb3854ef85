import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import { v4 } from 'uuid';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { surroundingsOf } from '../../domain/environments/environments.js';
import { emptyHead } from '../../domain/log/event.js';
import { costOf } from '../../domain/models/cost.js';
import { ModelFailure } from '../../domain/models/model.js';
import { type PreparationEvent, preparationStream } from '../../domain/workflows/plan-events.js';
import { HttpRequest, type HttpResponse, writes } from '../../domain/workflows/templates.js';
import { METHODS } from '../../domain/workflows/workflow.js';
import { parseJson } from '../../engines/prompts/json.js';
import { TEMPLATES } from '../../engines/prompts/templates.js';
import { HttpRequests } from '../driving/http-requests.js';
import { ListEnvironments } from '../environments/environment.handlers.js';
import { Budget } from '../models/budget.js';
import { asksForNoModel, chooseModels, nameOfModel } from '../models/choose-models.js';
import { Connections } from '../models/connections.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import type { WorkflowDataCaptureInput, WorkflowInputsProposeInput } from './workflow.inputs.js';

const NEVER = new AbortController().signal;

export class CaptureData extends Command<HttpResponse> {
  constructor(
    readonly caller: Principal,
    readonly input: WorkflowDataCaptureInput,
  ) {
    super();
  }
}

@CommandHandler(CaptureData)
class CaptureDataHandler {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly scrubber: Scrubber,
    private readonly requests: HttpRequests,
  ) {}

  async execute({ caller: { workspace, memberId }, input }: CaptureData): Promise<HttpResponse> {
    const { workflow, node, secrets, mask, environment = null } = input;
    const request = HttpRequest.safeParse(input.request).data;
    if (!request || !METHODS.some((method) => method.toUpperCase() === request.method))
      throw new Refusal('INVALID_INPUT', 'A request needs a url, and a method such as GET.');
    if (writes(request.method) && !input.mayWrite)
      throw new Refusal('INVALID_INPUT', `${request.method} writes, so it is sent only with mayWrite.`);
    await this.scrubber.refuseIn(workspace, 'The request', [JSON.stringify([request, input.baseUrl, workflow, node])]);
    const defined = environment === null ? [] : await this.queries.execute(new ListEnvironments(workspace));
    const { baseUrl, allowedOrigins } = surroundingsOf(defined, {
      baseUrl: input.baseUrl ?? null,
      environment,
      parameters: [],
    });

    const { log } = this.platform;
    const [asked] = await log.append<PreparationEvent>(emptyHead(preparationStream(workspace, v4())), memberId, [
      { type: 'DataRequested', data: { workflow, node, baseUrl, request } },
    ]);
    const response = await this.requests.send(request, { workspace, baseUrl, allowedOrigins, secrets, mask }, NEVER);
    if ('problem' in response) throw new Refusal('INVALID_INPUT', `${node} could not be recorded. ${response.problem}`);
    await log.append<PreparationEvent>(asked!, memberId, [
      { type: 'DataCaptured', data: { workflow, node, response } },
    ]);
    return response;
  }
}

export class ProposeInputs extends Command<object> {
  constructor(
    readonly caller: Principal,
    readonly input: WorkflowInputsProposeInput,
  ) {
    super();
  }
}

@CommandHandler(ProposeInputs)
class ProposeInputsHandler {
  constructor(
    private readonly platform: Platform,
    private readonly connections: Connections,
    private readonly budget: Budget,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller: { workspace, memberId }, input }: ProposeInputs): Promise<object> {
    const settings = await this.connections.settingsOf(workspace);
    const models = asksForNoModel(input.model) ? null : await chooseModels(settings, () => input.model);
    if (!models || (await this.budget.whySpent(workspace))) return {};
    const { workflow, conditions } = (await this.scrubber.forWorkspace(workspace))({ ...input });
    const { connection, model, price } = models.orchestrator;
    const question = {
      purpose: 'write',
      prompt: TEMPLATES.write.propose,
      context: JSON.stringify(conditions),
      choices: null,
    } as const;
    const readBlob = (): Promise<never> => Promise.reject(new Error('This question names no blob.'));
    const { reply, usage } = await (
      await this.connections.open(workspace, connection)
    )
      .ask({ model, question, guidance: '', screen: this.platform.config.screen, readBlob }, NEVER)
      .catch((error: Error) =>
        Promise.reject(
          error instanceof ModelFailure
            ? new Refusal('NOT_SET_UP', `No inputs could be proposed: ${error.message}`)
            : error,
        ),
      );

    const id = v4();
    const costUsd = costOf(usage, price);
    if (costUsd !== null) await this.budget.spend(workspace, { runId: id, callId: 'proposal', costUsd });
    const proposal = reply.kind === 'text' ? reply.text : '';
    await this.platform.log.append<PreparationEvent>(emptyHead(preparationStream(workspace, id)), memberId, [
      {
        type: 'InputsProposed',
        data: { workflow, conditions, model: nameOfModel(models.orchestrator), proposal, usage, costUsd },
      },
    ]);
    const values = parseJson(proposal);
    return typeof values === 'object' && values !== null ? values : {};
  }
}

export const PREPARATION_HANDLERS = [CaptureDataHandler, ProposeInputsHandler];
