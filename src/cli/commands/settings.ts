import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { LimitName } from '../../domain/runs/run-limits.js';
import { type Api, OR_REFUSAL, withApi } from '../client/api.js';
import { dollars, limitOption, pipelineFrom, type PipelineOptions, withPipelineOptions } from '../shell/options.js';
import { print } from '../shell/output.js';
import { readText } from '../shell/read-text.js';

const SETTINGS = `{
  settings {
    connections { name provider baseUrl fromEnvironment }
    pipeline { execution orchestrator gate textParser videoParser everyStepToModel }
    limits { ${LimitName.options.join(' ')} }
    monthlyBudgetUsd spentThisMonthUsd independentReview
    prices { name price { input output cacheRead cacheWrite } }
    knowledge { version savedAt }
  }
}`;

interface Changes extends PipelineOptions {
  model?: string;
  limit?: object;
  textParser?: string;
  videoParser?: string;
  budget?: string;
  knowledge?: string;
  independentReview?: boolean;
}

function linesOf(value: unknown, path: string): string[] {
  if (typeof value !== 'object' || value === null) return [`${path}: ${(value as string | null) ?? 'none'}`];
  return Object.entries(value).flatMap(([name, part]) => linesOf(part, path ? `${path}.${name}` : name));
}

async function show(api: Api, command: Command): Promise<void> {
  const settings = await api.ask<object>(SETTINGS);
  print(command, settings, () => linesOf(settings, ''));
}

function orNull<Value>(given: Value): Value | null {
  return given === 'none' ? null : given;
}

async function change(
  api: Api,
  { model, limit, budget, knowledge, independentReview, textParser, videoParser, ...layers }: Changes,
): Promise<void> {
  const set = (mutation: string, type: string, input: object): Promise<unknown> =>
    api.ask(`mutation ($input: ${type}!) { ${mutation}(input: $input) { ${OR_REFUSAL} } }`, { input });
  const everyLayer = { execution: model, orchestrator: model, gate: model, textParser: model, videoParser: model };
  const pipeline = [
    ...Object.entries(everyLayer),
    ...Object.entries({ ...pipelineFrom(layers), textParser, videoParser }),
  ].filter(([, value]) => value !== undefined);
  await set(
    'pipelineSet',
    'PipelineInput',
    Object.fromEntries(pipeline.map(([layer, value]) => [layer, orNull(value)])),
  );
  if (limit) await set('limitsSet', 'RunLimitsInput', limit);
  if (budget) await set('budgetSet', 'BudgetInput', { monthlyUsd: orNull(budget) });
  if (independentReview !== undefined)
    await api.ask(`mutation { independentReviewSet(required: ${independentReview}) { ${OR_REFUSAL} } }`);
  if (knowledge !== undefined)
    await api.ask(`mutation ($text: String!) { knowledgeSave(text: $text) { ${OR_REFUSAL} } }`, { text: knowledge });
}

export function addSettings(program: Command): void {
  const settings = program.command('settings').description("show and change the workspace's models, limits and budget");
  settings
    .command('show', { isDefault: true })
    .description('show them')
    .action((_options: object, command: Command) => withApi(command, (api) => show(api, command)));
  const set = settings.command('set').description('change them; "none" unsets a model or the budget');
  withPipelineOptions(set.option('--model <provider:name>', 'the model of every layer'))
    .option('--text-parser <provider:name>', 'the model that reads prose, PDFs and prompts')
    .option('--video-parser <provider:name>', 'the model that reads videos')
    .addOption(limitOption('a limit; may be repeated'))
    .option('--budget <usd>', 'US dollars for a calendar month', (given) => (given === 'none' ? given : dollars(given)))
    .option('--independent-review', 'nobody may sign off a run that they started')
    .option('--no-independent-review', 'they may')
    .option('--knowledge <file>', 'what the models are told of your applications')
    .action(async (changes: Changes, command: Command) => {
      const knowledge = changes.knowledge && (await readText(changes.knowledge));
      await withApi(command, (api) => change(api, { ...changes, knowledge }).then(() => show(api, command)));
    });
  settings
    .command('price')
    .description("set a model's price in US dollars for a million tokens, or with no options remove it")
    .argument('<provider:name>')
    .option('--input <usd>', 'tokens that it reads', dollars)
    .option('--output <usd>', 'tokens that it writes', dollars)
    .option('--cache-read <usd>', 'tokens read from the cache; by default as input', dollars)
    .option('--cache-write <usd>', 'tokens written to the cache; by default as input', dollars)
    .action((model: string, price: Partial<Record<string, string>>, command: Command) =>
      withApi(command, async (api) => {
        if (Object.keys(price).length > 0 && !(price.input && price.output))
          throw new Refusal('INVALID_INPUT', 'A price needs both --input and --output.');
        const mutation = `mutation ($model: String!, $price: PriceInput) { priceSet(model: $model, price: $price) { ${OR_REFUSAL} } }`;
        await api.ask(mutation, { model, price: Object.keys(price).length > 0 ? price : null });
        await show(api, command);
      }),
    );
}
