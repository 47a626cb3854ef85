import type { ActionProblem } from '../domain/devices/outcomes.js';

/** Ends an action with a problem. */
export class ActionFailed extends Error {
  constructor(
    override readonly cause: ActionProblem['cause'],
    message: string,
  ) {
    super(message);
  }
}
