import { Extensions } from '@nestjs/graphql';
import { type GraphQLSchema, isObjectType } from 'graphql';

/** For a type that comes in long lists, and whose own fields are plain values: no promise, function or default. */
export function PlainFields(): ClassDecorator {
  return Extensions({ hasPlainFields: true });
}

/** Nest gives every field a resolver. A compiled query reads a field that has none several times faster. */
export function withPlainFields(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || !type.extensions.hasPlainFields) continue;
    for (const field of Object.values(type.getFields()))
      if (field.resolve?.name === 'rootFieldResolver') field.resolve = undefined;
  }
  return schema;
}
