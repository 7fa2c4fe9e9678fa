// What Claude Code gives the model beside the conversation, as its `attachment` lines record it.
import type { Part } from '#core/library/contract/updates.ts';
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { InjectedKind, MessageItem } from '#shared/model/item.ts';
import { blocksOf, textOf } from './entry.ts';
import { withoutTags } from './tags.ts';

/** A request has one of each, whatever the conversation holds, so these are their item keys too. */
export const STANDING_KEYS = ['system-prompt', 'tool-definitions'] as const;

interface AttachmentType {
  kind?: InjectedKind;
  /** It tells of this step, and is not the same in every session. */
  isNews?: true;
  /** What it says, for releases that do not record how they worded it. */
  says(attachment: JsonObject): (Json | undefined)[];
}

const memoryFiles = (files: Json | undefined): (Json | undefined)[] =>
  asArray(files).flatMap((file) => [asObject(file).path, asObject(file).content]);

const ATTACHMENT_TYPES = new Map<string, AttachmentType>(
  Object.entries({
    instructions: { kind: 'memory', says: ({ files }) => memoryFiles(files) },
    nested_memory: { kind: 'memory', says: ({ content = null }) => memoryFiles([content]) },
    relevant_memories: { kind: 'memory', says: ({ memories }) => memoryFiles(memories) },
    skill_listing: { kind: 'skills', says: ({ content }) => [content] },
    invoked_skills: { kind: 'skills', says: ({ skills }) => memoryFiles(skills) },
    deferred_tools_delta: { kind: 'tool-definitions', says: ({ addedLines }) => asArray(addedLines) },
    agent_listing_delta: { kind: 'tool-definitions', says: ({ addedLines }) => asArray(addedLines) },
    mcp_instructions_delta: { kind: 'tool-definitions', says: ({ addedBlocks }) => asArray(addedBlocks) },
    plan_file_reference: { says: ({ planFilePath, planContent }) => [planFilePath, planContent] },
    opened_file_in_ide: { kind: 'editor', isNews: true, says: ({ filename }) => [filename] },
    selected_lines_in_ide: {
      kind: 'editor',
      isNews: true,
      says: ({ filename, content }) => [filename, content],
    },
    diagnostics: { kind: 'editor', isNews: true, says: () => [] },
    file: {
      isNews: true,
      says: ({ filename, content }) => [filename, asObject(asObject(content).file).content],
    },
    edited_text_file: { isNews: true, says: ({ filename, snippet }) => [filename, snippet] },
    hook_additional_context: { isNews: true, says: ({ content }) => asArray(content) },
    hook_blocking_error: {
      isNews: true,
      says: ({ blockingError }) => [asObject(blockingError).blockingError],
    },
    hook_success: {
      isNews: true,
      says: ({ hookEvent, content }) =>
        hookEvent === 'SessionStart' || hookEvent === 'UserPromptSubmit' ? [content] : [],
    },
  } satisfies Record<string, AttachmentType>),
);

/** Each stays in the conversation where it was put, until a compaction drops it. */
export function contextItems({ attachment, rendered, renderedRole }: JsonObject): MessageItem[] {
  const fields = asObject(attachment);
  const known = ATTACHMENT_TYPES.get(asString(fields.type) ?? '');
  const text = Array.isArray(rendered)
    ? withoutTags(textOf(rendered.flatMap((message) => blocksOf(asObject(message).content))))
    : known?.says(fields).filter(asString).join('\n');
  if (!text) return [];
  return [
    {
      kind: 'message',
      role: renderedRole === 'system' ? 'system' : 'user',
      text,
      injected: true,
      injectedKind: known?.kind ?? 'reminder',
      carried: known?.isNews ? undefined : true,
    },
  ];
}

function toolText({ name, description, schema }: JsonObject): { author?: string; text: string } {
  const { input_schema } = asObject(schema);
  const input = input_schema && `Input: ${JSON.stringify(input_schema)}`;
  return { author: asString(name), text: [name, description, input].filter(asString).join('\n\n') };
}

/**
 * The system prompt and the tools of a `prompt_snapshot`. They are parts of their own, without a time, so that
 * the library keeps equal ones once, and a second snapshot in one step takes the place of the first.
 */
export function standingParts({ attachment }: JsonObject): Part[] {
  const { type, cliPrefix, systemPrompt, tools } = asObject(attachment);
  if (type !== 'prompt_snapshot') return [];
  const prompt = [cliPrefix, ...asArray(systemPrompt)].filter(asString).join('\n\n');
  const texts = {
    'system-prompt': prompt ? [{ text: prompt }] : [],
    'tool-definitions': asArray(tools).map(asObject).map(toolText),
  };
  return STANDING_KEYS.flatMap((key) => {
    const items = texts[key].map((each): MessageItem => {
      return { kind: 'message', role: 'system', ...each, injectedKind: key, key, carried: true };
    });
    return items.length > 0 ? { key, order: 0, items } : [];
  });
}
