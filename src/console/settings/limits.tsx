import { SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { BudgetSetDocument, LimitsSetDocument, SettingsDocument, type SettingsQuery } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { dollars } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { SettingsForm } from './parts.js';

type Limit = keyof SettingsQuery['settings']['limits'];

const LIMITS: Record<Limit, [label: string, description: string]> = {
  maxSteps: ['Actions in a step', "The agent's clicks, keys and looks."],
  maxTotalTurns: ['Turns in a run', 'Replies of the execution model.'],
  maxRepromptsPerTask: ['New prompts in a step', 'How often the planner may try again.'],
  maxSessionRestarts: ['Restarts of a run', 'Recoveries from an outage.'],
  maxRunSeconds: ['Seconds of work in a run', 'Pauses and waits do not count.'],
  maxWaitSeconds: ['Seconds of waiting for a person', 'The longest pause, or wait for a reply.'],
  maxRunTokens: ['Tokens in a run', 'Cached ones included.'],
  maxRunCostUsd: ['US dollars for a run', 'No call is made once they are spent.'],
};
const NAMES = Object.keys(LIMITS) as Limit[];

function save(fields: Fields): Promise<unknown> {
  const counts = Object.fromEntries(NAMES.map((name) => [name, Number(fields.text(name))]));
  return mutate(LimitsSetDocument, { input: { ...counts, maxRunCostUsd: fields.text('maxRunCostUsd') } });
}

export function Limits(): ReactNode {
  return (
    <Loaded query={useApi(SettingsDocument, {})}>
      {({ settings: { limits, monthlyBudgetUsd, spentThisMonthUsd } }) => (
        <>
          <Card title="Limits of a run" about="A run that reaches one ends, and never as a pass.">
            <SettingsForm key={JSON.stringify(limits)} send={save}>
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                {NAMES.map((name) => (
                  <TextInput
                    key={name}
                    name={name}
                    type="number"
                    min={0}
                    step={name === 'maxRunCostUsd' ? 'any' : 1}
                    label={LIMITS[name][0]}
                    description={LIMITS[name][1]}
                    required
                    withAsterisk={false}
                    defaultValue={limits[name]}
                  />
                ))}
              </SimpleGrid>
            </SettingsForm>
          </Card>
          <Card title="Budget" about={`${dollars(spentThisMonthUsd)} has been spent in this calendar month, in UTC.`}>
            <SettingsForm
              key={monthlyBudgetUsd}
              send={(fields) => mutate(BudgetSetDocument, { input: { monthlyUsd: fields.optional('monthlyUsd') } })}
            >
              <TextInput
                name="monthlyUsd"
                type="number"
                min={0}
                step="any"
                label="US dollars for a month"
                placeholder="No budget"
                maw={280}
                defaultValue={monthlyBudgetUsd ?? ''}
              />
            </SettingsForm>
          </Card>
        </>
      )}
    </Loaded>
  );
}
