import { z } from 'zod';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { membersOf, spanAt } from '#core/io/json-spans.ts';
import { anyJson, anyNumber, fitShape, NEAR, type Fit } from '#core/io/shape.ts';
import { decodeText } from '#core/io/text.ts';
import { asObject, type Json } from '#shared/json.ts';

/** codetether's own rule, which also makes an id safe as a file name. */
export const SESSION_ID = /^[\p{Alphabetic}\p{N}_-]{1,128}$/u;

const sessionId = z.string().regex(SESSION_ID, 'expected up to 128 letters, digits, "-" or "_"');
const count = anyNumber.pipe(z.number().nonnegative());
/** RFC 3339, which allows a space for the `T`. */
export const time = z
  .string()
  .transform((text) => text.replace(' ', 'T'))
  .pipe(z.iso.datetime({ offset: true }))
  .transform((text) => Date.parse(text));

const runCheckpointSchema = z.object({
  reason: z.string(),
  original_objective: z.string(),
  max_step_budget: count,
  session_id: sessionId,
  workspace: z.string().nullish(),
  message_count: count,
  current_browser_url: z.string().nullish(),
  completed_actions: z.array(z.string()),
  blockers: z.array(z.string()),
  next_intended_action: z.string(),
  created_at: time,
});

const sessionSchema = z.object({
  id: sessionId,
  title: z.string().nullish(),
  created_at: time,
  updated_at: time,
  metadata: z
    .object({
      directory: z.string().nullish(),
      model: z.string().nullish(),
      run_checkpoint: runCheckpointSchema.nullish(),
    })
    .catchall(anyJson),
  agent: z.string(),
  messages: z.array(z.object({ role: z.string(), content: z.array(anyJson) })),
  tool_uses: z.array(anyJson),
  usage: z.object({
    prompt_tokens: count,
    completion_tokens: count,
    total_tokens: count,
    cache_read_tokens: count.nullish(),
    cache_write_tokens: count.nullish(),
  }),
});

const locatorSchema = z.object({ codetether_store: z.literal(1), id: sessionId });

export type RunCheckpoint = z.output<typeof runCheckpointSchema>;
export type SessionValue = z.output<typeof sessionSchema>;
export type Message = SessionValue['messages'][number];

/** The three things that a `.json` file among codetether's sessions can be. */
export type Document =
  | { kind: 'session'; value: SessionValue }
  | { kind: 'run-checkpoint'; value: RunCheckpoint }
  | { kind: 'locator'; value: z.output<typeof locatorSchema> };

export function fitDocument(value: Json | undefined): Fit<Document> {
  if ('codetether_store' in asObject(value)) {
    const locator = fitShape(locatorSchema, value, 'a codetether session locator');
    return locator.fits
      ? { fits: true, value: { kind: 'locator', value: locator.value } }
      : { ...locator, closeness: 1 };
  }
  const session = fitShape(sessionSchema, value, 'a codetether session');
  if (session.fits) return { fits: true, value: { kind: 'session', value: session.value } };
  const checkpoint = fitShape(runCheckpointSchema, value, 'a codetether RunCheckpoint');
  if (checkpoint.fits) return { fits: true, value: { kind: 'run-checkpoint', value: checkpoint.value } };
  return checkpoint.closeness > session.closeness ? checkpoint : session;
}

export type DocumentFile = Document & { bytes: Uint8Array };
export type SessionFile = Extract<DocumentFile, { kind: 'session' }>;

/** Null for JSON of some other kind. Throws for a file that is broken or nearly fits. */
export function parseDocument(bytes: Uint8Array): DocumentFile | null {
  const fit = fitDocument(parseJsonBytes(bytes));
  if (fit.fits) return { ...fit.value, bytes };
  if (fit.closeness > NEAR) throw new Error(fit.nearMiss);
  return null;
}

/** A session's messages and RunCheckpoint, exactly as its file spells them. */
export function exactPieces({ bytes, value }: SessionFile): { messages: string[]; runCheckpoint?: string } {
  const text = decodeText(bytes);
  const checkpoint = value.metadata.run_checkpoint && spanAt(text, ['metadata', 'run_checkpoint']);
  return {
    messages: membersOf(text, spanAt(text, ['messages'])?.start).map(({ start, end }) =>
      text.slice(start, end),
    ),
    runCheckpoint: checkpoint ? text.slice(checkpoint.start, checkpoint.end) : undefined,
  };
}

/** A session's text with these messages in place of its own. */
export function withMessages(sessionText: string, messages: string[]): string {
  const span = spanAt(sessionText, ['messages']);
  if (!span) return sessionText;
  return `${sessionText.slice(0, span.start)}[${messages.join(',')}]${sessionText.slice(span.end)}`;
}
