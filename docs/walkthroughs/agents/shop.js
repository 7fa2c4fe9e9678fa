// An agent on Stepback's client. Its prompts and replies are scripted, but its tools really run.
//
//   node shop.js create FOLDER       writes the project into a new folder
//   node shop.js run FOLDER [RUN]    works there, or continues the run or fork with that id
//   node shop.js run FOLDER --ask    asks in the inbox before each shell command
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openRun } from 'stepback/agent';
import { SHOP_FILES } from './shop-files.js';
import { SCRIPT } from './shop-script.js';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { ask: { type: 'boolean' } } });
const [action, given = '', id = basename(resolve(given))] = positionals;
const folder = resolve(given);
const read = (path) => readFileSync(join(folder, path), 'utf8');

const TOOLS = {
  read_file: ({ path }) => read(path),
  list_imports: () =>
    readdirSync(join(folder, 'src'))
      .map((name) => `src/${name} imports ${read(`src/${name}`).match(/(?<=from )'.*'/g)}`)
      .join('\n'),
  edit_file({ path, find, replace }) {
    if (!read(path).includes(find)) throw new Error(`${path} does not contain that text.`);
    writeFileSync(join(folder, path), read(path).replace(find, replace));
    return `Changed ${path}.`;
  },
  shell({ command }) {
    const { status, stdout, stderr } = spawnSync(command, { cwd: folder, shell: true, encoding: 'utf8' });
    if (status !== 0) throw new Error((stdout + stderr).trim());
    return stdout.trim();
  },
};

function fail(message) {
  console.error(message);
  process.exit(1);
}

function createShop() {
  if (existsSync(folder)) fail(`${folder} already exists. Choose a new folder.`);
  for (const [path, text] of Object.entries(SHOP_FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

async function callTool(run, call) {
  const result = { role: 'tool', toolCallId: call.id };
  const answer = values.ask && call.name === 'shell' ? await run.ask(call) : { ...call, decision: 'approve' };
  if (answer.decision !== 'approve') return { ...result, outcome: 'denied', content: answer.reason ?? '' };
  try {
    return { ...result, outcome: 'ok', content: TOOLS[call.name](answer.arguments) };
  } catch (error) {
    return { ...result, outcome: 'error', content: error.message };
  }
}

/** The script's next message as a step, or null at its end. Tokens are counted as four characters each. */
function nextStep(messages) {
  const position = messages.filter(({ role }) => role !== 'tool').length;
  const entry = SCRIPT[position];
  if (!entry) return null;
  const message = typeof entry === 'function' ? entry(messages) : entry;
  if (message.role === 'user') return { messages: [message] };
  const tokens = (value) => Math.ceil(JSON.stringify(value).length / 4);
  return {
    messages: [
      { ...message, toolCalls: message.toolCalls?.map((call) => ({ id: `call-${position}`, ...call })) },
    ],
    model: 'scripted',
    usage: { input: tokens(messages), output: tokens(message) },
  };
}

async function runAgent() {
  // It deletes files, so it must never start in a real project.
  if (!existsSync(join(folder, 'package.json')) || read('package.json') !== SHOP_FILES['package.json'])
    fail(`${folder} is not the example shop. Make one with "create".`);
  const run = openRun({ id, title: 'Discount codes and shipping', cwd: folder });
  const messages = run.load()?.messages ?? [];
  for (;;) {
    const [call] = messages.at(-1)?.toolCalls ?? [];
    const step = call ? { messages: [await callTool(run, call)] } : nextStep(messages);
    if (!step) return run.finish();
    run.checkpoint(step);
    const [{ role, content }] = step.messages;
    if (role !== 'tool' && content) console.log(`${role}: ${content}`);
    messages.push(...step.messages);
  }
}

if (action === 'create') createShop();
else if (action === 'run') await runAgent();
else fail('Usage: shop.js create FOLDER, or shop.js run FOLDER [RUN] [--ask]');
