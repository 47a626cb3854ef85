import { SimpleGrid, TextInput } from '@mantine/core';
import { CircleDollarSign } from 'lucide-react';
import type { ReactNode } from 'react';
import { type PricedFragment, PriceSetDocument, SettingsDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { dollars, words } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Empty, Loaded } from '../ui/states.js';
import { type Column, Named, Table } from '../ui/table.js';
import { AdminButton, Removal } from './parts.js';

const RATES = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

function save(fields: Fields): Promise<unknown> {
  const cached = { cacheRead: fields.optional('cacheRead'), cacheWrite: fields.optional('cacheWrite') };
  return mutate(PriceSetDocument, {
    model: fields.text('model'),
    price: { input: fields.text('input'), output: fields.text('output'), ...cached },
  });
}

function Editor({ model }: { model?: PricedFragment }): ReactNode {
  return (
    <AdminButton
      label={model ? 'Edit' : 'Add a price'}
      look={model ? 'row' : 'card'}
      title="Your own price"
      about="In US dollars for a million tokens. It applies to runs that start from now on."
      verb="Save"
      send={save}
    >
      <TextInput
        name="model"
        label="Model"
        placeholder="CONNECTION:MODEL"
        required
        defaultValue={model?.name}
        readOnly={Boolean(model)}
      />
      <SimpleGrid cols={2}>
        {RATES.map((rate) => (
          <TextInput
            key={rate}
            name={rate}
            label={words(rate)}
            type="number"
            min={0}
            step="any"
            leftSection="$"
            placeholder={rate.startsWith('cache') ? 'As the input' : undefined}
            required={!rate.startsWith('cache')}
            defaultValue={model?.price?.[rate]}
          />
        ))}
      </SimpleGrid>
    </AdminButton>
  );
}

export function Prices(): ReactNode {
  return (
    <Card
      flush
      title="Prices"
      about="US dollars for a million tokens. Your own prices go before the published ones."
      actions={<Editor />}
    >
      <Loaded query={useApi(SettingsDocument, {})}>
        {({ settings: { prices }, models }) => {
          const isOwn = ({ name }: PricedFragment): boolean => prices.some((own) => own.name === name);
          return (
            <Table
              label="Table of prices"
              rows={[...prices, ...models.filter((model) => !isOwn(model))]}
              empty={
                <Empty icon={CircleDollarSign} title="No prices to show">
                  Add an AI connection, and the published prices of its models appear here.
                </Empty>
              }
              columns={[
                {
                  head: 'Model',
                  cell: (model) => <Named name={model.name} about={isOwn(model) && 'Your own price'} />,
                },
                ...RATES.map((rate): Column<PricedFragment> => ({
                  head: words(rate),
                  end: true,
                  wide: rate.startsWith('cache') || undefined,
                  cell: ({ price }) =>
                    price ? dollars(price[rate]) : rate === 'input' ? <Pill tone="warn">No price</Pill> : '–',
                })),
                {
                  cell: (model) => (
                    <>
                      {isOwn(model) && (
                        <Removal
                          verb="Remove"
                          what="your price"
                          about="The published price applies again, if there is one."
                          send={() => mutate(PriceSetDocument, { model: model.name })}
                        />
                      )}
                      <Editor model={model} />
                    </>
                  ),
                },
              ]}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
