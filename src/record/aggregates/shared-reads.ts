/**
 * Lets concurrent callers share a read without being given a stale one: whoever asks while a read is under way gets the
 * next, which begins when that one ends.
 */
export class SharedReads<Result> {
  private readonly lanes = new Map<string, { running: Promise<unknown>; next?: Promise<Result> }>();

  read(key: string, read: () => Promise<Result>): Promise<Result> {
    const lane = this.lanes.get(key);
    if (lane) return (lane.next ??= lane.running.then(() => this.begin(key, read)));
    return this.begin(key, read);
  }

  private begin(key: string, read: () => Promise<Result>): Promise<Result> {
    const result = read();
    const ended = (): void => {
      if (!this.lanes.get(key)!.next) this.lanes.delete(key);
    };
    this.lanes.set(key, { running: result.then(ended, ended) });
    return result;
  }
}
