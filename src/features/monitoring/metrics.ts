import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import { RunRow } from '../../../projections/run-rows.js';
import { WorkerRow } from '../../../projections/workers.js';
import { type RunEvent, runIdOf } from '../../domain/runs/run-events.js';
import { Health } from '../../domain/workers/worker-events.js';
import { type Appended, observeAppends } from '../../record/log/append-channel.js';
import type { Position } from '../../record/store/event-store.js';
import type { Supervisor } from '../driving/supervisor.js';
import type { Platform } from '../platform/platform.js';
import { within } from '../platform/within.js';
import type { Sealer } from '../sealing/sealer.js';
import type { Served } from './served-request.js';

const MEASURE_MS = 3_000;

/** Counters are of this node's own work, so they add up across nodes. Gauges from the database are the same on each. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;

  private readonly appendSeconds = new Histogram({
    ...this.about('append_duration_seconds', 'From an append to its being durable.'),
    buckets: exponentialBuckets(0.0005, 2, 15),
  });
  private readonly requestSeconds = new Histogram(
    this.about('http_request_duration_seconds', 'HTTP requests.', 'route', 'status'),
  );
  private readonly events = new Counter(this.about('events_appended_total', 'Events appended.'));
  private readonly started = new Counter(this.about('runs_started_total', 'Runs started.'));
  private readonly ended = new Counter(this.about('runs_ended_total', 'Runs ended.', 'status'));
  private readonly restarts = new Counter(this.about('run_restarts_total', 'Runs begun again from their setup.'));
  private readonly calls = new Counter(this.about('model_calls_total', 'Model calls that were answered.', 'model'));
  private readonly cost = new Counter(this.about('model_cost_usd_total', 'What those with a price cost.', 'model'));
  private readonly driving = new Gauge(this.about('runs_driving', 'Runs that this node is driving.'));
  private readonly up = new Gauge(this.about('database_up', '1 if the database answered for this scrape.'));
  private readonly unfinished = new Gauge(this.about('runs_unfinished', 'Runs that have not ended.', 'state'));
  private readonly workers = new Gauge(this.about('workers', 'Workers that are not revoked.', 'health'));
  private readonly projectionLag = new Gauge(
    this.about('projection_lag_seconds', 'The age of the oldest event not yet in a read model.', 'projection'),
  );
  private readonly sealerLag = new Gauge(this.about('sealer_lag_seconds', 'The age of the oldest unsealed event.'));

  constructor(
    private readonly platform: Platform,
    private readonly supervisor: Supervisor,
    private readonly sealer: Sealer,
  ) {
    collectDefaultMetrics({ register: this.registry });
    observeAppends((appended) => this.countAppend(appended));
  }

  countRequest({ route, status, durationMs }: Served): void {
    this.requestSeconds.observe({ route, status }, durationMs / 1000);
  }

  /** During an outage, the gauges that come from the database keep their last values. */
  async scrape(): Promise<string> {
    const measured = Promise.all([this.measureLags(), this.countUnfinished(), this.countWorkers()]).catch(() => null);
    this.up.set((await within(MEASURE_MS, measured)) ? 1 : 0);
    this.driving.set(this.supervisor.runCount);
    return this.registry.metrics();
  }

  private about(
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `testimony_${name}`, help, labelNames, registers: [this.registry] };
  }

  private countAppend({ events, durationMs }: Appended): void {
    this.appendSeconds.observe(durationMs / 1000);
    this.events.inc(events.length);
    if (!runIdOf(events[0]!)) return;
    for (const { type, data } of events as readonly unknown[] as RunEvent[]) {
      if (type === 'RunStarted' && data.origin !== 'REPORTED') this.started.inc();
      else if (type === 'RunEnded') this.ended.inc({ status: data.status });
      else if (type === 'SessionRestarted' && data.fromSetup) this.restarts.inc();
      else if (type === 'ModelReplied') {
        this.calls.inc({ model: data.model });
        this.cost.inc({ model: data.model }, Number(data.costUsd));
      }
    }
  }

  private async measureLags(): Promise<void> {
    const { projector } = this.platform;
    for (const projection of projector.projections) {
      const lag = await this.secondsBehind(await projector.positionOf(projection));
      this.projectionLag.set({ projection: projection.name }, lag);
    }
    this.sealerLag.set(await this.secondsBehind(await this.sealer.storedPosition()));
  }

  /** In time, since positions are opaque. */
  private async secondsBehind(position: Position): Promise<number> {
    const [oldest] = (await this.platform.log.readAll(position, 1)).events;
    return oldest ? Math.max(Date.now() - Date.parse(oldest.time), 0) / 1000 : 0;
  }

  private async countWorkers(): Promise<void> {
    const workers = (await this.platform.projector.asTheyStand.find(WorkerRow)).filter(({ view }) => !view.revokedAt);
    for (const health of Health.options)
      this.workers.set({ health }, workers.filter((worker) => worker.health === health).length);
  }

  private async countUnfinished(): Promise<void> {
    const counts = await this.platform.projector.asTheyStand
      .createQueryBuilder(RunRow, 'run')
      .select(['run.state as state', 'count(*)::int as count'])
      .where(`run.state <> 'ENDED' and run.state <> 'REPORTING'`)
      .groupBy('run.state')
      .getRawMany<{ state: string; count: number }>();
    this.unfinished.reset();
    for (const { state, count } of counts) this.unfinished.set({ state }, count);
  }
}
