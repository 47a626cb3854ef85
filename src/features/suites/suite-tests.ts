import { Injectable } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { SavedCase } from '../../../projections/cases.js';
import { RunRow } from '../../../projections/run-rows.js';
import { runsProjection } from '../../../projections/runs.js';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type Placement, placementOf } from '../../domain/runs/placement.js';
import { parameterList, parametersOf } from '../../domain/environments/environments.js';
import { exchangeOf, isChosenBy, type TagFilter } from '../../domain/suites/choosing.js';
import type { CaseRef } from '../../domain/suites/suite-events.js';
import type { SuiteSummary } from '../../domain/suites/suite-summary.js';
import type { ChosenTest } from '../../domain/suites/suite.js';
import { testNamedBy } from '../../domain/workflows/workflow-run.js';
import { readWording } from '../../engines/direct/read-wording.js';
import type { Page } from '../api/connection.js';
import { ListCases } from '../cases/case.queries.js';
import { WorkerDirectory } from '../driving/worker-directory.js';
import { Platform } from '../platform/platform.js';
import { RunSetups } from '../runs/run-setups.js';
import { type Surrounded, workOf } from '../runs/run-work.js';
import type { RunStartInput } from '../runs/run.inputs.js';
import { RunSecrets } from '../secrets/run-secrets.js';
import { Scrubber } from '../secrets/scrubber.js';
import type { SuiteTestInput } from './suite.inputs.js';

const SAVED_AT_ONCE = 8;

/** A test whose cases are all in the library. */
export interface FoundTest extends Surrounded {
  readonly parameters: ChosenTest['parameters'];
}

/** The request that starts a test's run. Its setups and teardowns go beside it, by their versions. */
export function requestFor(request: SuiteSummary['request'], test: Omit<ChosenTest, 'gives' | 'needs'>): RunStartInput {
  const shared = request as unknown as RunStartInput;
  return {
    ...shared,
    ...{ caseId: test.case.id, caseVersion: test.case.version, setups: [], teardowns: [], rules: test.folder.rules },
    parameters: [...shared.parameters, ...test.parameters],
  };
}

function once<Key, Value>(find: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const found = new Map<string, Promise<Value>>();
  return (key) => {
    const name = JSON.stringify(key);
    if (!found.has(name)) found.set(name, find(key));
    return found.get(name)!;
  };
}

const refOf = ({ id, version }: CaseRef): CaseRef => ({ id, version });

