import { Int, ObjectType } from '@nestjs/graphql';
import type { EntityManager } from 'typeorm';
import { ParserCallRow } from '../../../../projections/parses.js';
import { addUsd } from '../../../domain/models/cost.js';
import { Has } from '../../api/fields.js';
import type { Period } from './period.js';

@ObjectType('ParsingCost', { description: 'What it took to have models read prose, PDFs and videos.' })
export class ParsingCostType {
  @Has(() => Int, 'The calls to parser models.') modelCalls!: number;
  @Has(() => String, 'US dollars, as an exact decimal, of the calls that had a price.') costUsd!: string;
  @Has(() => Int, 'The calls that had no price.') unpriced!: number;
}

export async function parsingCostIn(db: EntityManager, { workspace, filter }: Period): Promise<ParsingCostType> {
  const query = db
    .createQueryBuilder(ParserCallRow, 'call')
    .select('cast(count(*) as integer)', 'modelCalls')
    .addSelect('cast(count(*) - count(call.costUsd) as integer)', 'unpriced')
    .addSelect('coalesce(sum(call.costUsd), 0)', 'costUsd')
    .where({ workspace });
  if (filter.from) query.andWhere('call.time >= :from', { from: filter.from });
  if (filter.to) query.andWhere('call.time < :to', { to: filter.to });
  const sums = (await query.getRawOne<ParsingCostType>())!;
  // PostgreSQL pads the sum with zeros.
  return { ...sums, costUsd: addUsd('0', sums.costUsd) };
}
