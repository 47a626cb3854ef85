import { DEFAULT_INPUT_LIMITS } from '../../src/domain/common/input-limits.js';
import { readSource } from '../../src/sources/read-source.js';

export const read = (name, content, limits = {}) =>
  readSource({ name, bytes: Buffer.from(content) }, { ...DEFAULT_INPUT_LIMITS, ...limits });

/** Each step as its action, followed by its expectation and data where it has them. */
export const brief = (testCase) =>
  testCase.steps.map(({ action, expected, data }) =>
    data ? [action, expected, data] : expected ? [action, expected] : [action],
  );

/** Each case as its id, title, steps and what must hold at its end. */
export const outline = async (name, content) =>
  (await read(name, content)).cases.map((each) => [each.externalId, each.title, brief(each), ...each.passCriteria]);

export const warningsIn = async (text, name = 'a.md') =>
  (await read(name, text)).warnings.map(({ place, message }) => `${place}: ${message}`);

export const csv = (rows, separator = ',') =>
  rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(separator)).join('\r\n');
