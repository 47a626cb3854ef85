import { accessSync, constants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name));
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`, 'Contents', 'MacOS', name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((name) => process.env[name] ?? []);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
      'Chromium/Application/chrome.exe',
    ].flatMap((program) => roots.map((root) => join(root, program)));
  }
  return [
    'google-chrome-stable',
    'google-chrome',
    'microsoft-edge-stable',
    'microsoft-edge',
    'chromium',
    'chromium-browser',
  ]
    .flatMap(onPath)
    .concat('/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/usr/bin/chromium');
}

function playwrightsOwn(): string[] {
  const { chromium } = createRequire(import.meta.url)('playwright-core') as typeof import('playwright-core');
  return [chromium.executablePath()];
}

/** The path of a browser to drive. One that is named, by path or by command, is never swapped for another. */
export function findBrowser(executable?: string): string | null {
  if (executable) return [resolve(executable), ...onPath(executable)].find(isProgram) ?? null;
  return usualPlaces().find(isProgram) ?? playwrightsOwn().find(isProgram) ?? null;
}

/** Chromium without its windows and toolbars, which opens a session three times as fast. */
function findHeadlessShell(): string | null {
  return ['chromium-headless-shell', 'chrome-headless-shell'].flatMap(onPath).find(isProgram) ?? null;
}

/** The headless shell has no window to show, and no profile in which to trust an authority. */
export function chooseBrowser(wanted: { executable?: string; headed?: boolean; caFile?: string }): string | null {
  const { executable, headed, caFile } = wanted;
  return (executable || headed || caFile ? null : findHeadlessShell()) ?? findBrowser(executable);
}
