import { execFile } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { openPromise } from 'yauzl';
import { verify } from '../../../dist/src/index.js';
import { recordLongRun } from '../../evidence/long-run.js';
import { CLI } from '../support/served.js';

/** The least that any verifier must do: unzip every file, hash each byte once, and parse each event's line. */
async function readOnce(path) {
  const zip = await openPromise(path, { autoClose: false });
  for await (const entry of zip.eachEntry()) {
    const decoder = new StringDecoder();
    let begun = '';
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      hash('sha256', chunk);
      if (!entry.fileName.endsWith('.jsonl')) continue;
      const lines = (begun + decoder.write(chunk)).split('\n');
      begun = lines.pop();
      for (const line of lines) JSON.parse(line);
    }
  }
  zip.close();
}

export default {
  unit: 'events/s',
  target: 0.33,
  async prepare({ record, dataDir, quick }) {
    const env = { PATH: process.env.PATH, TESTIMONY_DATA: dataDir };
    const cli = async (...args) =>
      JSON.parse(
        (
          await promisify(execFile)(process.execPath, [CLI, ...args, '--json'], { env, cwd: dataDir }).catch(
            (failed) => failed,
          )
        ).stdout,
      );
    // A run that ends at once, for want of a page, gives the long one its case and its first event.
    await writeFile(join(dataDir, 'test.md'), '# A long test\n\n1. Click "Next"\n');
    const { runs, ...refusal } = await cli('run', 'test.md');
    if (!runs) throw new Error(JSON.stringify(refusal));
    const { key } = await cli('key');
    const [started] = await record.log.read({ workspace: /\/([^+]+)/.exec(key)[1], stream: `run-${runs[0].id}` });
    const frames = Array.from({ length: 20 }, () => randomBytes(50_000));
    const { id, events } = await recordLongRun(record, started, {
      steps: quick ? 200 : 1000,
      clicks: 32,
      frameOf: (action) => frames[action % frames.length],
    });
    const path = join(dataDir, 'run.zip');
    await cli('export', id, '--out', path);

    const rate = (work) => async () => {
      const start = performance.now();
      await work();
      return (events * 1000) / (performance.now() - start);
    };
    const ours = rate(async () => {
      const { problem } = await verify(path, { key });
      if (problem) throw new Error(problem);
    });
    return { ours, peers: { 'Unzip, parse and hash once': rate(() => readOnce(path)) } };
  },
};
