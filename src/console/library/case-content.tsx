import type { ReactNode } from 'react';
import type { CaseQuery, WrittenFragment } from '../api/generated.js';
import { Card, Copyable } from '../ui/page.js';
import { Table } from '../ui/table.js';
import { type Conditions, CONDITIONS } from './draft.js';

function StepsCard({ title, steps }: { title: string; steps: WrittenFragment[] }): ReactNode {
  return (
    steps.length > 0 && (
      <Card flush title={title}>
        <Table
          label={`Table of ${title.toLowerCase()}`}
          rows={steps.map((step, at) => ({ ...step, number: at + 1 }))}
          columns={[
            { head: '#', cell: ({ number }) => <span className="muted">{number}</span> },
            {
              head: 'Action',
              cell: ({ action, data }) => (
                <div className="written">
                  {action}
                  {data && <div className="muted small">Data: {data}</div>}
                </div>
              ),
            },
            { head: 'Expected outcome', cell: ({ expected }) => <div className="written">{expected}</div> },
          ]}
        />
      </Card>
    )
  );
}

export function CaseContent({ shown }: { shown: CaseQuery['case'] }): ReactNode {
  const list = (name: Conditions): ReactNode =>
    shown[name].length > 0 && (
      <Card title={CONDITIONS[name]}>
        <ul style={{ margin: 0, paddingLeft: 18 }}>
          {shown[name].map((text, at) => (
            <li key={at} className="written">
              {text}
            </li>
          ))}
        </ul>
      </Card>
    );
  return (
    <>
      {shown.description && <div className="written">{shown.description}</div>}
      <StepsCard title="Background" steps={shown.background} />
      {list('preconditions')}
      <StepsCard title="Steps" steps={shown.steps} />
      {list('postconditions')}
      {list('passCriteria')}
      {list('failCriteria')}
      <details>
        <summary className="muted">As a Markdown file</summary>
        <Copyable text={shown.markdown} label="the file" />
      </details>
    </>
  );
}
