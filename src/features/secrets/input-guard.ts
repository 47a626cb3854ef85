import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { GraphQLResolveInfo } from 'graphql';
import type { Observable } from 'rxjs';
import { contextOf } from '../api/request-context.js';
import { type InputText, mapInput, type Treatment } from './input-treatments.js';
import { Scrubber } from './scrubber.js';

/** Keeps secrets' values out of what any mutation is given, before its resolver sees it. */
@Injectable()
export class InputGuard implements NestInterceptor {
  constructor(private readonly scrubber: Scrubber) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const [, args, , info] = context.getArgs<[unknown, Record<string, unknown>, unknown, GraphQLResolveInfo?]>();
    if (info?.parentType.name !== 'Mutation') return next.handle();
    const { workspace } = contextOf(context).principal;
    const mutation = info.parentType.getFields()[info.fieldName]!;
    const texts: InputText[] = [];
    mapInput(mutation.name, mutation.args, args, (text) => texts.push(text));
    const treated = (wanted: Treatment): InputText[] => texts.filter(({ treatment }) => treatment === wanted);

    const names = treated('refuse');
    if (names.length > 0) {
      const arriving = treated('store').map(({ value }) => value as string);
      await this.scrubber.refuseInNames(workspace, names, arriving);
    }
    if (treated('scrub').length > 0) {
      const scrub = await this.scrubber.forWorkspace(workspace);
      const change = ({ treatment, value }: InputText): unknown => (treatment === 'scrub' ? scrub(value) : value);
      // In place, since Nest has already bound this object to the resolver.
      Object.assign(args, mapInput(mutation.name, mutation.args, args, change));
    }
    return next.handle();
  }
}
