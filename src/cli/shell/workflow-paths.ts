import { readFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';

export const TEST_FOLDERS = { WORKFLOW: 'workflows', APP: 'apps' } as const;
export type SourceKind = keyof typeof TEST_FOLDERS;

export function sourceKindOf(path: string): SourceKind | undefined {
  return /\.(workflow|app)\.ya?ml$/i.exec(path)?.[1]!.toUpperCase() as SourceKind | undefined;
}

/** Of a path such as `ROOT/test/workflows/NAME/…`. */
export function ownerOfTest(path: string): { root: string; kind: SourceKind; name: string } | null {
  const [, root, folder, name] =
    /^(.*)\/test\/(workflows|apps)\/([^/]+)\/[^/]+\.json$/s.exec(resolve(path).replaceAll(sep, '/')) ?? [];
  return name ? { root: root || '/', kind: folder === 'apps' ? 'APP' : 'WORKFLOW', name } : null;
}

function namesScenario(path: string): boolean {
  try {
    return readFileSync(path, 'utf8').includes('"scenario"');
  } catch {
    return false;
  }
}

/** A workflow, an app, or a test of one. No reader of test cases is given these. */
export function isWorkflowFile(path: string): boolean {
  return sourceKindOf(path) !== undefined || (ownerOfTest(path) !== null && namesScenario(path));
}
