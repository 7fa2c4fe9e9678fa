import { z } from 'zod';
import { asObject, asString } from '#shared/json.ts';
import type { Snippet } from '#shared/model/field.ts';
import { LANGUAGES, type RunState } from './state.ts';

/** What the code that continues a run depends on. */
export const writerSchema = z.object({
  language: z.enum(LANGUAGES),
  /** The context was an object of the program's own, which Python would load as a plain dictionary. */
  hasOwnContext: z.boolean(),
  /** Its class, if the saved values are enough to build it again. */
  contextClass: z.string().nullable(),
});

export type Writer = z.output<typeof writerSchema>;

export function writerOf({ language, context }: RunState): Writer {
  const meta = asObject(context.context_meta);
  const isWhole = meta.serialized_via === 'asdict' || meta.serialized_via === 'model_dump';
  // It goes into code, so it may be nothing but a name.
  const name = /[:.]([A-Za-z_]\w*)$/.exec(asString(meta.class_path) ?? '')?.[1];
  return {
    language,
    hasOwnContext: meta.requires_deserializer === true,
    contextClass: isWhole && name ? name : null,
  };
}

function pythonCode(path: string, { hasOwnContext, contextClass }: Writer): string {
  const rebuilt = contextClass && `, context_deserializer=TypeAdapter(${contextClass}).validate_python`;
  const context = rebuilt ?? (hasOwnContext ? ', context_override=context' : '');
  return [
    'from pathlib import Path',
    'from agents import Runner, RunState',
    ...(rebuilt ? ['from pydantic import TypeAdapter'] : []),
    '',
    `path = Path(${JSON.stringify(path)})`,
    `state = await RunState.from_string(agent, path.read_text("utf-8")${context})`,
    'result = await Runner.run(agent, state)',
    'path.write_text(result.to_state().to_string(), "utf-8")',
  ].join('\n');
}

function javascriptCode(path: string): string {
  const file = JSON.stringify(path);
  return [
    `const result = await run(agent, await RunState.fromString(agent, readFileSync(${file}, 'utf8')));`,
    `writeFileSync(${file}, result.state.toString());`,
  ].join('\n');
}

/** It saves the state afterwards, or running it again would run each approved call again. */
export function resumeSnippet(path: string, writer: Writer): Snippet {
  const { language, hasOwnContext, contextClass } = writer;
  const needs = hasOwnContext && !contextClass ? 'the agent and the context' : 'the agent';
  return {
    label: `In your program, with ${needs} that started the run`,
    language,
    code: language === 'python' ? pythonCode(path, writer) : javascriptCode(path),
  };
}
