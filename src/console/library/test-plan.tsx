import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import {
  CaseEditDocument,
  type CaseInput,
  CaseSaveDocument,
  type PasswordChoice,
  RunStartDocument,
  SuiteStartDocument,
  type WholeCaseFragment,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useMay } from '../api/hooks.js';
import { linkTo, runLink, suiteLink } from '../runs/links.js';
import { type Fields, Form } from '../ui/forms.js';
import { Card, To } from '../ui/page.js';
import { Notice } from '../ui/states.js';
import { CaseEditor } from './case-editor.js';
import { contentOf, type Draft, isSynced } from './draft.js';
import { usePasswordChoice } from './passwords.js';
import { runSettingsIn } from './run-settings.js';

/** The id of the form beside this one, whose settings outlast a change of test. */
export const SETTINGS_FORM = 'run-settings';

interface TestPlanProps {
  readonly given: Draft & Pick<CaseInput, 'path' | 'occurrence' | 'parseId'>;
  /** If it is in the library already. */
  readonly saved?: WholeCaseFragment;
  readonly about: string;
  readonly children?: ReactNode;
}

export function TestPlan({ given, saved, about, children }: TestPlanProps): ReactNode {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState<Draft>(given);
  const [start] = useState({ draft, version: saved?.version });
  const [send, passwordQuestion] = usePasswordChoice(async (fields: Fields, passwords: PasswordChoice) => {
    const content = { ...contentOf(draft), passwords };
    const input = { ...content, path: given.path, occurrence: given.occurrence, parseId: given.parseId };
    if (fields.has('saveOnly')) return navigate(`/library/${(await mutate(CaseSaveDocument, { input })).id}`);
    const settings = runSettingsIn(fields);
    if (!saved) return navigate(runLink((await mutate(RunStartDocument, { input: { ...settings, case: input } })).id));
    if (draft !== start.draft) {
      await mutate(CaseEditDocument, { input: { ...content, id: saved.id, basedOnVersion: start.version } });
      // If the run is refused, the next try must not edit the old version again.
      Object.assign(start, { draft, version: undefined });
    }
    // As a suite, since that brings the setups, teardowns and rules that the case last ran with.
    const { id } = await mutate(SuiteStartDocument, {
      input: { ...settings, title: draft.title, caseIds: [saved.id] },
    });
    navigate(linkTo(suiteLink(id), { open: 'run' }));
  });
  const mayEdit = useMay('EDIT_CASES');
  const isEditable = !saved || (mayEdit && !isSynced(saved));
  const saveOnly = mayEdit && !saved && (
    <Button type="submit" name="saveOnly" variant="default">
      Only save it
    </Button>
  );
  return (
    <Card
      title="2. Review the steps, and run"
      about={saved && isEditable ? `${about} An edit here is saved as its next version.` : about}
    >
      <Form verb="Run the test" send={send} beside={saveOnly} also={SETTINGS_FORM}>
        {children}
        {isEditable ? (
          <CaseEditor draft={draft} setDraft={setDraft} />
        ) : (
          <Notice tone="neutral">
            <To href={`/library/${saved.id}`}>{given.title}</To>{' '}
            {isSynced(given)
              ? "is a workflow's test. To change it, edit the workflow and sync again."
              : 'runs as it is saved. A tester or an admin can change it.'}
          </Notice>
        )}
        {passwordQuestion}
      </Form>
    </Card>
  );
}
