import './settings.css';
import { Stack } from '@mantine/core';
import type { ComponentType, ReactNode } from 'react';
import { Link, Redirect, useParams } from 'wouter';
import { useMay } from '../api/hooks.js';
import { Page } from '../ui/page.js';
import { Connections } from './connections.js';
import { Environments } from './environments.js';
import { Evidence } from './evidence.js';
import { Limits } from './limits.js';
import { useIsAdmin } from './parts.js';
import { People } from './people.js';
import { Pipeline } from './pipeline.js';
import { Prices } from './prices.js';
import { Retention } from './retention.js';
import { Secrets } from './secrets.js';
import { SystemErrors } from './system-errors.js';
import { Webhooks } from './webhooks.js';
import { Workers } from './workers.js';

type Section = readonly [path: string, label: string, content: ComponentType];

const FOR_ALL: Section[] = [
  ['connections', 'AI connections', Connections],
  ['pipeline', 'Pipeline', Pipeline],
  ['prices', 'Prices', Prices],
  ['limits', 'Limits and budget', Limits],
  ['workers', 'Workers', Workers],
  ['environments', 'Environments', Environments],
  ['secrets', 'Secrets', Secrets],
  ['evidence', 'Evidence', Evidence],
];
const FOR_ADMINISTRATION: Section[] = [
  ['people', 'People and tokens', People],
  ['webhooks', 'Webhooks', Webhooks],
  ['retention', 'Retention', Retention],
  ['errors', 'System errors', SystemErrors],
];

export function SettingsPage(): ReactNode {
  const { section } = useParams<{ section?: string }>();
  const sections = useMay('READ_THE_ADMINISTRATION') ? [...FOR_ALL, ...FOR_ADMINISTRATION] : FOR_ALL;
  const about = useIsAdmin() ? 'Every change here is recorded, with who made it' : 'Only an admin can change these';
  const Content = sections.find(([path]) => path === section)?.[2];
  if (!Content) return <Redirect to="/settings/connections" replace />;
  return (
    <Page title="Settings" about={about}>
      <div className="settings">
        <nav aria-label="Settings">
          {sections.map(([path, label]) => (
            <Link
              key={path}
              href={`/settings/${path}`}
              className="nav-item"
              aria-current={path === section ? 'page' : undefined}
            >
              {label}
            </Link>
          ))}
        </nav>
        <Stack>
          <Content />
        </Stack>
      </div>
    </Page>
  );
}
