// A message's content is text, or a list of blocks of which some are text. An edit leaves the others alone.
import { asArray, asObject, asString, isJsonObject, type Json } from '#shared/json.ts';

type IsText = (block: Json) => boolean;

function textIn(block: Json): string | undefined {
  return asString(block) ?? asString(asObject(block).text);
}

export const hasText: IsText = (block) => textIn(block) !== undefined;

function blocksOf(content: Json | undefined): Json[] {
  return isJsonObject(content) || typeof content === 'string' ? [content] : asArray(content);
}

export function blockText(content: Json | undefined, isText = hasText): string {
  return blocksOf(content).filter(isText).map(textIn).join('\n\n');
}

/** The first text block takes all the text. Where there is none, one of this `type` is added. */
export function withBlockText(content: Json | undefined, text: string, type: string, isText = hasText): Json {
  if (text === blockText(content, isText)) return content ?? text;
  if (isJsonObject(content) && isText(content)) return { ...content, text };
  if (!Array.isArray(content) && !isJsonObject(content)) return text;
  const blocks = blocksOf(content);
  const first = blocks.findIndex(isText);
  if (first < 0) return [{ type, text }, ...blocks];
  return blocks.flatMap((block, index) => {
    if (index !== first) return isText(block) ? [] : [block];
    return [typeof block === 'string' ? text : { ...asObject(block), text }];
  });
}
