import { Injectable } from '@nestjs/common';
import type { Topic } from '../../domain/webhooks/webhooks.js';
import { rowsOf } from '../../record/database/pool.js';
import { UsesPlatform } from '../platform/uses-platform.js';

export const DELIVERY_STATES = ['PENDING', 'DELIVERED', 'FAILED'] as const;
type DeliveryState = (typeof DELIVERY_STATES)[number];

export interface Attempt {
  readonly time: string;
  readonly status: number | null;
  readonly problem: string | null;
  readonly durationMs: number;
}

/** It names an event and holds no message, so whoever can write to the table still cannot have words of theirs signed. */
export interface NewDelivery {
  readonly id: string;
  readonly workspace: string;
  readonly webhookId: string;
  readonly topic: Topic;
  /** The run or, for a suite's topic, the suite. */
  readonly subjectId: string;
  readonly seq: number;
}

export interface Delivery extends NewDelivery {
  readonly number: string;
  readonly createdAt: Date;
  readonly state: DeliveryState;
  readonly nextAttemptAt: Date | null;
  readonly attempts: readonly Attempt[];
}

const COLUMNS = `id, number, workspace, webhook_id as "webhookId", topic, run_id as "subjectId", seq,
  created_at as "createdAt", state, due_at as "nextAttemptAt", attempts`;
const OF_WEBHOOK = 'from webhook_deliveries where webhook_id = $1 and ($2::text is null or state = $2)';

/** What is still to be sent, and the history of what was. */
@Injectable()
export class Deliveries extends UsesPlatform {
  /** Adding one again does nothing, so a page of the log can safely be gone through twice. */
  async add(deliveries: readonly NewDelivery[]): Promise<void> {
    if (deliveries.length === 0) return;
    await this.query(
      `insert into webhook_deliveries (id, workspace, webhook_id, topic, run_id, seq)
       select * from json_to_recordset($1)
         as given (id uuid, workspace uuid, "webhookId" uuid, topic text, "subjectId" uuid, seq integer)
       on conflict do nothing`,
      [JSON.stringify(deliveries)],
    );
  }

  async webhooksWithWork(): Promise<string[]> {
    const rows = await this.query<{ id: string }>(
      'select distinct webhook_id as id from webhook_deliveries where due_at <= now()',
    );
    return rows.map(({ id }) => id);
  }

  /** None once `sender` has lost its lease. */
  async nextDue(webhookId: string, sender: string): Promise<Delivery | undefined> {
    const [due] = await this.query(
      `select ${COLUMNS} from webhook_deliveries where webhook_id = $1 and due_at <= now()
       and exists (select from webhook_sender where owner = $2 and expires_at > now()) order by due_at, number limit 1`,
      [webhookId, sender],
    );
    return due;
  }

  async record(id: string, attempt: Attempt, state: DeliveryState, waitMs: number | null): Promise<void> {
    await this.query(
      `update webhook_deliveries
       set attempts = attempts || $2, state = $3, due_at = now() + $4 * interval '1 millisecond' where id = $1`,
      [id, JSON.stringify([attempt]), state, waitMs],
    );
  }

  async find(workspace: string, id: string): Promise<Delivery | undefined> {
    const sql = `select ${COLUMNS} from webhook_deliveries where workspace = $1 and id = $2`;
    return (await this.query(sql, [workspace, id]))[0];
  }

  async makeDue(id: string): Promise<Delivery> {
    const sql = `update webhook_deliveries set state = 'PENDING', due_at = now() where id = $1 returning ${COLUMNS}`;
    return (await this.query(sql, [id]))[0]!;
  }

  /** Newest first. */
  list(webhookId: string, state: string | null, before: number | null, most: number): Promise<Delivery[]> {
    const sql = `select ${COLUMNS} ${OF_WEBHOOK} and ($3::bigint is null or number < $3) order by number desc limit $4`;
    return this.query(sql, [webhookId, state, before, most]);
  }

  async count(webhookId: string, state: string | null): Promise<number> {
    return (await this.query<{ count: number }>(`select count(*)::int ${OF_WEBHOOK}`, [webhookId, state]))[0]!.count;
  }

  query<Row extends object = Delivery>(sql: string, values: unknown[] = []): Promise<Row[]> {
    return rowsOf<Row>(this.platform.pool, sql, values);
  }
}
