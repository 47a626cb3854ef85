/** The page cannot be reached just now, through no fault of the step. */
export class Blocked extends Error {
  constructor(
    readonly by: 'dialog' | 'stop' | 'hang' | 'noTab',
    message: string,
  ) {
    super(message);
  }
}

/** The document or frame that was being asked has been replaced. Looking again is the cure. */
export class PageChanged extends Error {}

export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

/** For `.catch`: a replaced document answers null, and everything else stays an error. */
export function nullIfChanged(error: unknown): null {
  if (error instanceof PageChanged) return null;
  throw error;
}
