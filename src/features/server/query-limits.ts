import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  getArgumentValues,
  getNamedType,
  getNullableType,
  getOperationAST,
  getVariableValues,
  GraphQLError,
  GraphQLInt,
  type GraphQLNamedType,
  type GraphQLSchema,
  isListType,
  isObjectType,
  Kind,
  SchemaMetaFieldDef,
  type SelectionNode,
  type SelectionSetNode,
  typeFromAST,
  TypeMetaFieldDef,
} from 'graphql';
import type { InputLimits } from '../../domain/common/input-limits.js';

/** Validation compares fields pairwise, so a long document is refused as it is read. Large values go in variables. */
export const PARSE_OPTIONS = { maxTokens: 5_000 };

/** Each is compiled, so fragments may not name more than a document could. */
const MOST_FIELDS = PARSE_OPTIONS.maxTokens;
const USUAL_LIST_LENGTH = 20;
const INTROSPECTION = [SchemaMetaFieldDef, TypeMetaFieldDef];

interface Size {
  readonly depth: number;
  readonly cost: number;
  /** With each fragment written out where it is used. */
  readonly fields: number;
}
const NOTHING: Size = { depth: 0, cost: 0, fields: 0 };

export interface Operation {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
  readonly operationName?: string | null;
  readonly variables?: Record<string, unknown> | null;
}

/** A field costs 1, times the `first` of each page and a usual length for each other list that it stands in. */
function sizeOf({ schema, document, operationName, variables }: Operation): Size {
  const operation = getOperationAST(document, operationName);
  // Only a page's size matters here, and the other variables may be large.
  const numbers = operation?.variableDefinitions?.filter(
    ({ type }) => typeFromAST(schema, type.kind === Kind.NON_NULL_TYPE ? type.type : type) === GraphQLInt,
  );
  const { coerced } = getVariableValues(schema, numbers ?? [], variables ?? {});
  // The executor will say what is wrong with it.
  if (!operation || !coerced) return NOTHING;
  const fragments = document.definitions.filter(
    (node): node is FragmentDefinitionNode => node.kind === Kind.FRAGMENT_DEFINITION,
  );
  // Fragments that repeat each other could otherwise take exponential time to measure.
  const measured = new Map<string, Size>();

  function ofField(node: FieldNode, parent: GraphQLNamedType | null | undefined): Size {
    const introspection = INTROSPECTION.find(({ name }) => name === node.name.value);
    const field = introspection ?? (isObjectType(parent) ? parent.getFields()[node.name.value] : undefined);
    if (!field || !node.selectionSet) return { depth: 1, cost: 1, fields: 1 };
    const { depth, cost, fields } = ofSelections(node.selectionSet, getNamedType(field.type));
    const { first } = getArgumentValues(
      { ...field, args: field.args.filter(({ name }) => name === 'first') },
      node,
      coerced,
    ) as { first?: number };
    const isUnpagedList = isListType(getNullableType(field.type)) && !parent!.name.endsWith('Connection');
    const times = Math.max(first ?? (isUnpagedList ? USUAL_LIST_LENGTH : 1), 1);
    // Every tool's introspection query is deep, and validation already bounds its lists.
    return { depth: introspection ? 1 : depth + 1, cost: 1 + cost * times, fields: 1 + fields };
  }

  function ofSelection(node: SelectionNode, parent: GraphQLNamedType | null | undefined): Size {
    if (node.kind === Kind.FIELD) return ofField(node, parent);
    if (node.kind === Kind.INLINE_FRAGMENT) {
      return ofSelections(
        node.selectionSet,
        node.typeCondition ? schema.getType(node.typeCondition.name.value) : parent,
      );
    }
    const { name, selectionSet, typeCondition } = fragments.find(
      (fragment) => fragment.name.value === node.name.value,
    )!;
    if (!measured.has(name.value))
      measured.set(name.value, ofSelections(selectionSet, schema.getType(typeCondition.name.value)));
    return measured.get(name.value)!;
  }

  function ofSelections({ selections }: SelectionSetNode, parent: GraphQLNamedType | null | undefined): Size {
    return selections
      .map((node) => ofSelection(node, parent))
      .reduce(
        (sum, size) => ({
          depth: Math.max(sum.depth, size.depth),
          cost: sum.cost + size.cost,
          fields: sum.fields + size.fields,
        }),
        NOTHING,
      );
  }

  return ofSelections(operation.selectionSet, schema.getRootType(operation.operation));
}

export function tooLarge(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'TOO_LARGE', http: { status: 400 } } });
}

/** For an operation that has passed validation. */
export function limitExceededBy(operation: Operation, { queryDepth, queryCost }: InputLimits): GraphQLError | null {
  const { depth, cost, fields } = sizeOf(operation);
  if (depth > queryDepth) return tooLarge(`The query is ${depth} levels deep, and the limit is ${queryDepth}.`);
  if (cost > queryCost)
    return tooLarge(`The query could return ${cost} fields, and the limit is ${queryCost}. Ask for smaller pages.`);
  if (fields > MOST_FIELDS)
    return tooLarge(`The query names ${fields} fields through its fragments, and the limit is ${MOST_FIELDS}.`);
  return null;
}
