import type { LiveDevice } from '../../devices/live-session.js';
import { SecretKeeper } from '../../devices/secret-keeper.js';
import type { DeviceKind } from '../../domain/devices/device.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import type { WorkerLink } from './worker-link.js';

/**
 * A device of a worker, for one run. Only the secrets that `toSend` picks go to the worker, to be masked there. All of
 * them are taken out of its texts here, so the record does not rest on the worker alone.
 */
export function remoteDevice(
  link: WorkerLink,
  device: DeviceKind,
  toSend: (hidden: readonly KnownSecret[]) => Promise<KnownSecret[]>,
): LiveDevice {
  return {
    async open(screen, hidden) {
      const session = link.newSession();
      const keeper = new SecretKeeper(hidden);
      const { waitMs } = screen;
      await link.call(session, { method: 'open', device, screen, hidden: await toSend(hidden) });
      return {
        locate: (target, purpose, signal) =>
          keeper.scrubbed(link.call(session, { method: 'locate', target, purpose }, { signal, waitMs })),
        check: (check, signal) => keeper.scrubbed(link.call(session, { method: 'check', check }, { signal, waitMs })),
        perform(order, signal) {
          for (const secret of order.secrets ?? []) keeper.hide(secret);
          return keeper.scrubbed(link.call(session, { method: 'perform', order }, { signal, waitMs }));
        },
        preview: (known) => link.call(session, { method: 'preview', known }).catch(() => null),
        close: async () => void (await link.call(session, { method: 'close' }).catch(() => null)),
      };
    },
  };
}
