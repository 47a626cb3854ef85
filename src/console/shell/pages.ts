import {
  Braces,
  ClipboardCheck,
  Gauge,
  GitPullRequestArrow,
  House,
  Layers,
  Library,
  ListChecks,
  type LucideIcon,
  Play,
  Scale,
  Settings,
  Workflow,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Permission } from '../api/generated.js';
import { RunPage } from '../run/run-page.js';

export interface PageEntry {
  readonly path: string;
  readonly page: ComponentType;
  readonly needs?: Permission;
  /** Its place in the navigation, if it has one. */
  readonly link?: readonly [group: string, label: string, icon: LucideIcon];
}

function later<Name extends string>(load: () => Promise<Record<Name, ComponentType>>, name: Name): ComponentType {
  return lazy<ComponentType>(async () => ({ default: (await load())[name] }));
}

// prettier-ignore
export const PAGES: readonly PageEntry[] = [
  { path: '/', page: later(() => import('../figures/home-page.js'), 'HomePage'), link: ['', 'Home', House] },
  { path: '/test', page: later(() => import('../library/test-now-page.js'), 'TestNowPage'), needs: 'START_RUNS', link: ['Test', 'Test now', Play] },
  { path: '/runs', page: later(() => import('../runs/results-page.js'), 'ResultsPage'), link: ['Test', 'Results', ListChecks] },
  { path: '/runs/:id', page: RunPage },
  { path: '/suites', page: later(() => import('../suites/suites-page.js'), 'SuitesPage'), link: ['Test', 'Suites', Layers] },
  { path: '/suites/:id', page: later(() => import('../suites/suite-page.js'), 'SuitePage') },
  { path: '/library', page: later(() => import('../library/library-page.js'), 'LibraryPage'), link: ['Test', 'Library', Library] },
  { path: '/library/:id', page: later(() => import('../library/case-page.js'), 'CasePage') },
  { path: '/workflows', page: later(() => import('../workflows/workflows-page.js'), 'WorkflowsPage'), link: ['Test', 'Workflows', Workflow] },
  { path: '/workflows/plans/:id', page: later(() => import('../workflows/plan-page.js'), 'PlanPage') },
  { path: '/workflows/sweeps/:id', page: later(() => import('../workflows/sweep-page.js'), 'SweepPage') },
  { path: '/review', page: later(() => import('../review/review-page.js'), 'ReviewPage'), link: ['Govern', 'To review', ClipboardCheck] },
  { path: '/efficacy', page: later(() => import('../figures/efficacy-page.js'), 'EfficacyPage'), link: ['Govern', 'AI Efficacy', Gauge] },
  { path: '/decisions', page: later(() => import('../decisions/decisions-page.js'), 'DecisionsPage'), link: ['Govern', 'Decisions', Scale] },
  { path: '/changes', page: later(() => import('../changes/changes-page.js'), 'ChangesPage'), link: ['Govern', 'Changes', GitPullRequestArrow] },
  { path: '/settings/:section?', page: later(() => import('../settings/settings-page.js'), 'SettingsPage'), link: ['Workspace', 'Settings', Settings] },
  { path: '/explorer', page: later(() => import('../explorer/explorer-page.js'), 'ExplorerPage'), link: ['Workspace', 'API explorer', Braces] },
];
