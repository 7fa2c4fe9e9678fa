// A conversation as marks: all that sums, sorts and pages need of each item. The items are read only when shown.
import { estimateTokens } from '#shared/item-text.ts';
import type { ContextItem, ContextKind } from '#shared/model/context.ts';
import type { InjectedKind } from '#shared/model/item.ts';
import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { assemble, groupMessages, seenByModel, type Contribution } from './conversation.ts';
import { findParent } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

export const CONTEXT_BLOCK_STEPS = 250;

export interface ItemMark {
  key: string | null;
  /** Of its step. */
  position: number;
  /** Among those of the step's items that the model sees. */
  index: number;
  kind: ContextKind;
  estimatedTokens: number;
  attachments: number;
  carried: boolean;
  injectedKind: InjectedKind | undefined;
}

/** As `context_blocks` keeps a mark. A change to it, or to how one is worked out, takes a migration that empties them. */
export type StoredMark = [
  key: string | null,
  position: number,
  index: number,
  kind: ContextKind,
  estimatedTokens: number,
  attachments: number,
  carried: number,
  injectedKind?: InjectedKind,
];

interface ReadStep {
  checkpoint: CheckpointRow;
  items: ContextItem[];
}

function kindOf(item: ContextItem): ContextKind {
  if (item.kind === 'message') return item.injected ? 'system' : item.role;
  return item.kind === 'tool-result' ? 'results' : 'assistant';
}

/** Those of one message stand together. */
export function marksOf(position: number, items: ContextItem[]): StoredMark[] {
  const numbered = items.map((item, index) => ({ key: item.key ?? null, item, index }));
  return groupMessages(numbered)
    .flat()
    .map(({ key, item, index }) => {
      const attachments = ('attachments' in item && item.attachments?.length) || 0;
      const mark: StoredMark = [
        key,
        position,
        index,
        kindOf(item),
        estimateTokens(item),
        attachments,
        item.carried ? 1 : 0,
      ];
      if (item.kind === 'message' && item.injectedKind) mark.push(item.injectedKind);
      return mark;
    });
}

function messagesOf(stored: StoredMark[]): ItemMark[][] {
  const messages: ItemMark[][] = [];
  let last: ItemMark | undefined;
  // By index, which is quicker than through each array's iterator.
  for (const {
    0: key,
    1: position,
    2: index,
    3: kind,
    4: estimatedTokens,
    5: attachments,
    6: carried,
    7: injectedKind,
  } of stored) {
    const continues = key !== null && last?.position === position && last.key === key;
    last = { key, position, index, kind, estimatedTokens, attachments, carried: carried === 1, injectedKind };
    if (continues) messages.at(-1)?.push(last);
    else messages.push([last]);
  }
  return messages;
}

/** Keeps what it has read, so it is good only until the library changes. */
export class MarkedSession {
  readonly #library: Library;
  readonly #session: SessionRow;
  readonly #steps = new Map<number, ReadStep>();
  /** By the position of their last step, each with the step before its first. */
  readonly #contributions = new Map<number, [Contribution<ItemMark>, CheckpointRow | undefined]>();

  constructor(library: Library, session: SessionRow) {
    this.#library = library;
    this.#session = session;
  }

  /** The conversation after a step. Two of them share the very marks of most items that they have in common. */
  marksAfter(checkpoint: CheckpointRow): ItemMark[] {
    return assemble(this.#contributionsFrom(checkpoint));
  }

  itemOf({ position, index }: ItemMark): ContextItem {
    const item = this.#stepAt(position).items[index];
    if (!item) throw new Error('An item is missing from the library.');
    return item;
  }

  checkpointOf({ position }: ItemMark): CheckpointRow {
    return this.#stepAt(position).checkpoint;
  }

  *#contributionsFrom(last: CheckpointRow): Generator<Contribution<ItemMark>> {
    for (let checkpoint: CheckpointRow | undefined = last; checkpoint;) {
      const read: [Contribution<ItemMark>, CheckpointRow | undefined] =
        this.#contributions.get(checkpoint.position) ?? this.#contributionEndingAt(checkpoint);
      this.#contributions.set(checkpoint.position, read);
      yield read[0];
      checkpoint = read[1];
    }
  }

  #contributionEndingAt(checkpoint: CheckpointRow): [Contribution<ItemMark>, CheckpointRow | undefined] {
    const [library, session] = [this.#library, this.#session];
    const { position } = checkpoint;
    const first = position + 1 - CONTEXT_BLOCK_STEPS;
    const [block] =
      first % CONTEXT_BLOCK_STEPS === 0
        ? library.history.column<string | null>(
            'SELECT marks FROM context_blocks WHERE session = ? AND first = ?',
            session.key,
            first,
          )
        : [];
    const contribution = block
      ? { messages: messagesOf(JSON.parse(block) as StoredMark[]), listed: () => undefined }
      : {
          messages: messagesOf(marksOf(position, this.#stepAt(position, checkpoint).items)),
          listed: () => readBody(library, checkpoint).context,
        };
    return [
      contribution,
      findParent(library, { session, checkpoint: block ? this.#rowAt(first) : checkpoint }),
    ];
  }

  #stepAt(position: number, row?: CheckpointRow): ReadStep {
    const known = this.#steps.get(position);
    if (known) return known;
    const checkpoint = row ?? this.#rowAt(position);
    const step = { checkpoint, items: seenByModel(readItems(this.#library, checkpoint)) };
    this.#steps.set(position, step);
    return step;
  }

  #rowAt(position: number): CheckpointRow {
    const row = this.#library.history.get<CheckpointRow>(
      'SELECT * FROM checkpoints WHERE session = ? AND position = ?',
      this.#session.key,
      position,
    );
    if (!row) throw new Error('A step is missing from the library.');
    return row;
  }
}
