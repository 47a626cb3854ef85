import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_STREAM } from '../../domain/access/access-events.js';
import { workspaces } from '../../domain/access/workspaces.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { Provider } from '../../domain/models/model.js';
import { type Connection, settingsStream } from '../../domain/settings/settings-events.js';
import { connectionNamed, type Settings, settings } from '../../domain/settings/settings.js';
import { PROVIDER_VARIABLES } from '../../engines/catalogue.js';
import { type ConnectedModel, connectModel } from '../../engines/connect-model.js';
import { UsesPlatform } from '../platform/uses-platform.js';

export function usableConnections(state: Settings): Connection[] {
  const fromEnvironment = (Object.keys(PROVIDER_VARIABLES) as Provider[])
    .filter(
      (provider) => PROVIDER_VARIABLES[provider].some((name) => process.env[name]) && !connectionNamed(state, provider),
    )
    .map((provider) => ({ name: provider, provider, baseUrl: null, keyReference: null }));
  return [...state.connections, ...fromEnvironment];
}

export function usableConnection(state: Settings, name: string): Connection {
  const usable = usableConnections(state);
  const connection = usable.find((candidate) => candidate.name === name.toLowerCase());
  if (connection) return connection;
  const [variable] =
    Object.entries(PROVIDER_VARIABLES).find(([provider]) => provider === name.toLowerCase())?.[1] ?? [];
  const known = usable.length > 0 ? ` There is: ${usable.map((other) => other.name).join(', ')}.` : '';
  const advice = `${variable ? `Set ${variable}, or store` : 'Store'} one with "testimony connection set".`;
  throw new Refusal('NOT_FOUND', `There is no connection ${JSON.stringify(name)}.${known} ${advice}`);
}

@Injectable()
export class Connections extends UsesPlatform {
  settingsOf(workspace: string): Promise<Settings> {
    return this.platform.streams.state(settings, settingsStream(workspace));
  }

  async open(workspace: string, name: string): Promise<ConnectedModel> {
    const { provider, baseUrl, keyReference } = usableConnection(await this.settingsOf(workspace), name);
    // The first workspace's admins run the deployment, and may well have a model on its own network.
    const [first] = await this.platform.streams.state(workspaces, DEPLOYMENT_STREAM);
    return connectModel({
      fetch: baseUrl !== null && workspace !== first?.id ? this.platform.guard.fetch : undefined,
      provider,
      baseUrl,
      apiKey: keyReference && (await this.platform.vault.get(workspace, keyReference)),
    });
  }
}
