import { Injectable } from '@nestjs/common';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { reachesUsd } from '../../domain/models/cost.js';
import { type BudgetEvent, budgetStream, monthlySpending } from '../../domain/settings/budget.js';
import { settingsStream } from '../../domain/settings/settings-events.js';
import { settings } from '../../domain/settings/settings.js';
import { UsesPlatform } from '../platform/uses-platform.js';

/** A run looks before each call and records its cost after it, so runs together overshoot by one call each at most. */
@Injectable()
export class Budget extends UsesPlatform {
  spentThisMonth(workspace: string): Promise<string> {
    return this.platform.streams.state(monthlySpending, budgetStream(workspace, new Date()));
  }

  /** Null while a call may be made. */
  async whySpent(workspace: string): Promise<string | null> {
    const { monthlyBudgetUsd } = await this.platform.streams.state(settings, settingsStream(workspace));
    const isSpent = monthlyBudgetUsd !== null && reachesUsd(await this.spentThisMonth(workspace), monthlyBudgetUsd);
    return isSpent ? `The workspace has spent its budget of $${monthlyBudgetUsd} for this month.` : null;
  }

  async spend(workspace: string, data: BudgetEvent['data']): Promise<void> {
    const stream = budgetStream(workspace, new Date());
    await this.platform.streams.decide(monthlySpending, stream, SYSTEM_ACTOR, () => [
      { type: 'BudgetSpent' as const, data },
    ]);
  }
}
