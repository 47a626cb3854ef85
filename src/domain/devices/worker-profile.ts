import { z } from 'zod';
import { DeviceKind } from './device.js';

export const MachineKind = z.enum(['PHYSICAL', 'AZURE_VM', 'UNKNOWN']);
export type MachineKind = z.infer<typeof MachineKind>;

export const MOST_RUNS_AT_ONCE = 256;
const Pixels = z.number().int().min(1).max(100_000);

/** What a worker says of itself. */
export const WorkerProfile = z.object({
  version: z.string().max(100),
  os: z.string().max(200),
  machine: MachineKind,
  /** Of its desktop. A browser's is set by each run. */
  screen: z.object({ width: Pixels, height: Pixels }).nullable(),
  devices: z.array(DeviceKind).min(1).max(DeviceKind.options.length),
  maxBrowserRuns: z.number().int().min(1).max(MOST_RUNS_AT_ONCE),
});
export type WorkerProfile = z.infer<typeof WorkerProfile>;

/** The worker that a run was given to, as it was then. */
export const WorkerOnRun = WorkerProfile.pick({ os: true, machine: true }).extend({ id: z.string(), name: z.string() });
export type WorkerOnRun = z.infer<typeof WorkerOnRun>;
