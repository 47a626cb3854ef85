import { hash } from 'node:crypto';
import type { DeviceKind } from '../../domain/devices/device.js';
import type { Purpose } from '../../domain/models/model.js';
import { GUIDANCE_LEAD, TEMPLATES_BY_DEVICE } from './templates.js';

export function promptHashes(device: DeviceKind): Record<Purpose, string> {
  const hashOf = (purpose: Purpose): string =>
    hash('sha256', JSON.stringify([TEMPLATES_BY_DEVICE[device][purpose], GUIDANCE_LEAD]));
  return {
    act: hashOf('act'),
    gate: hashOf('gate'),
    plan: hashOf('plan'),
    judge: hashOf('judge'),
    write: hashOf('write'),
    score: hashOf('score'),
  };
}