/** Finds the tests that a request names, and refuses them before anything runs if any could not be started. */
@Injectable()
export class SuiteTests {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly setups: RunSetups,
    private readonly workers: WorkerDirectory,
    private readonly scrubber: Scrubber,
    private readonly secrets: RunSecrets,
  ) {}

  /** Saves those that the filter takes to the library. */
  async given(caller: Principal, inputs: readonly SuiteTestInput[], filter: TagFilter): Promise<FoundTest[]> {
    const save = once((file: SuiteTestInput['setups'][number]) => this.setups.caseOf(caller, { case: file }));
    const wanted = inputs.filter((input) => !input.case || isChosenBy(filter, input.case.tags));
    await this.setups.settlePasswords(caller, wanted);
    const found = await pLimit(SAVED_AT_ONCE).map(wanted, async (input) => ({
      test: await this.setups.caseOf(caller, input),
      setups: await Promise.all(input.setups.map(save)),
      teardowns: await Promise.all(input.teardowns.map(save)),
      rules: input.rules,
      parameters: input.parameters,
    }));
    return found.filter(({ test }) => isChosenBy(filter, test.content.tags));
  }

  /** Without ids, every case that the filter takes, by title. */
  async fromLibrary(caller: Principal, ids: readonly string[] | null, filter: TagFilter): Promise<FoundTest[]> {
    const latest = once((caseId: string) => this.setups.caseOf(caller, { caseId }));
    const cases = ids
      ? (await pLimit(SAVED_AT_ONCE).map(ids, latest)).filter(({ content }) => isChosenBy(filter, content.tags))
      : await this.tagged(caller.workspace, filter);
    const lastRuns = await this.lastRunsInSuites(caller.workspace, cases);
    return pLimit(SAVED_AT_ONCE).map(cases, async (test) => {
      const { files = [], setups = 0, rules = '' } = lastRuns.get(test.id)?.summary.setup.folders ?? {};
      const around = await Promise.all(files.map(({ id }) => latest(id)));
      return { test, setups: around.slice(0, setups), teardowns: around.slice(setups), rules, parameters: [] };
    });
  }

  async admit(caller: Principal, request: SuiteSummary['request'], found: readonly FoundTest[]): Promise<ChosenTest[]> {
    const scrub = await this.scrubber.forWording(caller.workspace);
    const scrubRules = once((rules: string) => Promise.resolve(scrub(rules)));
    const admitPlacement = once((placement: Placement) => this.workers.admit(caller.workspace, placement));
    const chosen: ChosenTest[] = [];
    let shared: Record<string, string> | undefined;
    for (const { test: saved, setups, teardowns, ...rest } of found) {
      const test = scrub(saved);
      const folder = {
        setups: setups.map(refOf),
        teardowns: teardowns.map(refOf),
        rules: await scrubRules(rest.rules),
      };
      const listed = {
        case: { ...refOf(test), title: test.content.title },
        folder,
        parameters: scrub(rest.parameters),
      };
      shared ??= await this.checkRequest(caller, requestFor(request, { ...listed, parameters: [] }));
      const parameters = parametersOf([...parameterList(shared), ...listed.parameters]);
      try {
        const { steps } = workOf({ test, setups, teardowns, rules: folder.rules });
        await admitPlacement(placementOf(request, test.content, folder.rules));
        await this.secrets.admit(caller.workspace, { steps, parameters });
        const isPanel = testNamedBy(test.content.externalId)?.kind === 'APP';
        chosen.push({ ...listed, ...exchangeOf(steps, parameters, readWording), ...(isPanel && { isPanel }) });
      } catch (error) {
        throw error instanceof Refusal ? new Refusal(error.code, `"${listed.case.title}": ${error.message}`) : error;
      }
    }
    return chosen;
  }

  /** Refuses models, limits or an environment that no run could start with. Gives the parameters that all runs get. */
  async checkRequest(caller: Principal, input: RunStartInput): Promise<Record<string, string>> {
    return (await this.setups.snapshot(caller, input)).parameters;
  }

  private async tagged(workspace: string, filter: TagFilter): Promise<SavedCase[]> {
    const cases: SavedCase[] = [];
    const { listPage: first, testsPerSuite } = this.platform.config.limits;
    for (
      let page: Page<SavedCase> | undefined;
      (page?.pageInfo.hasNextPage ?? true) && cases.length <= testsPerSuite;
    ) {
      page = await this.queries.execute(new ListCases(workspace, {}, { first, after: page?.pageInfo.endCursor }));
      cases.push(...page.nodes.filter(({ content }) => isChosenBy(filter, content.tags)));
    }
    return cases;
  }

  /** The library holds no folders. A suite's run has them, where a run that was started by its id alone does not. */
  private async lastRunsInSuites(workspace: string, cases: readonly SavedCase[]): Promise<Map<string, RunRow>> {
    const db = await this.platform.projector.read(runsProjection);
    const rows = await db
      .createQueryBuilder(RunRow, 'run')
      .distinctOn(['run.caseId'])
      .where('run.workspace = :workspace and run.caseId = any(:ids) and run.suiteId is not null', {
        workspace,
        ids: cases.map(({ id }) => id),
      })
      .orderBy({ 'run.caseId': 'ASC', 'run.startedAt': 'DESC' })
      .getMany();
    return new Map(rows.map((row) => [row.caseId, row]));
  }
}
