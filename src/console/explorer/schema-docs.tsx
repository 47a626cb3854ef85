import { Anchor, Group, TextInput } from '@mantine/core';
import {
  getNamedType,
  type GraphQLArgument,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
  isEnumType,
  isUnionType,
} from 'graphql';
import { ChevronLeft, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../ui/page.js';

interface Member {
  readonly name: string;
  readonly description?: string | null;
  readonly type?: GraphQLType;
  readonly args?: readonly GraphQLArgument[];
}

const MOST_FOUND = 60;

function membersOf(type: GraphQLNamedType): readonly Member[] {
  if (isEnumType(type)) return type.getValues();
  if (isUnionType(type)) return type.getTypes().map((member) => ({ name: 'on', type: member }));
  return 'getFields' in type
    ? Object.values<Member>(type.getFields()).sort((one, other) => one.name.localeCompare(other.name))
    : [];
}

function rootsOf(schema: GraphQLSchema): Member[] {
  return [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()].map((type) => ({
    name: type!.name.toLowerCase(),
    type: type!,
  }));
}

function search(schema: GraphQLSchema, text: string): Member[] {
  return Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => membersOf(type).map((member) => ({ ...member, name: `${type.name}.${member.name}` })))
    .filter(({ name }) => name.toLowerCase().includes(text))
    .slice(0, MOST_FOUND);
}

export function SchemaDocs({ schema }: { schema: GraphQLSchema }): ReactNode {
  const [trail, setTrail] = useState<GraphQLNamedType[]>([schema.getQueryType()!]);
  const [typed, setTyped] = useState('');
  const [shown, sought] = [trail.at(-1), typed.trim().toLowerCase()];
  const members = sought ? search(schema, sought) : shown ? membersOf(shown) : rootsOf(schema);
  const link = (type: GraphQLType): ReactNode => (
    <Anchor component="button" onClick={() => (setTrail([...trail, getNamedType(type)]), setTyped(''))}>
      {String(type)}
    </Anchor>
  );
  return (
    <>
      <Group gap={4} p={8} wrap="nowrap">
        <IconButton icon={ChevronLeft} label="Back" disabled={!shown} onClick={() => setTrail(trail.slice(0, -1))} />
        <TextInput
          type="search"
          size="xs"
          flex={1}
          aria-label="Search the schema"
          placeholder="Search the schema"
          leftSection={<Search size={13} />}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Group>
      <div className="docs" key={shown?.name} tabIndex={0} role="group" aria-label="Fields">
        {shown && !sought && (
          <div>
            <b>{shown.name}</b>
            <div className="muted small">{shown.description}</div>
          </div>
        )}
        {sought && members.length === 0 && <div className="muted">No field has that name. Try a shorter word.</div>}
        {members.map(({ name, type, description, args }, at) => (
          <div key={at}>
            <div className="mono">
              <b>{name}</b>
              {type && <>: {link(type)}</>}
            </div>
            <div className="muted small">{description}</div>
            {args?.map((arg) => (
              <div key={arg.name} className="mono" style={{ paddingLeft: 12 }} title={arg.description ?? undefined}>
                {arg.name}: {link(arg.type)}
              </div>
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
