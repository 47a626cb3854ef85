import { AstBuilder, compile, dialects, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import { TokenType } from '@cucumber/gherkin/dist/Parser.js';
import {
  type FeatureChild,
  type GherkinDocument,
  IdGenerator,
  type PickleStep,
  PickleStepType,
  type Scenario,
  type Step,
  type Tag,
} from '@cucumber/messages';
import type { CaseStep } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { messageOf } from '../../domain/common/refusal.js';
import { type Emit, excerpt } from '../cases/block.js';
import { bytesOfCopy, Copies } from '../cases/copies.js';
import { requireMemory, tooManyCases, tooManySteps } from '../cases/refusals.js';
import { readingAfterThen } from '../cases/wording.js';
import { accountForFeature } from './gherkin-values.js';
import { type Reader, textOf } from './source.js';

const HEADINGS = new Set(
  Object.values(dialects).flatMap((words) =>
    [words.feature, words.rule, words.background, words.scenario, words.scenarioOutline, words.examples].flat(),
  ),
);

const FEATURES = new Set(Object.values(dialects).flatMap(({ feature }) => feature));

const firstKeywordIn = (text: string): string => /^[ \t]*([^\s#@][^:\n]{0,40}):/m.exec(text)?.[1] ?? '';

/** The language whose word for "Feature" the file uses, for a file with no `# language:` line. */
function languageOf(text: string): string {
  const keyword = firstKeywordIn(text);
  const fitting = ['en', ...Object.keys(dialects)].filter((code) => dialects[code]?.feature.includes(keyword));
  return (
    fitting.find((code) => dialects[code]?.when.some((when) => when !== '* ' && text.includes(when))) ??
    fitting[0] ??
    'en'
  );
}

/** Gherkin would take `WHEN`, `Then:` or `Scenario :` for description, and run the test without it. Doc strings stay as they are. */
function withKeywordsMended(text: string): string {
  return text.replace(
    /^[ \t]*("""|```)[^]*?^[ \t]*\1|^([ \t]*)(?:(GIVEN|WHEN|THEN|AND|BUT|(?:Given|When|Then|And|But)(?=: )):?(?= +\S)|(\p{Lu}[\p{L} ]{0,30}?) +(?=:))/gmu,
    (all, _fence, indent: string, shouted?: string, spaced?: string) => {
      if (shouted) return indent + shouted[0]! + shouted.slice(1).toLowerCase();
      return spaced && HEADINGS.has(spaced) ? indent + spaced : all;
    },
  );
}

/** Counts scenarios and steps as they are read, so that a limit stops the library early. */
class BoundedBuilder extends AstBuilder {
  private scenarios = 0;
  private steps = 0;

  constructor(
    newId: IdGenerator.NewId,
    private readonly name: string,
    private readonly limits: InputLimits,
  ) {
    super(newId);
  }

  override build(token: Parameters<AstBuilder['build']>[0]): void {
    const { casesPerFile, stepsPerCase } = this.limits;
    if (token.matchedType === TokenType.ScenarioLine) [this.scenarios, this.steps] = [this.scenarios + 1, 0];
    if (this.scenarios > casesPerFile) throw tooManyCases(this.name, this.limits);
    if (token.matchedType === TokenType.StepLine && ++this.steps > stepsPerCase)
      throw tooManySteps(this.name, this.limits, `line ${token.location.line}`);
    super.build(token);
  }
}

function parse(text: string, builder: AstBuilder, above: number): GherkinDocument {
  try {
    return new Parser(builder, new GherkinClassicTokenMatcher(languageOf(text))).parse(text);
  } catch (error) {
    const [, line, problem = ''] = /\((\d+):\d+\): (.*)/.exec(messageOf(error)) ?? [];
    const advice = problem.replace(
      /^expected: .*, got .*/,
      'Gherkin does not allow it there. Check its keyword, capitals included, and that a "Feature:" line comes first.',
    );
    throw line ? new Error(`line ${Number(line) + above}: ${advice}`, { cause: error }) : error;
  }
}

const runsOf = ({ examples }: Scenario): number =>
  examples.length === 0 ? 1 : examples.reduce((sum, { tableBody }) => sum + tableBody.length, 0);

function bytesOf({ steps = [], tags = [] }: { steps?: readonly Step[]; tags?: readonly Tag[] }): number {
  const texts = steps.flatMap(({ text, docString, dataTable }) => [
    text + (docString?.content ?? ''),
    ...(dataTable?.rows ?? []).map(({ cells }) => cells.map(({ value }) => value).join(' | ')),
  ]);
  return [...texts, ...tags.map(({ name }) => name)].reduce((sum, text) => sum + bytesOfCopy(text), 0);
}

/** Each run gets a copy of the tags and Backgrounds above it, and of its outline. */
function bytesOfCopies(group: { children: readonly FeatureChild[]; tags: readonly Tag[] }, above = 0): number {
  const { children } = group;
  const shared = children.reduce((sum, { background }) => sum + bytesOf(background ?? {}), above + bytesOf(group));
  return children.reduce((sum, { rule, scenario }) => {
    if (!scenario) return sum + (rule ? bytesOfCopies(rule, shared) : 0);
    if (scenario.examples.length === 0) return sum + shared;
    const each = shared + bytesOf(scenario) + scenario.description.length;
    return scenario.examples.reduce((all, rows) => all + rows.tableBody.length * (each + bytesOf(rows)), sum);
  }, 0);
}

/** Gherkin allows one feature in a file, and wants one. Each begins with the tags and comments above it. */
function featuresIn(text: string): string[] {
  const starts = [0];
  let hasScenario = false;
  const headings = /^[ \t]*("""|```)[^]*?^[ \t]*\1|^[ \t]*(\p{L}[^:\n]{0,40}?) *:/gmu;
  for (const { 2: keyword = '', index } of text.matchAll(headings)) {
    if (!FEATURES.has(keyword)) hasScenario ||= HEADINGS.has(keyword);
    else if (hasScenario) {
      const above = text.slice(starts.at(-1), index).split('\n');
      const own = above.slice(above.findLastIndex((line) => !/^\s*(?:[@#]|$)/.test(line)) + 1);
      starts.push(index - own.join('\n').length);
      hasScenario = false;
    }
  }
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}

export const read: Reader = (source, emit, limits) => {
  let above = 0;
  for (const text of featuresIn(textOf(source, emit).normalize())) {
    emit({ kind: 'group', level: 1, text: '', place: `above line ${above + 1}` });
    const head = /^(?:Scenario(?: Outline)?|Background)$/.test(firstKeywordIn(text)) ? 'Feature:\n' : '';
    readGherkin(source.name, head + text, emit, limits, above - Number(head !== ''));
    above += text.split('\n').length - 1;
  }
};

/** `above` counts the lines of a document that come before this text. */
export function readGherkin(name: string, written: string, emit: Emit, limits: InputLimits, above = 0): void {
  const text = withKeywordsMended(written.normalize());
  const placeOf = ({ location }: Pick<Step, 'location'>): string => `line ${location.line + above}`;
  requireMemory(name, text.length * 50);
  const newId = IdGenerator.incrementing();
  const document = parse(text, new BoundedBuilder(newId, name, limits), above);
  const { feature } = document;
  if (!feature) return;

  const children = feature.children.flatMap((child) => child.rule?.children ?? [child]);
  const scenarios = new Map(children.flatMap(({ scenario }) => (scenario ? [[scenario.id, scenario] as const] : [])));
  const parts = children.flatMap(({ background, scenario }) => background ?? scenario ?? []);
  const steps = new Map(parts.flatMap((part) => part.steps.map((step) => [step.id, step] as const)));
  // Outlines multiply, so their size is checked before they are expanded.
  const runs = [...scenarios.values()].reduce((sum, scenario) => sum + runsOf(scenario), 0);
  if (runs > limits.casesPerFile) throw tooManyCases(name, limits);
  new Copies(name, limits).add(bytesOfCopies(feature));
  const shared = children.reduce((sum, { background }) => sum + (background?.steps.length ?? 0), 0);
  requireMemory(
    name,
    1000 *
      [...scenarios.values()].reduce((sum, scenario) => sum + runsOf(scenario) * (scenario.steps.length + shared), 0),
  );

  accountForFeature(feature, placeOf, emit);
  const doubted = new Set<Step>();
  const seen = new Map<Scenario, number>();
  for (const pickle of compile(document, name, newId)) {
    const scenario = scenarios.get(pickle.astNodeIds[0] ?? '');
    if (!scenario) continue;
    const example = (seen.get(scenario) ?? 0) + 1;
    seen.set(scenario, example);
    const place = placeOf(scenario);
    const title = pickle.name || feature.name;
    emit({
      kind: 'case',
      text: runsOf(scenario) > 1 && pickle.name === scenario.name ? `${title} (example ${example})` : title,
      place,
    });
    emit({ kind: 'field', field: 'description', text: scenario.description.replace(/^[ \t]+/gm, ''), place });
    for (const tag of pickle.tags) emit({ kind: 'field', field: 'tags', text: tag.name, place });
    let isOutcome = false;
    for (const step of pickle.steps) {
      const written = steps.get(step.astNodeIds[0] ?? '')!;
      // A step that begins with `*` is of the kind of the one before it.
      if (step.type !== PickleStepType.UNKNOWN) isOutcome = step.type === PickleStepType.OUTCOME;
      const reading = isOutcome ? readingAfterThen(step.text) : 'action';
      const message = doubted.has(written) ? undefined : doubtOf(step.text, reading, scenario);
      if (message) emit({ kind: 'warning', place: placeOf(written), message });
      doubted.add(written);
      const kind = scenario.steps.includes(written) ? 'step' : 'background';
      emit({ kind, ...stepOf(step, reading !== 'action'), place: placeOf(written) });
    }
  }
}

function doubtOf(text: string, reading: string, { examples, keyword }: Scenario): string | undefined {
  const isOutline = examples.length > 0 || /outline|template/i.test(keyword);
  const [unfilled] = (isOutline && /<[\p{L}_][\p{L}\d _-]{0,40}>/u.exec(text)) || [];
  const isValue = examples.some(({ tableBody: [row] }) => row?.cells.some(({ value }) => value.includes('<')));
  if (unfilled && !isValue) return `The examples have no column for ${excerpt(unfilled)}, so it stays as it is.`;
  if (reading === 'doubtful')
    return `${excerpt(text)} was taken for a result. If it is an action, begin it with "When".`;
  return undefined;
}

function stepOf({ text, argument }: PickleStep, isCheck: boolean): Omit<CaseStep, 'place'> {
  const table = argument?.dataTable?.rows.map(({ cells }) => cells.map(({ value }) => value).join(' | ')).join('\n');
  const data = [table, argument?.docString?.content].filter(Boolean).join('\n') || null;
  // With its keyword gone, only `expected` still says that a `Then` step must be checked.
  return { action: text, expected: isCheck ? [text, ...(data ? [data] : [])].join('\n') : null, data };
}
