import { AstBuilder, compile, dialects, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import { TokenType } from '@cucumber/gherkin/dist/Parser.js';
import {
  type GherkinDocument,
  IdGenerator,
  type PickleStep,
  PickleStepType,
  type Scenario,
  type Step,
} from '@cucumber/messages';
import type { CaseStep } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { messageOf } from '../../domain/common/refusal.js';
import { unused } from '../cases/block.js';
import { requireMemory, tooManyCases, tooManySteps } from '../cases/refusals.js';
import { isCheckedAfterThen } from '../cases/wording.js';
import { type Reader, textOf } from './source.js';

const HEADINGS = new Set(
  Object.values(dialects).flatMap((words) =>
    [words.feature, words.rule, words.background, words.scenario, words.scenarioOutline, words.examples].flat(),
  ),
);

/** The language whose word for "Feature" the file uses, for a file with no `# language:` line. */
function languageOf(text: string): string {
  const keyword = /^[ \t]*([^\s#@][^:\n]{0,40}):/m.exec(text)?.[1] ?? '';
  const fitting = ['en', ...Object.keys(dialects)].filter((code) => dialects[code]?.feature.includes(keyword));
  return (
    fitting.find((code) => dialects[code]?.when.some((when) => when !== '* ' && text.includes(when))) ??
    fitting[0] ??
    'en'
  );
}

/** Gherkin would take `WHEN` or `Scenario :` for description, and run the test without it. Doc strings stay as they are. */
function withKeywordsMended(text: string): string {
  return text.replace(
    /^[ \t]*("""|```)[^]*?^[ \t]*\1|^([ \t]*)(?:(GIVEN|WHEN|THEN|AND|BUT)(?= )|(\p{Lu}[\p{L} ]{0,30}?) +(?=:))/gmu,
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

function parse(text: string, builder: AstBuilder): GherkinDocument {
  try {
    return new Parser(builder, new GherkinClassicTokenMatcher(languageOf(text))).parse(text);
  } catch (error) {
    const [, line, problem = ''] = /\((\d+):\d+\): (.*)/.exec(messageOf(error)) ?? [];
    const advice = problem.replace(
      /^expected: .*, got .*/,
      'Gherkin does not allow it there. Check its keyword, capitals included, and that one "Feature:" line comes first.',
    );
    throw line ? new Error(`line ${line}: ${advice}`, { cause: error }) : error;
  }
}

export const read: Reader = (source, emit, limits) => {
  const text = withKeywordsMended(textOf(source, emit).normalize());
  requireMemory(source.name, text.length * 50);
  const newId = IdGenerator.incrementing();
  const document = parse(text, new BoundedBuilder(newId, source.name, limits));
  const { feature } = document;
  if (!feature) return;

  const children = feature.children.flatMap((child) => child.rule?.children ?? [child]);
  const scenarios = new Map(children.flatMap(({ scenario }) => (scenario ? [[scenario.id, scenario] as const] : [])));
  const parts = children.flatMap(({ background, scenario }) => background ?? scenario ?? []);
  const steps = new Map(parts.flatMap((part) => part.steps.map((step) => [step.id, step] as const)));
  const runsOf = ({ examples }: Scenario): number =>
    examples.length === 0 ? 1 : examples.reduce((sum, { tableBody }) => sum + tableBody.length, 0);
  // Outlines multiply, so their size is checked before they are expanded.
  const runs = [...scenarios.values()].reduce((sum, scenario) => sum + runsOf(scenario), 0);
  if (runs > limits.casesPerFile) throw tooManyCases(source.name, limits);
  const shared = children.reduce((sum, { background }) => sum + (background?.steps.length ?? 0), 0);
  requireMemory(
    source.name,
    1000 *
      [...scenarios.values()].reduce((sum, scenario) => sum + runsOf(scenario) * (scenario.steps.length + shared), 0),
  );

  const dialect = dialects[feature.language];
  const keywords = dialect
    ? [dialect.given, dialect.when, dialect.then, dialect.and].flat().map((word) => word.trim().toLowerCase())
    : [];
  for (const part of [feature, ...parts]) {
    const place = `under line ${part.location.line}`;
    // Gherkin takes a step with a mistyped keyword, such as `given`, for description.
    for (const line of part.description.split('\n').map((each) => each.trim()))
      if (keywords.includes(line.toLowerCase().split(/[\s:]/, 1)[0] ?? '')) emit(unused({ text: line, place }));
  }
  for (const scenario of scenarios.values())
    if (runsOf(scenario) === 0) emit(unused({ text: scenario.name, place: `line ${scenario.location.line}` }));

  const seen = new Map<Scenario, number>();
  for (const pickle of compile(document, source.name, newId)) {
    const scenario = scenarios.get(pickle.astNodeIds[0] ?? '');
    if (!scenario) continue;
    const example = (seen.get(scenario) ?? 0) + 1;
    seen.set(scenario, example);
    const place = `line ${scenario.location.line}`;
    const title = pickle.name || feature.name;
    emit({
      kind: 'case',
      text: runsOf(scenario) > 1 && pickle.name === scenario.name ? `${title} (example ${example})` : title,
      place,
    });
    emit({ kind: 'field', field: 'description', text: scenario.description.replace(/^[ \t]+/gm, ''), place });
    for (const { name } of pickle.tags) emit({ kind: 'field', field: 'tags', text: name, place });
    for (const step of pickle.steps) {
      const written = steps.get(step.astNodeIds[0] ?? '')!;
      emit({ kind: scenario.steps.includes(written) ? 'step' : 'background', ...stepOf(step, written) });
    }
  }
};

function stepOf({ text, type, argument }: PickleStep, written: Step): CaseStep & { place: string } {
  const table = argument?.dataTable?.rows.map(({ cells }) => cells.map(({ value }) => value).join(' | ')).join('\n');
  const data = table ?? argument?.docString?.content ?? null;
  // With its keyword gone, only `expected` still says that a `Then` step must be checked.
  const isCheck = type === PickleStepType.OUTCOME && isCheckedAfterThen(text);
  const expected = isCheck ? [text, ...(data ? [data] : [])].join('\n') : null;
  return { action: text, expected, data, place: `line ${written.location.line}` };
}
