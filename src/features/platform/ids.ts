import canonicalize from 'canonicalize';
import { v4, v5, validate } from 'uuid';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { sha256 } from '../../record/log/envelope.js';

/** The same name gives the same id within a workspace, and another in any other. */
export function idNamed(workspace: string, name: string): string {
  return v5(Buffer.from(name), workspace);
}

/** The id of something about to be created. A retry under the same idempotency key arrives at the same id. */
export function newId({ workspace, memberId }: Principal, kind: string, idempotencyKey?: string | null): string {
  return idempotencyKey ? idNamed(workspace, JSON.stringify([memberId, kind, idempotencyKey])) : v4();
}

export function notFound(kind: string, id: string, advice = ''): Refusal {
  return new Refusal('NOT_FOUND', `This workspace has no ${kind} ${JSON.stringify(id)}.${advice}`);
}

/** Text that could not be an id is not looked up. */
export function checkedId(kind: string, id: string): string {
  if (!validate(id)) throw notFound(kind, id, ' Name it by the 36-character id that Testimony gave it.');
  return id.toLowerCase();
}

export function contentHash(content: object): string {
  // Canonical JSON has no form for half a surrogate pair, so texts are hashed as their escapes.
  const escaped: unknown = JSON.parse(JSON.stringify(content), (_key, value: unknown) =>
    typeof value === 'string' ? JSON.stringify(value) : value,
  );
  return sha256(canonicalize(escaped)!);
}
