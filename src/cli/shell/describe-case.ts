import type { CaseStep, TestCase } from '../../domain/cases/test-case.js';

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`  ${heading}`, ...lines.map((line) => `    ${line.replaceAll('\n', '\n       ')}`)] : [];
}

/** `withPlaces` is for steps that a model wrote, which a reviewer will want to hold against their source. */
export function describeCase(testCase: TestCase, withPlaces = false): string[] {
  const { externalId, title, background = [], preconditions, steps, postconditions } = testCase;
  const bullets = (texts: readonly string[]): string[] => texts.map((text) => `- ${text}`);
  const numbered = (some: readonly CaseStep[]): string[] =>
    some.map(({ action, expected, data, place }, index) =>
      [
        `${index + 1}. ${action}${withPlaces && place ? `  (${place})` : ''}`,
        data && `Data: ${data}`,
        expected && `Expected: ${expected}`,
      ]
        .filter(Boolean)
        .join('\n'),
    );
  return [
    externalId ? `${title} [${externalId}]` : title,
    ...section('Background steps', numbered(background)),
    ...section('Preconditions', bullets(preconditions)),
    ...section('Steps', numbered(steps)),
    ...section('Postconditions', bullets(postconditions)),
    ...section('Pass criteria', bullets(testCase.passCriteria)),
    ...section('Fail criteria', bullets(testCase.failCriteria)),
  ];
}
