import { expect, it } from '@jest/globals';
import { NestFactory } from '@nestjs/core';
import { Field, GraphQLSchemaBuilderModule, GraphQLSchemaFactory, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { PlainFields, withPlainFields } from './plain-fields.js';

@ObjectType()
@PlainFields()
class Plain {
  @Field(() => String) text;
}

@ObjectType()
class Other {
  @Field(() => Plain) plain;
}

@Resolver()
class Root {
  @Query(() => Other) other() {}
}

it("takes Nest's own resolver from the fields of a marked type, and of no other", async () => {
  const app = await NestFactory.createApplicationContext(GraphQLSchemaBuilderModule, { logger: false });
  const schema = withPlainFields(await app.get(GraphQLSchemaFactory).create([Root]));
  await app.close();
  expect(schema.getType('Plain').getFields().text.resolve).toBeUndefined();
  expect(schema.getType('Other').getFields().plain.resolve).toBeDefined();
});
