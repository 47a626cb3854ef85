import { Injectable } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import type { SavedCase } from '../../../projections/cases.js';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import {
  parameterList,
  parametersOf,
  type Surroundings,
  surroundingsOf,
} from '../../domain/environments/environments.js';
import { reachesUsd } from '../../domain/models/cost.js';
import { placementOf } from '../../domain/runs/placement.js';
import { lowerLimits } from '../../domain/runs/run-limits.js';
import { RULES_VERSION, type RunSetup } from '../../domain/runs/run-setup.js';
import type { CaseRef, Folder } from '../../domain/suites/suite-events.js';
import type { Scrub } from '../../record/secrets/scrub.js';
import { SaveCase, SettlePasswords } from '../cases/case.commands.js';
import { type CaseInput, draftOf } from '../cases/case.inputs.js';
import { GetCaseVersions, pickVersion } from '../cases/case.queries.js';
import { WorkerDirectory } from '../driving/worker-directory.js';
import { ListEnvironments } from '../environments/environment.handlers.js';
import { Connections } from '../models/connections.js';
import { Platform } from '../platform/platform.js';
import { RunSecrets } from '../secrets/run-secrets.js';
import { Scrubber } from '../secrets/scrubber.js';
import { givenLimits } from '../settings/limits.types.js';
import { runsWithRecordings } from './recorded-runs.js';
import { pipelineOf } from './run-pipeline.js';
import { workOf } from './run-work.js';
import type { RunStartInput } from './run.inputs.js';
import { SweepRuns } from './sweep-runs.js';
import { WorkflowSetups } from './workflow-setups.js';

/** What a suite settles for one of its runs. */
export interface PlaceInSuite {
  readonly runId: string;
  readonly folder: Folder;
  readonly suite: NonNullable<RunSetup['suite']>;
}

/** Gathers all that a run depends on, so that nothing changed later can alter it. */
@Injectable()
export class RunSetups {
  constructor(
    private readonly platform: Platform,
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly connections: Connections,
    private readonly scrubber: Scrubber,
    private readonly secrets: RunSecrets,
    private readonly workers: WorkerDirectory,
    private readonly workflows: WorkflowSetups,
    private readonly sweeps: SweepRuns,
  ) {}

  async snapshot(
    caller: Principal,
    given: RunStartInput,
    place?: PlaceInSuite,
  ): Promise<Omit<RunSetup, 'requestHash'>> {
    const sweep = await this.sweeps.termsFor(caller, given);
    const input = sweep?.input ?? given;
    const settings = await this.connections.settingsOf(caller.workspace);
    const limits = lowerLimits(settings.limits, givenLimits(input.limits));
    if (sweep && reachesUsd(limits.maxRunCostUsd, sweep.allowanceUsd)) limits.maxRunCostUsd = sweep.allowanceUsd;
    await this.settlePasswords(caller, [input]);
    // A case, an environment or the knowledge may be older than a secret whose value it holds.
    const scrub = await this.scrubber.forWording(caller.workspace);
    const surroundings = await this.surroundings(caller, input, scrub);
    const rules = scrub(input.rules);
    const casesOf = (files: readonly CaseInput[], saved: readonly CaseRef[] = []): Promise<SavedCase[]> =>
      Promise.all([
        ...files.map((file) => this.save(caller, file)),
        ...saved.map(async ({ id, version }) => scrub(await this.caseOf(caller, { caseId: id, caseVersion: version }))),
      ]);
    const test = scrub(await this.caseOf(caller, input));
    const placement = placementOf(input, test.content, rules);
    // A suite has chosen its workers already. Its runs wait for one that is away for a moment.
    if (!place) await this.workers.admit(caller.workspace, placement);
    const pipeline = await pipelineOf(settings, { ...input, rules }, placement.device);
    const ofWorkflow = await this.workflows.of(caller.workspace, test, input, settings, sweep?.nodeModels);
    const work = workOf(
      {
        test,
        setups: await casesOf(input.setups, place?.folder.setups),
        teardowns: await casesOf(input.teardowns, place?.folder.teardowns),
        rules,
      },
      ofWorkflow?.script,
    );
    // A request's secrets are needed only when it is really sent, and are looked for then.
    const typed = work.steps.filter(
      ({ node }) => node === undefined || 'step' in ofWorkflow!.script.workflow.nodes[node]!,
    );
    await this.secrets.admit(caller.workspace, { steps: typed, parameters: surroundings.parameters });
    return {
      rulesVersion: RULES_VERSION,
      origin: sweep ? 'SWEEP' : 'OBSERVED',
      ...work,
      ...ofWorkflow,
      ...(sweep && { sweepId: sweep.sweepId }),
      ...(place && { suite: scrub(place.suite) }),
      ...placement,
      screen: this.platform.config.screen,
      ...surroundings,
      build: scrub(input.build ?? null),
      changes: scrub(input.changes),
      attended: input.attended ?? caller.kind === 'PERSON',
      limits,
      pipeline: pipeline && { ...pipeline, guidance: scrub(pipeline.guidance) },
      ...(pipeline && !sweep && !input.fresh && (await runsWithRecordings(this.platform, caller.workspace, work.case))),
    };
  }

  private async surroundings({ workspace }: Principal, input: RunStartInput, scrub: Scrub): Promise<Surroundings> {
    const { baseUrl = null, environment = null, parameters } = input;
    const defined = environment === null ? [] : await this.queries.execute(new ListEnvironments(workspace));
    const found = surroundingsOf(defined, { baseUrl, environment, parameters });
    await this.scrubber.refuseIn(workspace, 'The base URL', [found.baseUrl ?? '']);
    return {
      ...found,
      environment: scrub(found.environment),
      parameters: parametersOf(scrub(parameterList(found.parameters))),
    };
  }

  /** A password that one case makes a secret may also stand in another, in the rules or in a parameter. */
  async settlePasswords(
    caller: Principal,
    tests: readonly Pick<RunStartInput, 'case' | 'setups' | 'teardowns'>[],
  ): Promise<void> {
    const cases = tests.flatMap((test) => [test.case ?? [], test.setups, test.teardowns].flat());
    const distinct = new Map(cases.map((one) => [JSON.stringify(one), one]));
    await this.commands.execute(new SettlePasswords(caller, [...distinct.values()].map(draftOf)));
  }

  /** After `settlePasswords`, so that what is left of them is to be kept. */
  private save(caller: Principal, input: CaseInput): Promise<SavedCase> {
    return this.commands.execute(new SaveCase(caller, { ...draftOf(input), passwords: 'KEEP' }));
  }

  async caseOf(caller: Principal, input: Pick<RunStartInput, 'case' | 'caseId' | 'caseVersion'>): Promise<SavedCase> {
    if (input.case && !input.caseId) return this.save(caller, input.case);
    if (input.case || !input.caseId) throw new Refusal('INVALID_INPUT', 'Give either caseId or case.');
    return pickVersion(
      await this.queries.execute(new GetCaseVersions(caller.workspace, input.caseId)),
      input.caseVersion,
    );
  }
}
