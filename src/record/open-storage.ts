import { resolve } from 'node:path';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import type { BlobStore } from './blobs/blob-store.js';
import { openBlobs } from './blobs/open-blobs.js';
import { makeDataFolder } from './files/durable-files.js';
import { openDatabase, type OpenDatabase } from './open-database.js';
import type { EventStore } from './store/event-store.js';
import { createStore, requireOwnStore, type Restoring } from './store/open-store.js';

export interface StorageOptions {
  readonly dataDir: string;
  /** Without it, the data folder's private cluster is used. */
  readonly databaseUrl?: string;
  /** Without it, events are kept in the database. */
  readonly eventstoreUrl?: string;
  /** Without it, blobs are kept in the data folder. */
  readonly azureBlobUrl?: string;
}

/** Where a record lies, before any key is asked for. Nothing that is read from it has been checked. */
export interface Storage extends OpenDatabase {
  readonly folder: string;
  /** Rows as they are stored. Everything but a recovery or a copy reads the log instead. */
  readonly store: EventStore;
  readonly blobs: BlobStore;
  readonly restoring: Restoring | null;
}

export async function openStorage(options: StorageOptions): Promise<Storage> {
  const folder = resolve(options.dataDir);
  const blobs = await openDataFolder(folder, options.azureBlobUrl);
  const database = await openDatabase(folder, options.databaseUrl);
  let store: EventStore | undefined;
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => (closed ??= Promise.resolve(store?.close()).finally(() => database.close()));
  try {
    store = await createStore(database.connection, options.eventstoreUrl);
    return { ...database, folder, store, blobs, restoring: await requireOwnStore(database.pool, store), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function openDataFolder(folder: string, azureBlobUrl: string | undefined): Promise<BlobStore> {
  try {
    await makeDataFolder(folder);
    return await openBlobs(folder, azureBlobUrl);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const advice = 'Set TESTIMONY_DATA to a folder that you can write to.';
    throw new Refusal('NOT_SET_UP', `The data folder cannot be used (${messageOf(error)}). ${advice}`, {
      cause: error,
    });
  }
}
