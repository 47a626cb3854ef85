import type { RunSummary } from '../views/run-summary.js';
import { sameLabel } from './labels.js';

function parametersOf({ setup }: RunSummary): Map<string, string> {
  return new Map(Object.entries(setup.parameters).map(([name, value]) => [name.toLowerCase(), value]));
}

/** A run that broke for want of a value is tried again by adding that value. */
function keepsParameters(later: RunSummary, earlier: RunSummary): boolean {
  const [now, before] = [parametersOf(later), parametersOf(earlier)];
  const mayAdd = earlier.failure?.subType === 'unknownValue';
  return (mayAdd || now.size === before.size) && [...before].every(([name, value]) => now.get(name) === value);
}

/** What makes a later run of a case another test than an earlier one. Null if it is another try at the same. */
export function differenceOf(later: RunSummary, earlier: RunSummary): string | null {
  const [now, before] = [later.setup, earlier.setup];
  // Two files may give one id to different tests.
  if (now.case.title !== before.case.title) return 'had another title';
  if (!sameLabel(now.environment, before.environment)) return 'was in another environment';
  if (now.device !== before.device) return 'was on another device';
  if (!keepsParameters(later, earlier)) return 'had other parameters';
  return now.suite && now.suite.id === before.suite?.id ? 'was in the same suite' : null;
}
