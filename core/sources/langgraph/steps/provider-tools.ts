// A tool that the provider ran itself is a pair of blocks within the response.
import { inWords } from '#shared/in-words.ts';
import { asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { EventItem } from '#shared/model/item.ts';

const CALL = /^(server_tool_use|mcp_tool_use|executable_code)$|_call$/;
const RESULT = /_(tool|execution)_result$/;
const LENGTH = 2000;

function describe(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(describe).filter(Boolean).join('\n');
  const { text, title, url, query, code, stdout, encrypted_content: sealed } = asObject(value);
  const plain = asString(value) ?? asString(text ?? query ?? code ?? stdout);
  if (plain !== undefined) return plain;
  if (asString(url)) return [asString(title), url].filter(Boolean).join(' – ');
  return value == null || sealed ? '' : inWords(JSON.stringify(value), LENGTH);
}

/** Null for any other block. */
export function providerToolEvent(block: JsonObject): EventItem | null {
  const type = asString(block.type) ?? '';
  if (!CALL.test(type) && !RESULT.test(type)) return null;
  const tool = asString(block.name) ?? type.replace(/_(tool_result|result|call)$/, '');
  const { input, args, arguments: argumentText, action, code, queries, content, output } = block;
  const given = RESULT.test(type)
    ? (content ?? output)
    : (input ?? args ?? argumentText ?? action ?? code ?? queries);
  return {
    kind: 'event',
    name: `${RESULT.test(type) ? 'Result of' : 'The provider ran'} ${tool}`,
    level: 'info',
    text: describe(given ?? block[type]) || undefined,
    data: block,
  };
}
