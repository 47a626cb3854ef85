import { resolve } from 'node:path';
import { expect, it } from '@jest/globals';
import { replay } from '../../src/index.js';
import { newDeployment } from '../support/deployment.js';
import { mutate } from '../support/mutate.js';

// Operators hold backups like this one, so it is never replaced once released. Its keys guard nothing but itself.
const BACKUP = resolve('test/fixtures/backup-format-1.zip');

it('the committed backup restores, verifies, and gives runs that export and replay', async () => {
  const deployment = await newDeployment();
  try {
    expect(await deployment.cli(['restore', BACKUP])).toMatchObject({ code: 0 });
    const { admin } = await deployment.serve();
    expect(await admin.ask('{ storeVerification { problems } }')).toEqual({ problems: [] });
    const [{ key }] = await admin.ask('{ verifierKeys { key } }');
    const { nodes } = await admin.ask('{ runs { nodes { id } } }');
    expect(nodes).toHaveLength(10);
    for (const { id } of nodes) {
      const { url } = await mutate(admin, 'evidenceExport', { runId: id }, 'Export { url }');
      const bundle = Buffer.from(await (await fetch(url)).arrayBuffer());
      expect(await replay(bundle, { key })).toMatchObject({ verified: true, runs: [{ outcome: 'MATCHES' }] });
    }
  } finally {
    await deployment.close();
  }
});
