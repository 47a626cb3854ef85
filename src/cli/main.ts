#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import { addCase } from './commands/case.js';
import { addChange } from './commands/change.js';
import { addConnection } from './commands/connection.js';
import { addBackup, addRestore } from './commands/backup.js';
import { addConsole } from './commands/console.js';
import { addDoctor } from './commands/doctor.js';
import { addEnvironment } from './commands/environment.js';
import { addExport } from './commands/export.js';
import { addInit } from './commands/init.js';
import { addImport } from './commands/import.js';
import { addJudge } from './commands/judge.js';
import { addCheckpoint, addKey } from './commands/key.js';
import { addLog } from './commands/log.js';
import { addLogin } from './commands/login.js';
import { addGroup, addMember } from './commands/member.js';
import { addParse } from './commands/parse.js';
import { addParses } from './commands/parses.js';
import { addProjections } from './commands/projections.js';
import { addReplay } from './commands/replay.js';
import { addReport } from './commands/report.js';
import { addErase, addHold, addRetention } from './commands/retention.js';
import { addApprove, addOverride } from './commands/review.js';
import { addRun } from './commands/run.js';
import { addRuns } from './commands/runs.js';
import { addSecret } from './commands/secret.js';
import { addServe } from './commands/serve.js';
import { addSettings } from './commands/settings.js';
import { addSetup } from './commands/setup.js';
import { addSteering } from './commands/steer.js';
import { addStore } from './commands/store.js';
import { addSuite } from './commands/suite.js';
import { addSweep } from './commands/sweep.js';
import { addSync } from './commands/sync.js';
import { addToken } from './commands/token.js';
import { addVerify } from './commands/verify.js';
import { addWebhook } from './commands/webhook.js';
import { addWorker } from './commands/worker.js';
import { addWorkspace } from './commands/workspace.js';
import { printFailure, tell } from './shell/output.js';
import { VERSION } from './shell/version.js';

const COMMANDS = {
  'Running tests': [addInit, addRun, addSuite, addSteering, addSync, addSweep],
  Cases: [addParse, addParses, addCase],
  'Results and review': [
    addRuns,
    addLog,
    addReport,
    addApprove,
    addOverride,
    addJudge,
    addChange,
    addImport,
    addConsole,
  ],
  Evidence: [addExport, addVerify, addReplay, addKey, addCheckpoint, addErase, addRetention, addHold],
  'The workspace': [addSettings, addConnection, addSecret, addEnvironment, addWorker, addWebhook],
  Access: [addToken, addWorkspace, addMember, addGroup, addLogin],
  'The deployment': [addSetup, addDoctor, addServe, addBackup, addRestore, addStore, addProjections],
};

const program = new Command('testimony')
  .description('Runs plain-language tests in a real browser or on a desktop, and keeps a record of each run.')
  .option('--json', 'print one JSON document, and nothing else, on standard output')
  .option('--server <url>', 'use this server instead of the data folder, with TESTIMONY_TOKEN or after "login"')
  .option('--workspace <name>', 'a workspace other than the first; an API token has its own')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
// Only on its own, since some commands have a --version of their own.
if (process.argv.length <= 3) program.version(VERSION);
for (const [group, commands] of Object.entries(COMMANDS)) {
  program.commandsGroup(`${group}:`);
  for (const add of commands) add(program);
}
program.commandsGroup('Help:').helpCommand(true);

// A reader such as `head` may leave early.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) printFailure(program, 'INVALID_INPUT', error.message);
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { code, message } =
      error instanceof Refusal
        ? error
        : {
            code: 'INTERNAL_SERVER_ERROR',
            message: `Failed: ${messageOf(error)}. Set TESTIMONY_DEBUG=1 to see where.`,
          };
    tell(message);
    printFailure(program, code, message);
    if (process.env.TESTIMONY_DEBUG) console.error(error);
    process.exitCode = 2;
  }
}
// After a failure, something half started could keep the process alive.
if (process.exitCode === 2) process.stdout.write('', () => process.exit());
