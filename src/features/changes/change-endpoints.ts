import { Injectable } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { authorize, type Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { changePage } from '../../evidence/report/change-page.js';
import { GetAccess } from '../access/access.handlers.js';
import { inputValidation } from '../api/validation.js';
import { type Download, Downloads } from '../downloads/downloads.js';
import { ExportEvidence } from '../exports/export.handlers.js';
import { GetChange } from './change.handlers.js';
import { ChangeScope } from './change.inputs.js';
import { changeTypeOf } from './change.types.js';

const UNSIGNED =
  '<p class="soft">This page is not signed. The bundle of the change holds the same, with the evidence for it.</p></body></html>\n';

/** A change for systems that can only fetch a URL. */
@Injectable()
export class ChangeEndpoints {
  private readonly validation = inputValidation();

  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly downloads: Downloads,
  ) {}

  async open(
    caller: Principal,
    view: string,
    reference: string,
    query: object,
  ): Promise<Download & { status: number }> {
    authorize(caller, view === 'bundle' ? 'export evidence' : 'read runs');
    // A misspelt `build` would have the gate answer for another one.
    const unknown = Object.keys(query).find((name) => name !== 'build' && name !== 'environment');
    if (unknown !== undefined)
      throw new Refusal(
        'INVALID_INPUT',
        `There is no parameter ${JSON.stringify(unknown)}, only build and environment.`,
      );
    const scope = { ...query, reference } as ChangeScope;
    await this.validation.transform(scope, { type: 'body', metatype: ChangeScope });
    if (view === 'status' || view === 'gate') return this.status(caller, scope, view === 'gate');
    if (view === 'report') return { status: 200, ...(await this.report(caller, scope)) };
    if (view === 'bundle') return { status: 200, ...(await this.bundle(caller, scope)) };
    throw new Refusal('NOT_FOUND', 'A change has a status, a gate, a report and a bundle.');
  }

  private async status(
    { workspace }: Principal,
    scope: ChangeScope,
    mustPass: boolean,
  ): Promise<Download & { status: number }> {
    const { reference, title, gate, summaries } = changeTypeOf(
      await this.queries.execute(new GetChange(workspace, scope)),
    );
    const { state, build, environment, reasons, notices } = gate;
    const cases = gate.cases.map(({ id, title, standing, run }) => ({ id, title, standing, runId: run?.id ?? null }));
    const runs = summaries.map(({ id, setup, startedAt, endedAt, status, verdict, reviews }) => ({
      ...{ id, title: setup.case.title, origin: setup.origin, build: setup.build, environment: setup.environment },
      ...{ startedAt, endedAt, status, verdict, finalVerdict: reviews.at(-1)?.verdict ?? null },
      reviews: reviews.map(({ decision, verdict, reviewer, time }) => ({
        decision,
        verdict,
        reviewerId: reviewer,
        time,
      })),
    }));
    const body = JSON.stringify(
      { reference, title, state, build, environment, reasons, notices, cases, runs },
      null,
      2,
    );
    return { status: mustPass && state !== 'PASSED' ? 409 : 200, mediaType: 'application/json', body: [`${body}\n`] };
  }

  private async report(caller: Principal, scope: ChangeScope): Promise<Download> {
    const { workspace } = caller;
    const asOf = new Date().toISOString();
    const record = await this.queries.execute(new GetChange(workspace, scope));
    const { members } = await this.queries.execute(new GetAccess(workspace));
    const names = new Map([...members.values()].map(({ id, name }) => [id, name]));
    await this.downloads.recordExport(caller, { file: 'CHANGE_REPORT', of: { ...scope } });
    return { mediaType: 'text/html', body: [changePage({ ...record, names, asOf }), UNSIGNED] };
  }

  /** Each fetch is an export, and is recorded as one. */
  private async bundle(caller: Principal, { reference, ...where }: ChangeScope): Promise<Download> {
    const { id } = await this.commands.execute(new ExportEvidence(caller, { change: reference, ...where }));
    return this.downloads.open(`/files/bundles/${id}`, () => Promise.resolve(caller));
  }
}
