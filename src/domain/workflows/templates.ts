import { z } from 'zod';
import { Json, METHODS, type NodeOf, type Workflow, type WorkflowNode } from './workflow.js';

/** `{{secret:name}}` is no expression: it stays until the moment of use. */
const TEMPLATE = /\{\{(?!\s*secret\s*:)\s*([^{}]*?[^{}\s])\s*\}\}/gi;

export type Values = ReadonlyMap<string, Json>;

export const HttpRequest = z.object({
  method: z.string(),
  url: z.string(),
  headers: z.record(z.string(), z.string()).optional(),
  body: Json.optional(),
});
export type HttpRequest = z.infer<typeof HttpRequest>;

export const HttpResponse = z.object({ status: z.number().int(), body: Json });
export type HttpResponse = z.infer<typeof HttpResponse>;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The parts of a node in which `{{…}}` is filled in. */
function templatesOf(node: WorkflowNode): unknown {
  if ('http' in node) return node.http;
  if ('step' in node) return [node.step, node.expect];
  return 'human' in node ? node.human : 'llm' in node ? node.llm : null;
}

/** In a step, a plain name that the workflow does not know is a parameter of the run, or a remembered value. */
function isWorkflowsOwn({ nodes, inputs }: Workflow, expression: string): boolean {
  if (!/^[\p{L}_][\p{L}\p{N}_ -]*$/u.test(expression)) return true;
  return Object.hasOwn(inputs, expression) || (Object.hasOwn(nodes, expression) && !('step' in nodes[expression]!));
}

export function expressionsOf(workflow: Workflow, node: WorkflowNode): string[] {
  const all = textsIn(templatesOf(node)).flatMap((text) => [...text.matchAll(TEMPLATE)].map((match) => match[1]!));
  return [...new Set(all)].filter((expression) => !('step' in node) || isWorkflowsOwn(workflow, expression));
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function rewriteTemplates(text: string, rewrite: (expression: string) => string): string {
  return text.replace(TEMPLATE, (_whole, expression: string) => rewrite(expression));
}

export function fillText(text: string, values: Values): string {
  return rewriteTemplates(text, (expression) => asText(values.get(expression)!));
}

/** The expression of a text that is one template and nothing else. */
function soleExpression(text: string): string | undefined {
  const [match] = text.matchAll(TEMPLATE);
  return match?.[0] === text ? match[1] : undefined;
}

/** A whole address, such as a link to the next page, stays as it is. Any other value is a part of one. */
function fillAddress(text: string, values: Values): string {
  const spell = soleExpression(text) ? String : encodeURIComponent;
  return rewriteTemplates(text, (expression) => spell(asText(values.get(expression)!).toWellFormed()));
}

/** A value that stands alone keeps its type. */
function fillJson(value: Json, values: Values): Json {
  if (typeof value === 'string')
    return soleExpression(value) ? values.get(soleExpression(value)!)! : fillText(value, values);
  if (Array.isArray(value)) return value.map((part) => fillJson(part, values));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, fillJson(part, values)]));
}

export function methodOf({ http }: NodeOf<'http'>): (typeof METHODS)[number] {
  return METHODS.find((method) => http[method] !== undefined)!;
}

export function writes(method: string): boolean {
  return !/^(get|head)$/i.test(method);
}

export function requestOf(node: NodeOf<'http'>, values: Values): HttpRequest {
  const { headers, body } = node.http;
  const method = methodOf(node);
  return {
    method: method.toUpperCase(),
    url: fillAddress(node.http[method]!, values),
    ...(headers && {
      headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, fillText(text, values)])),
    }),
    ...(body !== undefined && { body: fillJson(body, values) }),
  };
}

export function requestLine({ method, url }: HttpRequest): string {
  return `${method} ${url}`;
}

export function isAccepted({ http }: NodeOf<'http'>, status: number): boolean {
  return (status >= 200 && status < 300) || (http.accept ?? []).includes(status);
}
