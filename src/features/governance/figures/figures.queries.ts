import { Inject } from '@nestjs/common';
import { Query, QueryHandler } from '@nestjs/cqrs';
import { parsesProjection } from '../../../../projections/parses.js';
import { runsProjection } from '../../../../projections/runs.js';
import { ratio } from '../../../domain/governance/statistics.js';
import { settingsStream } from '../../../domain/settings/settings-events.js';
import { settings } from '../../../domain/settings/settings.js';
import { Budget } from '../../models/budget.js';
import { UsesPlatform } from '../../platform/uses-platform.js';
import { type BudgetUseType, Dashboard } from './dashboard.js';
import { Efficacy } from './efficacy.js';
import { parsingCostIn } from './parsing.js';
import { type FigureArgs, Period } from './period.js';

export interface Figures {
  readonly period: Period;
  readonly dashboard: Dashboard;
  readonly efficacy: Efficacy;
}

export class GetFigures extends Query<Figures> {
  constructor(
    readonly workspace: string,
    readonly args: FigureArgs,
  ) {
    super();
  }
}

@QueryHandler(GetFigures)
export class GetFiguresHandler extends UsesPlatform {
  @Inject() private readonly budget!: Budget;

  async execute({ workspace, args }: GetFigures): Promise<Figures> {
    const { projector, config } = this.platform;
    const period = await Period.open(
      await projector.read(runsProjection),
      workspace,
      args,
      config.limits.seriesBuckets,
    );
    return {
      period,
      dashboard: new Dashboard(
        period,
        () => this.budgetUse(workspace),
        async () => parsingCostIn(await projector.read(parsesProjection), period),
      ),
      efficacy: new Efficacy(period),
    };
  }

  private async budgetUse(workspace: string): Promise<BudgetUseType> {
    const { monthlyBudgetUsd: limitUsd } = await this.platform.streams.state(settings, settingsStream(workspace));
    const spentUsd = await this.budget.spentThisMonth(workspace);
    return { limitUsd, spentUsd, used: ratio(Number(spentUsd), Number(limitUsd)) };
  }
}
