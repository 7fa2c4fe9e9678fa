import type { JsonLine } from '#core/io/json-lines.ts';
import type { KeptRecord } from '#core/library/contract/history.ts';
import type { CheckpointUpdate, Part, SessionUpdate, UsageUpdate } from '#core/library/contract/updates.ts';
import { asObject, asString, isJsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import type { ParserContext, TranscriptParser } from '../kit/transcript/format.ts';
import { standingParts } from './context.ts';
import { entryOf, type TranscriptEntry } from './entry.ts';
import { copiedFrom, noteBookkeeping, noteEntry } from './facts.ts';
import { itemsOf } from './items.ts';
import { compactionUsage, describe, transcriptOf, withState, type Store } from './joins.ts';
import { ownRecords } from './kept-files.ts';
import { roleOf, type Place } from './layout.ts';
import { canStart, emptyOutline, Outline, type Placement } from './outline.ts';
import { readOutput, savedOutputOf, type SavedOutput } from './outputs.ts';
import { chargeResponse } from './responses.ts';
import { refOf } from './ref.ts';
import { RECORD, type FileState, type Identity, type TranscriptState } from './state.ts';
import { advanceStep, noProgress } from './steps.ts';
import { noteSummary } from './titles.ts';
import { badCountIn } from './usage.ts';

const MAX_AWAITED_OUTPUTS = 8;

type StepUpdate = CheckpointUpdate & { parts: Part[] };
type PlacedLine = { entry: TranscriptEntry; part: Part };

/** What one batch brings. */
interface Gathered {
  parts: Part[];
  checkpoints: Map<string, StepUpdate>;
  usage: Map<string, UsageUpdate>;
  /** The lines before the first step, which comes in the same batch. */
  early: PlacedLine[];
}

function updateOf({ checkpoints }: Gathered, step: string): StepUpdate {
  const update = checkpoints.get(step) ?? { nativeId: step, parts: [] };
  checkpoints.set(step, update);
  return update;
}

function freshState(): Omit<TranscriptState, 'place'> {
  return {
    kind: 'transcript',
    identity: null,
    count: 0,
    outline: emptyOutline(false),
    progress: { own: noProgress(), inline: noProgress() },
    facts: { status: 'idle' },
    tasks: [],
    standing: { keys: [], unfinished: null },
    awaited: [],
  };
}

/** Reads the transcript of a session or of a subagent. */
export class ConversationParser implements TranscriptParser<FileState> {
  readonly state: TranscriptState;
  readonly #context: ParserContext<FileState>;
  readonly #store: Store;
  readonly #outline: Outline;
  #keptOutputs: KeptRecord[] | undefined;

  constructor(store: Store, context: ParserContext<FileState>, place: Place | null) {
    this.state = { ...(context.state?.kind === 'transcript' ? context.state : freshState()), place };
    this.#context = context;
    this.#store = withState(store, context.file.id, this.state);
    this.#outline = new Outline(this.state.outline);
  }

  async read(given: JsonLine[]): Promise<SessionUpdate[]> {
    const { state } = this;
    const isFirst = state.identity === null;
    const identity = (state.identity ??= this.#identityIn(given));
    if (identity === null) return [];
    if (identity.agent !== null) state.outline.inline = null;
    const lines = isFirst ? [...(await Array.fromAsync(this.#linesBefore(given[0]))), ...given] : given;

    const gathered: Gathered = { parts: [], checkpoints: new Map(), usage: new Map(), early: [] };
    const [agents, compactions] = [state.facts.started?.length ?? 0, state.facts.compactions?.length];
    for (const line of lines) {
      if (!isJsonObject(line.value)) {
        this.#context.skip(line, 'It is not a JSON object.');
        continue;
      }
      const entry = entryOf(line.value);
      const badCount = entry.kind === 'response' && badCountIn(entry);
      if (badCount) this.#context.warn(line, `"${badCount}" is not a count, so those tokens are left out.`);
      const isSummary = entry.kind === 'bookkeeping' && entry.value.type === 'summary';
      if (!this.#outline.index && (isSummary || this.#outline.looksBack(entry)))
        await this.#indexLinesBefore(line);
      if (isSummary) noteSummary(state.facts, entry, (uuid) => this.#outline.index?.has(uuid) ?? false);
      this.#take(line, entry, identity, gathered);
    }

    const usage = [...gathered.usage.values()];
    if (state.facts.compactions?.length !== compactions && identity.agent === null)
      usage.push(...compactionUsage(this.#store, identity.session));
    const started = (state.facts.started ?? [])
      .slice(agents)
      .flatMap(({ agent }) =>
        describe(this.#store, transcriptOf(this.#store, { ...identity, agent }, state.place?.slug)),
      );
    const [facts] = describe(this.#store, state);
    const checkpoints = [...gathered.checkpoints.values()];
    return [{ ...facts, ref: refOf(identity), parts: gathered.parts, checkpoints, usage }, ...started];
  }

  /** Claude Code takes the session's id from the file's name. If the file was renamed, its lines give the id. */
  #identityIn(lines: JsonLine[]): Identity | null {
    const first = lines.map(({ value }) => asObject(value)).find((value) => canStart(entryOf(value)));
    const role = roleOf(this.state.place?.name ?? this.#context.file.name);
    const session = role?.session ?? asString(first?.sessionId);
    if (!first || !session) return null;
    if (role) return { session, agent: 'agent' in role ? role.agent : null };
    return { session, agent: first.isSidechain === true ? (asString(first.agentId) ?? null) : null };
  }

  async *#linesBefore(end: JsonLine | undefined): AsyncGenerator<JsonLine> {
    if (!end || end.offset === 0) return;
    for await (const { lines } of this.#context.readAgain()) {
      for (const line of lines) {
        if (line.offset >= end.offset) return;
        yield line;
      }
    }
  }

  async #indexLinesBefore(end: JsonLine): Promise<void> {
    const replay = new Outline(emptyOutline(this.state.outline.inline === null));
    for await (const { value } of this.#linesBefore(end))
      if (isJsonObject(value)) replay.place(entryOf(value));
    this.#outline.index = replay.index;
  }

  #take({ bytes }: JsonLine, entry: TranscriptEntry, identity: Identity, gathered: Gathered): void {
    const { state } = this;
    const order = (state.count += 1);
    const part = { key: `line:${order}`, order, native: { type: RECORD.line, bytes }, unique: true };
    const placement = this.#outline.place(entry);
    if (!placement) {
      noteBookkeeping(state.facts, entry);
      gathered.parts.push(part);
    } else if (placement === 'early') {
      gathered.early.push({ entry, part });
    } else {
      const { step, opened, lane } = placement;
      const isInline = lane === state.outline.inline;
      const update = updateOf(gathered, step);
      if (opened)
        Object.assign(update, { parent: opened.parent, order }, isInline && { namespace: 'Subagent' });
      advanceStep(update, entry, placement, {
        progress: state.progress[isInline ? 'inline' : 'own'],
        standing: state.standing.keys,
        isSubagent: isInline || identity.agent !== null,
      });
      for (const line of [...gathered.early.splice(0), { entry, part }]) {
        noteEntry(state, identity, line.entry, { step, isInline });
        this.#addLine(line, placement, identity, gathered);
      }
    }
  }

  #addLine({ entry, part }: PlacedLine, placement: Placement, identity: Identity, gathered: Gathered): void {
    const { step, answered } = placement;
    const items = itemsOf(entry, { names: answered, tasks: this.state.tasks });
    updateOf(gathered, step).parts.push({
      ...part,
      key: entry.uuid ?? part.key,
      items: items.length > 0 ? items : undefined,
    });
    if (entry.kind === 'results')
      gathered.parts.push(...items.flatMap((item) => this.#withWholeOutput(item, entry, identity)));
    if (entry.kind === 'response') this.#countResponse(entry, placement, identity, gathered);
    if (entry.kind === 'attachment') this.#addStanding(standingParts(entry.value), step, gathered);
  }

  /** A snapshot without tools comes before a request. The one after its response adds the tools that it had. */
  #addStanding(parts: Part[], step: string, gathered: Gathered): void {
    if (parts.length === 0) return;
    const { standing } = this.state;
    const keys = parts.map(({ key }) => key);
    const hasTools = keys.includes('tool-definitions');
    const update = updateOf(gathered, (hasTools && standing.unfinished) || step);
    update.parts = [...update.parts.filter(({ key }) => !keys.includes(key)), ...parts];
    standing.keys = [...new Set([...standing.keys, ...keys])];
    standing.unfinished = hasTools ? null : step;
  }

  #countResponse(
    entry: TranscriptEntry,
    { lane, step }: Placement,
    identity: Identity,
    gathered: Gathered,
  ): void {
    const { facts } = this.state;
    const { response } = lane;
    if (!response) return;
    const wasUndercounted = response.undercounted;
    const charges = chargeResponse(response, entry);
    facts.undercounted = (facts.undercounted ?? 0) + Number(response.undercounted) - Number(wasUndercounted);
    const payer = identity.agent === null ? asString(entry.value.requestSessionId) : undefined;
    const origin = payer ?? copiedFrom(entry, identity);
    const place = {
      checkpoint: step,
      at: lane.step?.at ?? null,
      origin: origin ? { nativeId: origin } : undefined,
    };
    for (const charge of charges) gathered.usage.set(charge.key, { ...charge, ...place });
  }

  /** Claude Code clears these files away sooner than transcripts. */
  #keptOutput(identity: Identity, { path }: SavedOutput): Buffer | undefined {
    this.#keptOutputs ??= ownRecords(this.#context.kept(refOf(identity)), RECORD.output);
    const record = this.#keptOutputs.find(({ key }) => key === path);
    return record && Buffer.from(record.bytes);
  }

  /** Puts an oversized output in place of its preview, and gives the record that keeps its file. */
  #withWholeOutput(item: Item, { value }: TranscriptEntry, identity: Identity): Part[] {
    const { place, awaited } = this.state;
    const output = item.kind === 'tool-result' && place && savedOutputOf(item, value);
    if (!output) return [];
    const bytes = readOutput(this.#store.layout, place.slug, output) ?? this.#keptOutput(identity, output);
    if (!bytes) {
      if (awaited.push(output) > MAX_AWAITED_OUTPUTS) awaited.shift();
      return [];
    }
    item.data = { sentToModel: item.text };
    item.sentText = item.text;
    item.sentLength = item.text.length;
    item.text = bytes.toString();
    return [{ key: output.path, native: { type: RECORD.output, bytes } }];
  }
}
