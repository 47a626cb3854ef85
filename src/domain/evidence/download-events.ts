import { z } from 'zod';
import type { EventOf, StreamRef } from '../log/event.js';

export const FILE_NAMES = {
  HISTORY_CSV: 'the decision history as CSV',
  PERIOD_REPORT: 'the report of a period',
  CHANGE_REPORT: 'the report of a change',
  SUITE_REPORT: 'the report of a suite',
  RUN_REPORT: 'the report of a run',
  RUN_RECORD: 'the whole record of a run',
};

/** An unsigned file that took part of the record out. `of` is what was asked for: ids, a format or a filter. */
export const ExportedFile = z.object({
  file: z.enum(Object.keys(FILE_NAMES) as (keyof typeof FILE_NAMES)[]),
  of: z.record(z.string(), z.unknown()),
});
export type ExportedFile = z.infer<typeof ExportedFile>;

export const DOWNLOAD_EVENTS = { FileDownloaded: ExportedFile };
export type DownloadEvent = EventOf<typeof DOWNLOAD_EVENTS>;

/** One for each download, so that none waits for another, and no run's hash goes stale under its reviewer. */
export function downloadStream(workspace: string, downloadId: string): StreamRef {
  return { workspace, stream: `download-${downloadId}` };
}
