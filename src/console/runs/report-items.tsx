import { Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ReportFormat } from '../api/generated.js';
import { useDeed } from '../ui/forms.js';

const FORMATS: Record<ReportFormat, string> = {
  HTML: 'Web page',
  MARKDOWN: 'Markdown',
  JSON: 'JSON',
  JUNIT: 'JUnit',
  CTRF: 'CTRF',
};

/** The forms of a report, as items of a menu. */
export function ReportItems({ fetch }: { fetch: (format: ReportFormat) => Promise<void> }): ReactNode {
  const [start] = useDeed(fetch);
  return Object.entries(FORMATS).map(([format, label]) => (
    <Menu.Item key={format} onClick={() => start(format as ReportFormat)}>
      {label}
    </Menu.Item>
  ));
}
