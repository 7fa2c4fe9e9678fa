// The SDKs for JavaScript and Python save the same things, in camel case and in snake case. This is one view of both.
import { z } from 'zod';
import { anyJson, anyNumber } from '#core/io/shape.ts';
import {
  asArray,
  asObject,
  asString,
  isJsonObject,
  parseJsonOrText,
  type Json,
  type JsonObject,
} from '#shared/json.ts';

export const LANGUAGES = ['javascript', 'python'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Each SDK counts its schema versions by itself. `newestMinor` is the last 1.x that Stepback knows. */
export const SDKS: Record<Language, { label: string; newestMinor: number }> = {
  javascript: { label: 'JavaScript', newestMinor: 22 },
  python: { label: 'Python', newestMinor: 29 },
};

export const WHAT = 'an OpenAI Agents run state';

function snakeCase(name: string): string {
  return name.replaceAll(/(?<=^[a-z]\w*)[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The key that this object has for a member, whichever SDK wrote it. `name` is in camel case. */
export function keyIn(holder: JsonObject, name: string): string {
  return name in holder ? name : snakeCase(name);
}

export function member(holder: Json | undefined, name: string): Json | undefined {
  return asObject(holder)[keyIn(asObject(holder), name)];
}

export function objectsIn(list: Json | undefined): JsonObject[] {
  return asArray(list).map(asObject);
}

// Objects pass through as they are, so that changing one changes the document it came from.
const object = z.custom<JsonObject>(isJsonObject, 'Invalid input: expected an object');

function inEitherCase<Schema extends z.ZodObject>(schema: Schema): z.ZodType<z.output<Schema>> {
  const respelled = (value: JsonObject): unknown =>
    Object.fromEntries(Object.keys(schema.shape).map((name) => [name, member(value, name)]));
  return z.preprocess((value) => (isJsonObject(value) ? respelled(value) : value), schema);
}

/** Loose enough to read a version that we don't know. */
const membersSchema = z.object({
  $schemaVersion: z.string(),
  currentTurn: anyNumber,
  currentAgent: z.object({ name: z.string() }),
  originalInput: z.union([z.string(), z.array(object)]),
  modelResponses: z.array(
    inEitherCase(z.object({ usage: object, output: z.array(object), responseId: z.string().nullish() })),
  ),
  context: object,
  generatedItems: z.array(object),
  maxTurns: anyNumber.nullish(),
  currentStep: object.nullish(),
  pendingAgentToolRuns: z.record(z.string(), z.string()).nullish(),
  conversationId: anyJson.optional(),
  previousResponseId: anyJson.optional(),
  trace: anyJson.optional(),
});
const viewSchema = inEitherCase(membersSchema);

export type RunState = z.output<typeof membersSchema> & { language: Language; document: JsonObject };
export type ModelResponse = RunState['modelResponses'][number];

function languageOf(document: JsonObject): Language {
  return 'generated_items' in document || 'model_responses' in document ? 'python' : 'javascript';
}

const eitherSpelling = Object.keys(membersSchema.shape).flatMap((name) => [name, snakeCase(name)]);

/** A file of either SDK. A fault is named in its writer's spelling. */
export const documentSchema = z
  .object(Object.fromEntries(eitherSpelling.map((name) => [name, anyJson.optional()])))
  .extend({ $schemaVersion: z.string(), context: object })
  .catchall(anyJson)
  .check(({ value, issues }) => {
    const inWritersCase = languageOf(asObject(value)) === 'python' ? snakeCase : String;
    const faults = viewSchema.safeParse(value, { reportInput: true }).error?.issues ?? [];
    for (const { path, message, input } of faults) {
      const spelled = path.map((key) => (typeof key === 'string' ? inWritersCase(key) : key));
      issues.push({ code: 'custom', path: spelled, message, input });
    }
  });

/** Throws unless the document fits `documentSchema`. */
export function stateOf(value: unknown): RunState {
  const document = asObject(value);
  return { ...viewSchema.parse(document), language: languageOf(document), document };
}

/** The number after "1.", or null for a version that we don't know. */
export function minorVersionOf({ $schemaVersion, language }: RunState): number | null {
  const minor = Number(/^1\.(0|[1-9]\d*)$/.exec($schemaVersion)?.[1]);
  return minor <= SDKS[language].newestMinor ? minor : null;
}

/** A version that we don't know is taken to be a later one. */
export function isSince(state: RunState, minor: number): boolean {
  return (minorVersionOf(state) ?? Infinity) >= minor;
}

export function unknownVersionText(version: string, language: Language): string {
  return `This file has schema version ${version}, and Stepback knows 1.0 to 1.${SDKS[language].newestMinor}, so it is read-only. Decide and continue it in your program.`;
}

export function keepsHistoryAtProvider({ conversationId, previousResponseId }: RunState): boolean {
  return Boolean(conversationId ?? previousResponseId);
}

export function rawItemOf(item: JsonObject): JsonObject {
  return asObject(member(item, 'rawItem'));
}

export function callIdOf(raw: JsonObject): string | undefined {
  // A tool search keeps its own id, since the ids of stored sessions were derived from that.
  const callId = raw.type === 'tool_search_call' ? raw.callId : member(raw, 'callId');
  return asString(callId ?? asObject(raw.providerData).id ?? raw.id);
}

export function agentNameOf(agent: Json | undefined): string | undefined {
  return asString(asObject(agent).name);
}

/** Tells apart agents that share a name. */
export function identityOf(agent: Json | undefined): string {
  return asString(asObject(agent).identity) ?? agentNameOf(agent) ?? '';
}

/** Python keeps a nested run beside the call that started it. */
function inlineRuns(document: JsonObject): [key: string, run: JsonObject][] {
  return objectsIn(asObject(document.last_processed_response).functions).flatMap(
    ({ tool_call: call, agent_run_state: run }): [string, JsonObject][] =>
      isJsonObject(run) ? [[`${asString(asObject(call).name)}:${callIdOf(asObject(call))}`, run]] : [],
  );
}

/** The paused runs of agents that are used as tools, by `<tool>:<call id>`. */
export function nestedStates({ pendingAgentToolRuns, document }: RunState): [key: string, state: RunState][] {
  const inText = Object.entries(pendingAgentToolRuns ?? {}).map(
    ([key, text]) => [key, parseJsonOrText(text)] as const,
  );
  return [...inText, ...inlineRuns(document)]
    .filter(([, run]) => viewSchema.safeParse(run).success)
    .map(([key, run]) => [key, stateOf(run)]);
}

/** Changes a document and each paused run inside it. JavaScript's are JSON in a string, so each is written back. */
export function changeWithNested(document: JsonObject, change: (document: JsonObject) => void): void {
  change(document);
  for (const [, run] of inlineRuns(document)) changeWithNested(run, change);
  const runs = asObject(document.pendingAgentToolRuns);
  for (const [key, text] of Object.entries(runs)) {
    const nested = parseJsonOrText(asString(text) ?? '');
    if (!isJsonObject(nested)) continue;
    const before = JSON.stringify(nested);
    changeWithNested(nested, change);
    if (JSON.stringify(nested) !== before) runs[key] = JSON.stringify(nested);
  }
}

/** The places in `originalInput` of the items that a handoff has moved there from the run's own. */
export function forwardedInputs({ document }: RunState): Set<Json | undefined> {
  return new Set(objectsIn(document.nested_history_owned_session_item_refs).map((ref) => ref.input_index));
}
