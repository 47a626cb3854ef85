import { hash } from 'node:crypto';

export const HASH_BYTES = 32;
const LEAF = Buffer.of(0);
const NODE = Buffer.of(1);

/** A tree as a checkpoint states it. */
export interface TreeHead {
  readonly size: number;
  readonly root: Buffer;
}

/** The complete subtree of 2^level leaves whose last leaf has the index `last`. Once it exists, it never changes. */
export interface Subtree {
  readonly level: number;
  readonly last: number;
}

/** By way of text, since a digest that is given as bytes has memory of its own, which costs more than the hashing. */
function hashOf(...parts: Uint8Array[]): Buffer {
  return Buffer.from(hash('sha256', Buffer.concat(parts), 'binary'), 'binary');
}

export function hashLeaf(content: Uint8Array): Buffer {
  return hashOf(LEAF, content);
}

/** A leaf's content is the 32 bytes of an event's hash. */
export function leafOf(eventHash: string): Buffer {
  return hashLeaf(Buffer.from(eventHash, 'hex'));
}

export function hashChildren(left: Buffer, right: Buffer): Buffer {
  return hashOf(NODE, left, right);
}

/** Sizes can pass 2^32, so there are no shifts here. */
export function levelOfLargestIn(count: number): number {
  return count.toString(2).length - 1;
}

/** The complete subtrees, largest first, that make up a node of the tree: its leaves from `start` to before `end`. */
export function subtreesOf(start: number, end: number): Subtree[] {
  const subtrees: Subtree[] = [];
  for (let at = start; at < end;) {
    const level = levelOfLargestIn(end - at);
    at += 2 ** level;
    subtrees.push({ level, last: at - 1 });
  }
  return subtrees;
}

export function joinSubtrees(hashes: readonly Buffer[]): Buffer {
  return hashes.length === 0 ? hashOf() : hashes.reduceRight((right, left) => hashChildren(left, right));
}

/** An RFC 6962 tree that keeps only what it needs to grow: the hashes of `subtreesOf(0, size)`. */
export class GrowingTree implements TreeHead {
  private readonly edge: Buffer[];

  constructor(
    public size = 0,
    edge: readonly Buffer[] = [],
  ) {
    this.edge = [...edge];
  }

  get root(): Buffer {
    return joinSubtrees(this.edge);
  }

  /** Gives the hashes of the subtrees that end with this leaf, by level. */
  add(leaf: Buffer): Buffer[] {
    const completed = [leaf];
    for (let before = this.size++; before % 2 === 1; before = (before - 1) / 2) {
      completed.push(hashChildren(this.edge.pop()!, completed.at(-1)!));
    }
    this.edge.push(completed.at(-1)!);
    return completed;
  }
}
