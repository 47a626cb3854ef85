import { Checkbox, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { EvidenceExportDocument, type EvidenceExportInput, VerifierKeysDocument } from '../api/generated.js';
import { download, mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { listOf } from '../ui/format.js';
import { type Fields, FormDialog } from '../ui/forms.js';
import { Copyable } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';

function HowToVerify(): ReactNode {
  return (
    <>
      <Notice tone="good">
        The bundle is downloading. Open its report in any browser, or check it with no server:
      </Notice>
      <Loaded query={useApi(VerifierKeysDocument, {})}>
        {({ verifierKeys }) => (
          <Copyable label="the command" text={`testimony verify BUNDLE.zip --key ${verifierKeys[0]!.key}`} />
        )}
      </Loaded>
      <Text size="xs" c="dimmed">
        Give the key to an auditor by another way than the bundle.
      </Text>
    </>
  );
}

export function EvidenceDialog({ subject, close }: { subject: EvidenceExportInput; close: () => void }): ReactNode {
  async function send(fields: Fields): Promise<void> {
    const texts = listOf(fields.text('texts'), /\n/);
    const withheld = { withholdAllFrames: fields.has('frames'), withholdTexts: texts.length > 0 ? texts : null };
    const { url } = await mutate(EvidenceExportDocument, {
      input: { ...subject, ...withheld, idempotencyKey: fields.idempotencyKey },
    });
    download(url!);
  }
  return (
    <FormDialog
      title="Evidence bundle"
      about="A signed zip that anyone can verify and replay offline. The export is itself recorded."
      verb="Download bundle"
      send={send}
      close={close}
      result={<HowToVerify />}
    >
      <Checkbox name="frames" label="Withhold every frame" />
      <Textarea
        name="texts"
        label="Withhold whatever holds these texts"
        description="One on each line. They are not sought in frames. The rest still verifies."
        autosize
        minRows={2}
      />
    </FormDialog>
  );
}
