import { Injectable } from '@nestjs/common';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import type { Recorded } from '../../domain/log/event.js';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import { type SuiteEvent, suiteStream } from '../../domain/suites/suite-events.js';
import { type SuiteSummary, summariseSuite } from '../../domain/suites/suite-summary.js';
import { type RunSummary, summarise } from '../../domain/views/run-summary.js';
import { messageOf, suiteMessageOf, topicsOf } from '../../domain/webhooks/messages.js';
import { isDelivered, type Outcome, waitAfter } from '../../domain/webhooks/retries.js';
import { requireActive, webhookAmong, webhooks, webhooksStream } from '../../domain/webhooks/webhooks.js';
import { Platform } from '../platform/platform.js';
import { Deliveries, type Delivery } from './deliveries.js';
import { Endpoints, signedHeaders } from './endpoints.js';

const TIMEOUT_MS = 15_000;

/** Only a code is kept of an error, since its message may repeat the URL. */
function problemOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  const { name, cause } = error as { name: string; cause?: { code?: string } };
  return name === 'TimeoutError' ? `No reply in ${TIMEOUT_MS / 1000} seconds.` : `No reply (${cause?.code ?? name}).`;
}

function complaintAbout(outcome: Outcome): string | null {
  if (isDelivered(outcome)) return null;
  return `It answered ${outcome.status}.${outcome.status! < 400 ? ' Redirects are not followed.' : ''}`;
}

/** Makes one attempt at a delivery, and records how it went. */
@Injectable()
export class Courier {
  constructor(
    private readonly platform: Platform,
    private readonly deliveries: Deliveries,
    private readonly endpoints: Endpoints,
  ) {}

  async attempt(delivery: Delivery, shutdown: AbortSignal): Promise<void> {
    const began = Date.now();
    let outcome: Outcome = { status: null, retryAfterMs: 0 };
    let problem: string | null;
    let isOver = false;
    try {
      outcome = await this.send(delivery, shutdown);
      problem = complaintAbout(outcome);
    } catch (error) {
      // Neither is the receiver's doing, so the delivery stays due.
      if (shutdown.aborted) return;
      if (isRefusal(error, 'UNAVAILABLE')) throw error;
      problem = problemOf(error);
      isOver = isRefusal(error, 'CONFLICT');
    }
    const { webhookRetryMs } = this.platform.config;
    const waitMs = isOver ? null : waitAfter(outcome, delivery.attempts.length + 1, webhookRetryMs, Math.random());
    const attempt = {
      time: new Date(began).toISOString(),
      status: outcome.status,
      problem,
      durationMs: Date.now() - began,
    };
    const state = problem === null ? 'DELIVERED' : waitMs === null ? 'FAILED' : 'PENDING';
    await this.deliveries.record(delivery.id, attempt, state, waitMs);
  }

  private async send(delivery: Delivery, shutdown: AbortSignal): Promise<Outcome> {
    const { id, workspace, webhookId } = delivery;
    const { streams, guard } = this.platform;
    const webhook = webhookAmong(await streams.state(webhooks, webhooksStream(workspace)), webhookId);
    requireActive(webhook);
    const endpoint = await this.endpoints.get(workspace, webhook.reference);
    const body = await this.bodyOf(delivery);
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Testimony',
      ...signedHeaders(endpoint, id, body, Date.now()),
    };
    // A timer of our own: one from AbortSignal.timeout can be collected while only AbortSignal.any refers to it.
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new DOMException('Too slow', 'TimeoutError')), TIMEOUT_MS);
    try {
      const signal = AbortSignal.any([shutdown, late.signal]);
      const response = await guard.fetch(endpoint.url, { method: 'POST', headers, body, signal });
      await response.body?.cancel().catch(() => undefined);
      return { status: response.status, retryAfterMs: Number(response.headers.get('retry-after')) * 1000 || 0 };
    } finally {
      clearTimeout(timer);
    }
  }

  private async bodyOf({ workspace, subjectId, seq, topic }: Delivery): Promise<string> {
    const isSuite = topic === 'SUITE_FINISHED';
    const ref = (isSuite ? suiteStream : runStream)(workspace, subjectId);
    const events = await this.platform.log.read(ref, { limit: seq });
    const event = events[seq - 1];
    if (!event || !topicsOf(event).includes(topic))
      throw new Refusal(
        'RECORD_DAMAGED',
        `The record does not hold the event that this is about, ${seq} of ${ref.stream}.`,
      );
    return JSON.stringify(
      isSuite
        ? suiteMessageOf(
            (events as Recorded<SuiteEvent>[]).reduce<SuiteSummary | null>(summariseSuite, null)!,
            event.time,
          )
        : messageOf(topic, (events as Recorded<RunEvent>[]).reduce<RunSummary | null>(summarise, null)!, event.time),
    );
  }
}
