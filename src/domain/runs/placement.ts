import type { TestCase } from '../cases/test-case.js';
import { Refusal } from '../common/refusal.js';
import { DeviceKind } from '../devices/device.js';

/** Asks for no worker, whatever the test declares. */
export const NO_WORKER = 'none';

/** Where a run is carried out. Without a worker, it is the process that drives it. */
export interface Placement {
  readonly device: DeviceKind;
  readonly worker?: string;
}

interface Asked {
  readonly device?: DeviceKind | null;
  readonly worker?: string | null;
}

const DECLARATION = /^[-*_@ ]*(device|worker)[*_ ]*[:=][*_` ]*([\p{L}\p{N}][\p{L}\p{N}._-]*?)[*`.]*$/iu;
const LONGEST_DECLARATION = 200;

/** Later lines win. A device such as `iPhone` is the author's own note, and declares nothing. */
function declaredIn(lines: readonly string[]): Asked {
  let declared: Asked = {};
  for (const line of lines.filter(({ length }) => length <= LONGEST_DECLARATION)) {
    const [, name, value = ''] = DECLARATION.exec(line.trim()) ?? [];
    const device = DeviceKind.safeParse(value.toLowerCase()).data;
    if (name?.toLowerCase() === 'worker') declared = { ...declared, worker: value };
    else if (device) declared = { ...declared, device };
  }
  return declared;
}

export function declares(line: string): boolean {
  return Object.keys(declaredIn([line])).length > 0;
}

/** From what its starter asks for, what the test declares, and the `rules` of its folders, outermost first. */
export function placementOf(asked: Asked, test: Pick<TestCase, 'tags' | 'description'>, rules: string): Placement {
  const declared = declaredIn([...rules.split('\n'), ...(test.description ?? '').split('\n'), ...test.tags]);
  const devices = [asked.device, declared.device];
  // Either one can keep a test off the desktop.
  const device = devices.includes('desktop') && !devices.includes('browser') ? 'desktop' : 'browser';
  const worker = (asked.worker ?? declared.worker ?? NO_WORKER).trim();
  if (worker.toLowerCase() !== NO_WORKER) return { device, worker };
  if (device === 'browser' || asked.device === 'desktop') return { device };
  throw new Refusal(
    'INVALID_INPUT',
    "The test declares the desktop. Choose the desktop as the run's device to let it take over this machine's mouse and keyboard, name a worker to use another machine, or choose the browser.",
  );
}
