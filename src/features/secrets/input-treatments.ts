import { getNamedType, type GraphQLArgument, type GraphQLInputField, isInputObjectType } from 'graphql';

/** Each is a mutation, an input type, a field of either, or with `*` a field of any. */
export const TREATED = {
  /** Prose, in which a placeholder can stand. */
  scrub: ['*.notes', '*.reason', 'knowledgeSave', 'ChangeDefineInput.title', 'WebhookCreateInput.name'],
  /** Goes to the vault, so the rest of the request must not hold it. */
  store: ['SecretInput.value', 'ConnectionInput.apiKey'],
  leave: [
    // Never recorded.
    ...['*.idempotencyKey', 'connectionTest', 'EvidenceExportInput.withholdTexts', 'WebhookCreateInput.url'],
    // Names what is in the record already, and nothing may stop its removal.
    ...['connectionRemove', 'environmentDelete', 'groupUnmap', 'secretDelete'],
    // Its handler scrubs it, as wording or with the secrets that the request itself makes.
    ...['CaseInput', 'CaseEditInput', 'CaseImportInput', 'CaseTagInput', 'ParameterInput'],
    ...['ParseStartInput.link', 'ParseStartInput.prompt', 'suiteStart', 'suiteExtend', 'suiteRerun', 'sweepStart'],
    ...['RunStartInput.build', 'RunStartInput.changes', 'RunStartInput.environment', 'RunStartInput.rules'],
    ...['reportOpen', 'reportAppend', 'reportFinish', 'runReply', 'workflowPlanRecord'],
    ...['WorkflowInputsProposeInput.conditions', 'WorkflowInputsProposeInput.workflow'],
    // Its handler refuses even a value that may be there by chance.
    ...['RunStartInput.baseUrl', 'ChangeDefineInput', 'changeLink', 'environmentSet', 'workflowDataCapture'],
  ],
};

/** A text that is not listed is refused if it holds a secret's value, so a new mutation is safe without a word. */
export type Treatment = keyof typeof TREATED | 'refuse';

const TREATMENTS = new Map(
  Object.entries(TREATED).flatMap(([treatment, names]) => names.map((name) => [name, treatment as Treatment] as const)),
);

function treatmentOf(owner: string, field: string): Treatment {
  return TREATMENTS.get(`${owner}.${field}`) ?? TREATMENTS.get(owner) ?? TREATMENTS.get(`*.${field}`) ?? 'refuse';
}

export interface InputText {
  readonly field: string;
  readonly treatment: Treatment;
  /** A text, a list of them, or JSON. */
  readonly value: unknown;
}

type Input = Record<string, unknown>;

/** Copies a mutation's arguments or an input object, with each text that is not left alone as `change` gives it. */
export function mapInput(
  owner: string,
  fields: readonly (GraphQLArgument | GraphQLInputField)[],
  given: Input,
  change: (text: InputText) => unknown,
): Input {
  const copy = { ...given };
  for (const { name: field, type } of fields) {
    const [value, treatment, named] = [given[field], treatmentOf(owner, field), getNamedType(type)];
    if (value == null || treatment === 'leave') continue;
    if (isInputObjectType(named)) {
      const mapped = (one: unknown): Input =>
        mapInput(named.name, Object.values(named.getFields()), one as Input, change);
      copy[field] = Array.isArray(value) ? value.map(mapped) : mapped(value);
    } else if (named.name === 'String' || named.name === 'JSON') copy[field] = change({ field, treatment, value });
  }
  return copy;
}
