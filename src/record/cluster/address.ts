import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Stats } from 'node:fs';
import { lstat, mkdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import type pg from 'pg';
import { Refusal } from '../../domain/common/refusal.js';
import { unlessMissing } from '../files/durable-files.js';

const USER = 'testimony';
const DATABASE = 'postgres';
const PORT = 5432;
/** macOS allows 103 bytes, of which the socket's own name takes 14. */
const SOCKET_FOLDER_BYTES = 88;

export interface Endpoint {
  /** The server's settings for listening there. */
  readonly settings: Record<string, string>;
  readonly connection: pg.PoolConfig;
  /** Where the server notes that the socket is taken. */
  readonly lockFile?: string;
}

/** How a cluster is reached, by its owner and nobody else. It stays the same from one start to the next. */
export interface Address {
  /** Readies a folder that is about to become the cluster, and gives initdb's arguments. */
  prepareCluster(draft: string): Promise<string[]>;
  open(): Promise<Endpoint>;
  tidy(): Promise<void>;
}

export function addressOf(dataDir: string, clusterDir: string): Address {
  return process.platform === 'win32' ? loopbackAddress(clusterDir) : socketAddress(dataDir);
}

/** A socket in a folder that only the owner can enter, which is why no password is needed. */
function socketAddress(dataDir: string): Address {
  const beside = join(dataDir, 'socket');
  // Not TMPDIR, which can be long too, and can differ between two commands on one data folder.
  const elsewhere = `/tmp/testimony-${process.getuid?.()}-${hash('sha256', dataDir).slice(0, 24)}`;
  const folder = Buffer.byteLength(beside) <= SOCKET_FOLDER_BYTES ? beside : elsewhere;
  return {
    prepareCluster: () => Promise.resolve([`--username=${USER}`, '--auth-local=trust', '--auth-host=reject']),
    async open() {
      let status: Stats | null = null;
      // The last command out may be removing it just now.
      while (!status)
        status = await unlessMissing(mkdir(folder, { recursive: true, mode: 0o700 }).then(() => lstat(folder)));
      if (!status.isDirectory() || status.uid !== process.getuid?.() || (status.mode & 0o077) !== 0) {
        throw new Refusal('NOT_SET_UP', `The database's socket folder ${folder} is not private to you. Remove it.`);
      }
      const quoted = `"${folder.replaceAll('"', '""')}"`;
      return {
        settings: { listen_addresses: '', port: String(PORT), unix_socket_directories: quoted },
        connection: connectionTo({ host: folder, port: PORT }),
        lockFile: join(folder, `.s.PGSQL.${PORT}.lock`),
      };
    },
    // It stays if another command has already started the cluster again.
    tidy: () => rmdir(folder).catch(() => undefined),
  };
}

/** Node cannot use PostgreSQL's sockets on Windows: a loopback port and a password, both chosen once. */
function loopbackAddress(clusterDir: string): Address {
  const [passwordFile, portFile] = ['testimony.password', 'testimony.port'];
  return {
    async prepareCluster(draft) {
      await writeFile(join(draft, passwordFile), randomBytes(32).toString('hex'), { mode: 0o600 });
      await writeFile(join(draft, portFile), String(await freePort()));
      return [`--username=${USER}`, '--auth=scram-sha-256', `--pwfile=${join(draft, passwordFile)}`];
    },
    async open() {
      const password = await readFile(join(clusterDir, passwordFile), 'utf8');
      const port = await readFile(join(clusterDir, portFile), 'utf8');
      return {
        settings: { listen_addresses: '127.0.0.1', port },
        connection: connectionTo({ host: '127.0.0.1', port: Number(port), password }),
      };
    },
    tidy: () => Promise.resolve(),
  };
}

/** Spelt out, because the driver fills what is left unsaid from PG* variables that are meant for other databases. */
function connectionTo(place: pg.PoolConfig): pg.PoolConfig {
  return { ...place, user: USER, database: DATABASE, ssl: false, options: '-c search_path=public' };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
