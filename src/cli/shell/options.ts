import { type Command, InvalidArgumentError, Option } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import type { Parameter } from '../../domain/environments/environments.js';
import { LimitName } from '../../domain/runs/run-limits.js';

/** An option that takes a member of an enum, in any letter case and with hyphens or underscores. */
export function enumOption(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, `${description}: ${values.join(', ')}`).argParser((given) => enumValue(given, values));
}

export function enumValue(given: string, values: readonly string[]): string {
  const value = given.trim().toUpperCase().replace(/[- ]/g, '_');
  if (!values.includes(value)) throw new InvalidArgumentError(`Choose from ${values.join(', ')}.`);
  return value;
}

export function wholeNumber(given: string): number {
  if (!/^\d+$/.test(given)) throw new InvalidArgumentError('Give a whole number.');
  return Number(given);
}

export function dollars(given: string): string {
  const amount = given.trim().replace(/^\$/, '');
  if (!/^\d+(\.\d+)?$/.test(amount)) throw new InvalidArgumentError('Give US dollars, such as 2.50.');
  return amount;
}

const MINUTES_IN: Record<string, number> = { d: 24 * 60, h: 60, m: 1 };

/** The server judges whether a date is a real one. */
export function expiry(given: string): string {
  const [, count, unit] = /^(\d{1,5}) ?(d|days?|h|hours?|m|min|minutes?)$/.exec(given.trim().toLowerCase()) ?? [];
  if (unit) return new Date(Date.now() + Number(count) * MINUTES_IN[unit[0]!]! * 60_000).toISOString();
  if (!/^\d{4}-\d\d-\d\d/.test(given)) throw new InvalidArgumentError('Write it as 90d, 12h, 30m or 2027-06-30.');
  return given.includes('T') ? given : `${given}T00:00:00Z`;
}

export function parameterOption(): Option {
  return new Option('--param <name=value>', 'a value that steps name as {{name}}; may be repeated').argParser(
    (given: string, earlier: Parameter[] = []) => {
      const at = given.indexOf('=');
      // Commander's own refusal would repeat it, and it may be a password.
      if (at < 1) throw new Refusal('INVALID_INPUT', 'Write a parameter as --param name=value.');
      return [...earlier, { name: given.slice(0, at).trim(), value: given.slice(at + 1) }];
    },
  );
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For `--limit NAME=VALUE`, which may be repeated. */
export function limitOption(description: string): Option {
  const names: string[] = LimitName.options;
  return new Option('--limit <name=value>', `${description}: ${names.join(', ')}`).argParser(
    (given, earlier: object | undefined) => {
      const [, written = '', value = ''] = /^(\w+)=\$?([\d.]+)$/.exec(given) ?? [];
      const name = names.find((known) => known.toLowerCase() === written.toLowerCase());
      if (!name) throw new InvalidArgumentError(`Write it as NAME=NUMBER, with one of ${names.join(', ')}.`);
      return { ...earlier, [name]: name === 'maxRunCostUsd' ? value : wholeNumber(value) };
    },
  );
}

export interface PipelineOptions {
  executionModel?: string;
  orchestratorModel?: string;
  gateModel?: string;
  everyStepToModel?: boolean;
}

export function withPipelineOptions(command: Command): Command {
  return command
    .option('--execution-model <provider:name>', 'the model that drives the screen')
    .option('--orchestrator-model <provider:name>', 'the planner and the judge')
    .option('--gate-model <provider:name>', 'the small model that decides whether the planner is needed')
    .option('--every-step-to-model', 'give the model also the actions that the direct engine understands')
    .option('--no-every-step-to-model', 'give it only the rest');
}

export function pipelineFrom(options: PipelineOptions): Record<string, string | boolean | undefined> {
  const { executionModel, orchestratorModel, gateModel, everyStepToModel } = options;
  return { execution: executionModel, orchestrator: orchestratorModel, gate: gateModel, everyStepToModel };
}

export interface ParserOptions {
  prompt?: string;
  model?: string;
  parserModel?: string;
  parseAgain?: true;
  asProse?: true;
}

export function withParserOptions(command: Command): Command {
  return command
    .option('--prompt <text>', 'a test in your own words, with no file')
    .option('--parser-model <provider:name>', 'the model that reads prose, PDFs and videos')
    .option('--as-prose', 'give that model also a named file that has structure, such as a change record')
    .option('--parse-again', 'pay for a new reading of a source that has been read before');
}

export function withPasswordOptions(command: Command): Command {
  return command
    .option('--make-secrets', 'store each likely password as a secret, and the case without it')
    .addOption(new Option('--keep-passwords', 'store them as text').conflicts('makeSecrets'));
}

export type ReportOptions = Partial<Record<'reportDir' | 'junit' | 'ctrf', string>>;

export function withReportOptions(command: Command): Command {
  return command
    .option('--report-dir <folder>', 'write HTML, Markdown and JSON reports there')
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--ctrf <file>', 'write a CTRF report');
}
