import type { InputLimits } from '../../domain/common/input-limits.js';
import { megabytes, tooLarge } from './refusals.js';

/** A line costs memory and time however short it is. */
export const bytesOfCopy = (text: string): number => text.length + 32;

/** What cases share is copied to each, so a small file can grow without bound. The copies may be as large as a document. */
export class Copies {
  private bytes = 0;

  constructor(
    private readonly name: string,
    private readonly limits: InputLimits,
  ) {}

  add(bytes: number): void {
    const { documentBytes } = this.limits;
    if ((this.bytes += bytes) > documentBytes)
      throw tooLarge(
        this.name,
        `is larger than ${megabytes(documentBytes)} once each case has the lines that they share`,
      );
  }
}
