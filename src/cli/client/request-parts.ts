import { Config } from '../../features/platform/config.js';

/** So that each request is answered in seconds. */
const TESTS_PER_REQUEST = 500;

export function inParts<Test>(tests: readonly Test[]): Test[][] {
  const bytesPerPart = new Config().limits.requestBytes / 2;
  const parts: Test[][] = [];
  let bytes = Infinity;
  for (const test of tests) {
    const size = Buffer.byteLength(JSON.stringify(test));
    if ((bytes += size) > bytesPerPart || parts.at(-1)!.length === TESTS_PER_REQUEST) {
      parts.push([]);
      bytes = size;
    }
    parts.at(-1)!.push(test);
  }
  return parts;
}
