import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { rewriteJson } from '#core/io/json-spans.ts';
import { decodeText } from '#core/io/text.ts';
import { writeNewFile } from '#core/io/whole-file.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Guidance } from '#shared/model/field.ts';
import { folderOf, keptBytes, keptDocument, ownFileOf } from '../kit/json-folder/source.ts';
import { rustString } from '../kit/rust.ts';
import type { ResumeTarget } from '../replying.ts';
import type { ForkRequest, PreparedFork } from '../source.ts';
import { checkpointSchema, LINEAGE_KEY, refOf } from './checkpoint.ts';
import { slotsOf } from './slots.ts';

const KSUID_EPOCH = 1_400_000_000;
const KSUID_LENGTH = 27;
const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** Four bytes of time and sixteen random ones, in base 62. */
function newKsuid(): string {
  const bytes = randomBytes(20);
  bytes.writeUInt32BE(Math.floor(Date.now() / 1000) - KSUID_EPOCH);
  let text = '';
  for (let rest = BigInt(`0x${bytes.toString('hex')}`); text.length < KSUID_LENGTH; rest /= 62n) {
    text = BASE_62.charAt(Number(rest % 62n)) + text;
  }
  return text;
}

function resumeGuidance(path: string): Guidance {
  const code = `let checkpoint: Checkpoint = serde_json::from_slice(&std::fs::read(${rustString(path)})?)?;`;
  return {
    text: 'enact has no resume command. Have your host program load this file, and continue from its state and node.',
    snippets: [{ label: 'In the host program', language: 'rust', code }],
  };
}

export function prepareFork(request: ForkRequest): PreparedFork {
  const original = keptDocument(request.history, request.checkpoint);
  const parent = checkpointSchema.parse(original);
  const runId = request.nativeId ?? `exec_${newKsuid()}`;
  if (!/^\w[\w.-]{0,119}$/.test(runId)) {
    throw new StepbackError(
      'invalid',
      `"${runId}" cannot be the fork's run id: use at most 120 letters, digits, dots, dashes and underscores.`,
    );
  }
  if (runId === parent.run_id || request.history.other({ nativeId: runId })) {
    throw new StepbackError('conflict', `A run with the id "${runId}" exists.`);
  }
  const path = request.path ?? join(folderOf(request), `${runId}.json`);
  const resume = resumeGuidance(path);

  return {
    plan: {
      nativeId: runId,
      path,
      pathIsChoosable: true,
      writes: `A copy of this checkpoint with a new id, run id and time. Its metadata names the original under "${LINEAGE_KEY}".`,
      toolsThatRunAgain: [],
      warnings: [],
      resume,
    },
    slots: () => slotsOf(original),
    async write(claim) {
      const fork = {
        ...original,
        id: `ckpt_${newKsuid()}`,
        run_id: runId,
        created_at: new Date().toISOString(),
        metadata: { ...parent.metadata, [LINEAGE_KEY]: { run_id: parent.run_id, checkpoint_id: parent.id } },
      };
      const ref = refOf(checkpointSchema.parse(fork));
      claim(ref);
      await writeNewFile(path, rewriteJson(decodeText(keptBytes(request.history, request.checkpoint)), fork));
      return { ref, path, resume };
    },
  };
}

export function guidanceFor(target: ResumeTarget): Guidance | null {
  const path = ownFileOf(target);
  return path === null ? null : resumeGuidance(path);
}
