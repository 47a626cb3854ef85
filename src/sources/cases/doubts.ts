import { type Line, type SourceWarning, takenFor } from './block.js';
import type { Part, Reading } from './expectations.js';
import { looksLikeAction, mayBeResult } from './wording.js';

type Step = Record<Part, string[]>;

interface Doubt {
  line: Line;
  isResult: boolean;
  isUnworded: boolean;
}

/** Lines under steps whose wording does not show whether they are to be done or checked. Their neighbours decide. */
export class Doubts {
  private readonly ofStep = new Map<Step, Doubt[]>();

  /** A doubtful line is a result if it stands alone or among results, and an action among actions. */
  takeForResult(step: Step, line: Line, reading: Reading): boolean {
    if (reading === 'action' && looksLikeAction(line.text) && step.expected.length === 1) this.takeForActions(step);
    if (reading !== 'doubtful' && reading !== 'unworded') return false;
    const isUnworded = reading === 'unworded';
    const isResult = (isUnworded || mayBeResult(line.text)) && (step.action.length === 1 || step.expected.length > 0);
    const doubts = this.ofStep.get(step) ?? [];
    this.ofStep.set(step, doubts);
    doubts.push({ line, isResult, isUnworded });
    if (isResult) step.expected.push(line.text);
    return isResult;
  }

  /** If the step's results are all in doubt, they were part of its action. */
  takeForActions(step: Step): void {
    const results = this.ofStep.get(step)?.filter(({ isResult }) => isResult) ?? [];
    if (results.length !== step.expected.length) return;
    for (const doubt of results) doubt.isResult = false;
    for (const text of step.expected.splice(0)) step.action.push(text);
  }

  /** Unworded items get one warning for their list, and none beside a result that is plainly one. */
  get warnings(): SourceWarning[] {
    return [...this.ofStep].flatMap(([step, doubts]) => {
      const isAmongResults = doubts.filter(({ isResult }) => isResult).length < step.expected.length;
      const unworded = doubts.find(({ isUnworded, isResult }) => !(isUnworded && isResult && isAmongResults));
      return doubts
        .filter((doubt) => !doubt.isUnworded || doubt === unworded)
        .map(({ line, isResult }) => takenFor(isResult ? 'result' : 'action', line));
    });
  }

  clear(): void {
    this.ofStep.clear();
  }
}
