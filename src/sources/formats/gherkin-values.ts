import { dialects } from '@cucumber/gherkin';
import type { Feature, Scenario, Step } from '@cucumber/messages';
import { type Emit, unused } from '../cases/block.js';
import { fieldNamed } from '../cases/names.js';
import { slotOf } from '../tables/slots.js';

type PlaceOf = (node: Pick<Step, 'location'>) => string;

/** Accounts for all that Gherkin may leave out of its runs: descriptions, examples and a background of no scenario. */
export function accountForFeature(feature: Feature, placeOf: PlaceOf, emit: Emit): void {
  const { given = [], when = [], then = [], and = [], but = [] } = dialects[feature.language] ?? {};
  const keywords = [given, when, then, and, but].flat().map((word) => word.trim().toLowerCase());
  const beginsWithKeyword = (line: string): boolean =>
    keywords.some((word) => line.startsWith(word) && /^[\s:,]?$/.test(line.charAt(word.length)));
  const [description, background] = [
    slotOf('part', 'Description', 'description'),
    slotOf('part', 'Background', 'steps'),
  ];
  const describe = (part: Pick<Scenario, 'description' | 'location'>): void => {
    if (!part.description) return;
    // Gherkin takes a step with a mistyped keyword, such as `given`, for description.
    for (const text of part.description.split('\n').map((each) => each.trim()))
      if (beginsWithKeyword(text.toLowerCase())) emit(unused({ text, place: `under ${placeOf(part)}` }));
      else emit({ kind: 'values', texts: [text], slots: [description], place: placeOf(part) });
  };
  describe(feature);
  for (const child of feature.children.flatMap((each) => [each, ...(each.rule?.children ?? [])])) {
    const { rule, scenario } = { rule: undefined, ...child };
    for (const part of [rule, child.background, scenario, ...(scenario?.examples ?? [])]) if (part) describe(part);
    for (const step of child.background?.steps ?? [])
      emit({ kind: 'values', texts: [step.text], slots: [background], place: placeOf(step) });
    if (scenario) accountForExamples(scenario, placeOf, emit);
  }
}

function accountForExamples(scenario: Scenario, placeOf: PlaceOf, emit: Emit): void {
  const { name, steps, examples } = scenario;
  if (examples.length === 0) return;
  if (examples.every(({ tableBody }) => tableBody.length === 0)) emit(unused({ text: name, place: placeOf(scenario) }));
  const written = JSON.stringify([name, steps]);
  for (const { tableHeader, tableBody } of examples) {
    const columns = (tableHeader?.cells ?? []).flatMap(({ value }, at) =>
      written.includes(`<${JSON.stringify(value).slice(1, -1)}>`)
        ? []
        : { at, slot: slotOf('column', value, fieldNamed(value)) },
    );
    const slots = columns.map(({ slot }) => slot);
    for (const row of columns.length > 0 ? tableBody : [])
      emit({ kind: 'values', texts: columns.map(({ at }) => row.cells[at]!.value), slots, place: placeOf(row) });
  }
}
