import { Injectable } from '@nestjs/common';
import type { SavedCase } from '../../../projections/cases.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { RunModel, RunSetup } from '../../domain/runs/run-setup.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Placement } from '../../domain/sweeps/sweep-events.js';
import { type Script, testNamedBy, type WorkflowLabel } from '../../domain/workflows/workflow-run.js';
import { isKept } from '../../domain/workflows/workflow-test.js';
import { asksForNoModel, runModelNamed } from '../models/choose-models.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import type { RunStartInput } from './run.inputs.js';

/** What a run of a workflow's test depends on, beside what any run does. */
@Injectable()
export class WorkflowSetups {
  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
  ) {}

  /** Null for any other case. `swept` holds a sweep's models, by node. */
  async of(
    workspace: string,
    test: SavedCase,
    { data, model }: RunStartInput,
    settings: Settings,
    swept: Placement = {},
  ): Promise<Required<Pick<RunSetup, 'workflow' | 'script' | 'nodeModels'>> | null> {
    const named = testNamedBy(test.content.externalId);
    if (!named) return null;
    const script = await this.scriptOf(workspace, test, named);
    const { workflow, test: scripted } = script;
    const { fingerprintOf } = await import('../../workflows/planning/fingerprint.js');
    const nodes = Object.entries(workflow.nodes);
    const isExpected = (name: string): boolean => isKept(scripted) || scripted.mustRun.includes(name);
    const nodeModels: Record<string, RunModel> = {};
    for (const [name, node] of nodes) {
      const chosen = 'llm' in node && (Object.hasOwn(swept, name) ? swept[name] : !asksForNoModel(model) && node.model);
      if (chosen) nodeModels[name] = await runModelNamed(settings, chosen);
    }
    const label = {
      ...named,
      data: data ?? 'RECORDED',
      usesDevice: nodes.some(([name, node]) => 'step' in node && isExpected(name)),
      outOfDate: scripted.sync !== undefined && scripted.sync.fingerprint !== fingerprintOf(workflow, scripted),
    };
    return { workflow: label, script, nodeModels };
  }

  private async scriptOf(
    workspace: string,
    { files }: SavedCase,
    named: Pick<WorkflowLabel, 'kind' | 'test'>,
  ): Promise<Script> {
    if (files.length < 2)
      throw new Refusal('INVALID_INPUT', "A workflow's test needs two files: the workflow or app, then the test.");
    const { LocatedYaml } = await import('../../workflows/files/located-yaml.js');
    const { readApp, readTest, readWorkflow } = await import('../../workflows/files/read-files.js');
    const [source, test] = await Promise.all(
      files.slice(0, 2).map(async ({ name, blob }) => {
        const content = await this.platform.blobs.get(workspace, blob);
        if (!content) throw new Refusal('NOT_FOUND', `The test's file "${name}" is no longer stored.`);
        const file = LocatedYaml.of(name, content);
        // A secret may be newer than the file.
        await this.scrubber.refuseIn(workspace, name, [file.text]);
        return file;
      }),
    );
    if (named.kind === 'WORKFLOW') return { workflow: readWorkflow(source!), test: readTest(test!) };
    const panel = readApp(source!).panels.find(({ name }) => name === named.test.split('.')[0]);
    if (!panel) throw new Refusal('NOT_FOUND', `${source!.path} has no panel for the test ${named.test}.`);
    return { workflow: panel.workflow, test: readTest(test!) };
  }
}
