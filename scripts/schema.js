// Writes schema/ from the built code. With --check, it fails if schema/ differs instead.
import { readFile, writeFile } from 'node:fs/promises';
import { NestFactory } from '@nestjs/core';
import { GraphQLSchemaBuilderModule, GraphQLSchemaFactory } from '@nestjs/graphql';
import { lexicographicSortSchema, printSchema } from 'graphql';
import { z } from 'zod';
import { EVENT_CATALOGUE } from '../dist/src/domain/catalogue.js';
import { Action } from '../dist/src/domain/devices/action.js';
import { Check } from '../dist/src/domain/devices/check.js';
import { Frame } from '../dist/src/domain/devices/frame.js';
import { Point, Scope, Target } from '../dist/src/domain/devices/target.js';
import { Price } from '../dist/src/domain/models/cost.js';
import { Failure } from '../dist/src/domain/runs/failure.js';
import { Reading } from '../dist/src/domain/wording/reading.js';
import { WorkflowTest } from '../dist/src/domain/workflows/workflow-test.js';
import { App, Workflow } from '../dist/src/domain/workflows/workflow.js';
import * as bundle from '../dist/src/evidence/bundle/format.js';
import { FEATURES } from '../dist/src/features/app/app.module.js';

async function graphqlSchema() {
  const app = await NestFactory.createApplicationContext(GraphQLSchemaBuilderModule, { logger: false });
  const providers = FEATURES.flatMap((feature) => Reflect.getMetadata('providers', feature));
  const schema = await app
    .get(GraphQLSchemaFactory)
    .create(providers.filter((provider) => typeof provider === 'function'));
  return `${printSchema(lexicographicSortSchema(schema))}\n`;
}

// Naming the shapes that many events share keeps each from being written out in all of them.
const shared = { Action, Check, Failure, Frame, Point, Price, Reading, Scope, Target };
for (const [id, schema] of Object.entries(shared)) z.globalRegistry.add(schema, { id });

function jsonSchema(schema, options) {
  return `${JSON.stringify(z.toJSONSchema(schema, options), null, 2)}\n`;
}

const payloads = z
  .object(Object.assign({}, ...Object.values(EVENT_CATALOGUE)))
  .partial()
  .meta({
    title: 'Testimony event payloads',
    description: 'Each property is the payload of the event type of its name.',
  });

const { FILES } = bundle;
const bundleFiles = z
  .object({
    [FILES.manifest]: bundle.Manifest,
    [FILES.events]: bundle.EventLine,
    [FILES.envelopes]: bundle.EnvelopeLine,
    [FILES.inclusion]: bundle.InclusionLine,
    [FILES.consistency]: bundle.ConsistencyProof,
    [FILES.span]: bundle.SpanProof,
  })
  .partial()
  .meta({
    title: 'Testimony evidence bundle',
    description: 'Each property is the file of its name or, for .jsonl, one line of it.',
  });

const files = {
  'schema.graphql': await graphqlSchema(),
  'events.schema.json': jsonSchema(payloads),
  'workflow.schema.json': jsonSchema(Workflow.meta({ title: 'Testimony workflow' }), { io: 'input' }),
  'app.schema.json': jsonSchema(App.meta({ title: 'Testimony app' }), { io: 'input' }),
  'workflow-test.schema.json': jsonSchema(WorkflowTest.meta({ title: 'Testimony workflow test' }), { io: 'input' }),
  'bundle.schema.json': jsonSchema(bundleFiles, { io: 'input' }),
};

for (const [name, content] of Object.entries(files)) {
  const path = new URL(`../schema/${name}`, import.meta.url);
  if (!process.argv.includes('--check')) await writeFile(path, content);
  else if ((await readFile(path, 'utf8')) !== content) {
    console.error(`schema/${name} does not match the code. Run: npm run schema`);
    process.exitCode = 1;
  }
}
