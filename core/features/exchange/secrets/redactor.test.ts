import * as fc from 'fast-check';
import { pack, unpack } from 'msgpackr';
import { describe, expect, test } from 'vitest';
import { packArray, packExtension } from '#core/io/msgpack.ts';
import { EXPORT_FORMATS } from '#shared/model/export-formats.ts';
import { importText } from '#testing/bundles.ts';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allRows, exportBytes } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { Redactor } from './redactor.ts';

// Put together here, so that no scanner takes this file for a leak.
const random = (length: number) => 'q7Zk2Xv9Rb4Tm8Wc'.repeat(8).slice(0, length);
const KEY = `sk-ant-api03-${random(40)}`;
const PEM_LINES = [`MIIE${random(58)}/+`, random(64), 'Zq9w=='];
const pem = (lines: string[]) => [
  '-----BEGIN RSA PRIVATE ' + 'KEY-----',
  ...lines,
  '-----END RSA PRIVATE KEY-----',
];

const mask = (text: string, type = 'text') =>
  String(new Redactor(true).record({ type, bytes: Buffer.from(text) }));
const stars = (text: string) => '*'.repeat(Buffer.byteLength(text));

const SECRETS: [before: string, secret: string, after?: string][] = [
  ['', KEY],
  ['key ', `sk-proj-${random(48)}`, '.'],
  ['\u001b[32m', `sk-${random(48)}`, '\u001b[0m'],
  ['?a=b%3D', `ghp_${random(36)}`, '&c'],
  ['line\n', `github_pat_${random(22)}_${random(59)}`],
  ['\t', `AKIA${'Q7ZK'.repeat(4)}`],
  ['(', `AIza${random(35)}`, ')'],
  ['', `xoxb-1234-${random(24)}`],
  ['', `sk_live_${random(24)}`],
  ['', `hf_${random(34)}`],
  ['', `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`],
  ['A title with ', `ghp_${random(6)}`, '…'],
  ['postgres://admin:', 'hunter2', '@db.example.com:5432/app'],
  ['redis://:', 'pä@ss😀', '@localhost'],
  ['curl -H "Authorization: Bearer ', random(20), '"'],
  ['Authorization: Basic ', 'dXNlcjpwYXNz'],
  ['aws_secret_access_key = ', `${random(20)}/${random(19)}`],
  ['export DB_PASSWORD=', 'correcthorse', '\nls'],
  ['{"apiKey": "', random(12), '"}'],
  ["password='", 'tr0ub4dor&3', "'"],
  ['\u001b[01;31m\u001b[KAPI_KEY\u001b[m\u001b[K=', random(20), '\n'],
  ['{\u001b[34;1m"password"\u001b[0m: \u001b[0;32m"', random(12), '"\u001b[0m}'],
  ["{ password: \u001b[32m'", random(12), "'\u001b[39m }"],
  ['deploy --token ', random(12), ' now'],
];

describe.each(SECRETS)('%j then a secret', (before, secret, after = '') => {
  const [text, masked] = [before + secret + after, before + stars(secret) + after];

  test('is masked in text, in JSON inside JSON, and in MessagePack', () => {
    expect(mask(text)).toBe(masked);
    expect(mask(masked)).toBe(masked);
    const nest = (value: string) => JSON.stringify({ arguments: JSON.stringify([JSON.stringify(value)]) });
    expect(mask(nest(text), 'json')).toBe(nest(masked));
    // The numbers are the bytes of "A", which must not be taken for a part of the text.
    const packed = new Redactor(true).record({ type: 'msgpack', bytes: pack([65, text, 65]) });
    expect(unpack(packed)).toEqual([65, masked, 65]);
  });
});

test('a colour in the middle of a secret is masked with it', () => {
  const marked = `sk-ant\u001b[m-api03-${random(40)}`;
  expect(mask(`\u001b[31m${marked}\u001b[0m.`)).toBe(`\u001b[31m${stars(marked)}\u001b[0m.`);
});

test('escapes that other programs write do not hide a secret', () => {
  const text = String.raw`["https:\/\/me:a\u002Bb\u00e9@host\/", "\u0073k-${random(20)}"]`;
  expect(JSON.parse(mask(text))).toEqual([`https://me:${'*'.repeat(14)}@host/`, '*'.repeat(28)]);
});

test.each<[string, (lines: string[]) => string]>([
  ['as a file', (lines) => lines.join('\r\n')],
  ['in JSON', (lines) => JSON.stringify({ key: lines.join('\n'), after: true })],
  ['with line numbers', (lines) => lines.map((each, index) => `   ${index + 1}→${each}`).join('\n')],
  ['as a list of lines', (lines) => JSON.stringify(lines)],
])('a private key is masked %s', (_name, layOut) => {
  expect(mask(layOut(pem(PEM_LINES)))).toBe(layOut(pem(PEM_LINES.map(stars))));
  expect(mask(layOut(pem(PEM_LINES).slice(0, 3)))).toBe(layOut(pem(PEM_LINES.map(stars)).slice(0, 3)));
});

test('MessagePack is masked by key, inside extensions, and whatever its lengths spell', () => {
  const inner = { password: random(12), count: 3, text: `sk-${random(48)}` };
  const bytes = packArray([packExtension(5, Buffer.from(pack(inner)))]);
  const masked = Buffer.from(new Redactor(true).record({ type: 'msgpack', bytes }));
  const innerStart = bytes.length - pack(inner).length;
  expect(masked.subarray(0, innerStart)).toEqual(bytes.subarray(0, innerStart));
  expect(unpack(masked.subarray(innerStart))).toEqual({
    password: stars(inner.password),
    count: 3,
    text: stars(inner.text),
  });
});

test.each([
  'pip install scikit-learn; git checkout task-1234567890abcdefghij; cat sk-learn-pipeline-notes.md',
  '{"input_tokens": 123456789, "token": 123456789, "password": null, "secret": "string"}',
  'const token = lexer.nextToken(); password = os.environ["PASSWORD"]; API_KEY=$OPENAI_API_KEY',
  'https://example.com:8443/a@b git@github.com:me/repo.git postgres://user:${PASSWORD}@db',
  'Bearer authentication is described in 6750. -----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOC',
])('ordinary text stays: %s', (text) => {
  expect(mask(text)).toBe(text);
});

test('masking keeps any JSON well-formed, and of the same length and shape', () => {
  const fragments = [
    ...SECRETS.flat(),
    ...pem(PEM_LINES),
    'token',
    'TOKEN=',
    'password:',
    '://a:',
    '@h',
    ...'\\"\n,:',
  ];
  const text = fc.array(fc.constantFrom(...fragments), { maxLength: 5 }).map((pieces) => pieces.join(''));
  const scalar = fc.oneof(text, fc.constantFrom(12345678901234, 1.2345678e30, true, null));
  const rows = fc.array(
    fc.oneof(
      scalar,
      fc.dictionary(text, scalar, { maxKeys: 1 }),
      text.map((each) => JSON.stringify([each])),
    ),
  );
  const shape = (json: string) => JSON.stringify(JSON.parse(json)).replace(/"(?:[^"\\]|\\.)*"/g, 's');
  const property = fc.property(rows, fc.nat(1), (value, indent) => {
    const json = JSON.stringify(value, null, indent);
    const masked = mask(json, 'json');
    expect([Buffer.byteLength(masked), shape(masked)]).toEqual([Buffer.byteLength(json), shape(json)]);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test.each([
  '\\',
  'sk-',
  'sk-a ',
  'eyJ',
  '://a:',
  'token=',
  'TOKEN=*',
  'password: |\n ',
  '<password>',
  'curl -u ',
  '{"a":',
  'Bearer ',
  '\u001b[',
  '\u001b[mtoken=',
  'a',
  pem([])[0],
  `${KEY} `,
])('a megabyte of %j ends', (piece) => {
  const text = piece.repeat(2 ** 20 / piece.length);
  expect(mask(text).length).toBe(text.length);
});

describe('a secret that is known', () => {
  function after(text: string) {
    const redactor = new Redactor(true);
    redactor.value(text);
    return redactor;
  }

  test('is masked where nothing names it, in any spelling', () => {
    const secret = 'pä"ss wörd-9';
    const redactor = after(`DB_PASS='${secret}'`);
    expect(redactor.value(`try ${secret}!`)).toMatch(/^try \*+!$/);
    expect(redactor.value(JSON.stringify([secret]))).toMatch(/^\["\*+"\]$/);
    expect(unpack(redactor.record({ type: 'msgpack', bytes: pack([secret]) }))).toEqual([stars(secret)]);
    expect(redactor.found().count).toBe(1);
  });

  test('is masked where it is cut short, and beside others that begin alike', () => {
    const [first, second] = [`${random(40)}one`, `${random(40)}other`];
    const redactor = after(`A_TOKEN=${first}\nB_TOKEN=${second}`);
    expect(redactor.value([first, second, `${random(9)}…`])).toEqual([
      stars(first),
      stars(second),
      '*********…',
    ]);
  });

  test('stays as a key, an id or a part of a word, and so does a common word', () => {
    const value = { call_77: 'postgres', tool_use_id: 'call_77', text: 'recall_778' };
    expect(after('A_TOKEN=call_77\nDB_PASS=postgres').value(value)).toEqual(value);
  });
});

test('an excerpt shows no part of its secret, nor of one beside it', () => {
  const redactor = new Redactor(false);
  redactor.value('zebrazebrazebra DB_PASS="zebra (1) zebra" OTHER=zebra zebra9zebra');
  redactor.value(`zebra7${'zebra'.repeat(60)} --token zebra2 --api-key zebra3${'zebra'.repeat(60)}`);
  redactor.value(String.raw`curl -d "{\"password\":\"zebra zebra\",\"secret\":\"zebra\",\"pin\":\"zebra\"}"`);
  redactor.value('zebra\nAPP_SECRET=zebrazebrazebra\nzebra');
  const excerpts = redactor.found().examples.map(({ excerpt }) => excerpt);
  expect(excerpts).toHaveLength(6);
  expect(excerpts.join()).not.toMatch(/ze|bra/);
  expect(excerpts[0]).toContain('DB_PASS="********"');
  expect(excerpts[5]).toBe('APP_SECRET=********');
});

describe('an export', () => {
  test('masks a password before the place that names it, in every format', async () => {
    const [root, engine] = [scratchFolder(), scratchEngine()];
    const [file, password] = [transcriptIn(root), 'Zebra9?(a:"b\\'];
    file.user(`Log in with ${password} please`);
    file.call('r1', 'c1', 'set_variable', { value: 'zebra in "quotes"', name: 'SMTP_PASS' });
    file.result('c1', `     1→DB_PASS=${password}\n     2→max_tokens: 4096`);
    await engine.call('stores.add', { paths: [root] });
    const [{ id }] = await allRows(engine, 'sessions.list', {});
    for (const format of EXPORT_FORMATS) {
      const text = String(await exportBytes(engine, id, format, { redact: true }));
      const preview = await engine.call('exports.preview', { id, format });
      const plan = await engine.call('exports.plan', { id, format, redact: true });
      expect(JSON.stringify([text, preview, plan])).not.toMatch(/zebra|\(a:|quotes/i);
      expect(text).toContain('max_tokens: 4096');
      expect(preview.secrets.count).toBe(2);
      if (format === 'bundle') expect((await importText(scratchEngine(), text)).problems).toEqual([]);
      if (format !== 'native') continue;
      const lines = text
        .trim()
        .split('\n')
        .map((each) => JSON.parse(each));
      expect(lines).toHaveLength(3);
      expect(lines[1].message.content[0].input).toEqual({ value: '*'.repeat(19), name: 'SMTP_PASS' });
    }
  });

  const filler = Array.from({ length: 20_000 }, (_, index) => index).join(' ');
  // The two keys begin alike, so a patch of one on the other would hold only the end of the second.
  const keys = [`${KEY}firstEnding1`, `${KEY}secondEnding2`];

  async function leakyRun(nativeId = 'run') {
    const scripted = await scriptedEngine();
    const native = (key: string) => ({
      type: 'json',
      bytes: Buffer.from(JSON.stringify([filler, key, filler])),
    });
    const checkpoints = line(2, (index) => ({
      error: KEY,
      body: { state: { api_key: `plain${index}${random(8)}` } },
      parts: [
        {
          key: 'a',
          keepReplaced: true,
          native: native(keys[index]),
          items: [say(`${'x '.repeat(60)}${keys[index]}`)],
        },
      ],
    }));
    const calls = [{ name: 'shell', arguments: { command: `KEY=${KEY}` }, choices: [] }];
    const [ref, fields] = [
      { nativeId },
      [{ name: 'env', label: 'Env', group: 'Run', format: 'text', value: KEY }],
    ];
    await scripted.feed(
      {
        ref,
        checkpoints: [
          {
            ...checkpoints[0],
            parts: [{ key: 'a', native: { type: 'text', bytes: Buffer.from([0xff, ...Buffer.from(KEY)]) } }],
          },
        ],
      },
      {
        ref,
        title: KEY,
        cwd: `/${KEY}`,
        fields,
        checkpoints,
        requests: [{ key: 'k', checkpoint: 'c1', at: 1, calls, address: null }],
      },
    );
    return scripted;
  }

  test('with redaction holds no piece of a secret, even when it is decoded, and still imports', async () => {
    const { engine, source } = await leakyRun();
    const bundle = await exportBytes(engine, 'run', 'bundle', { redact: true });
    expect(String(bundle)).toContain('"patch"');
    const copy = scratchEngine({ sources: [source] });
    expect((await importText(copy, bundle)).problems).toEqual([]);
    const native = await exportBytes(engine, 'c1', 'native', { redact: true });
    expect(JSON.parse(native)[1]).toBe(stars(keys[1]));
    expect(native.equals(await exportBytes(copy, 'c1', 'native'))).toBe(true);

    const everything = [
      bundle,
      ...(await copy.call('checkpoints.raw', { id: 'c0' })).rows.map(({ text }) => text),
      await exportBytes(engine, 'run', 'markdown', { redact: true }),
      (await engine.call('exports.plan', { id: 'run' })).fileName,
      JSON.stringify(await engine.call('exports.preview', { id: 'run' })),
    ];
    expect(everything.join().match(/q7Zk|api03|Ending\d/gi)).toBeNull();
  });

  test('without it is unchanged, and says what it holds', async () => {
    const { engine } = await leakyRun();
    const bytes = await exportBytes(engine, 'c1', 'native');
    expect(JSON.parse(bytes)[1]).toBe(keys[1]);
    expect(await engine.call('exports.preview', { id: 'c1', format: 'native' })).toMatchObject({
      bytes: bytes.length,
      secrets: {
        count: 1,
        examples: [{ kind: 'Anthropic key', excerpt: expect.stringContaining('19999","********","0 1') }],
      },
    });
  });

  test('says when a secret stays in a native id', async () => {
    const { engine } = await leakyRun(`thread ${KEY}`);
    const { secrets } = await engine.call('exports.preview', { id: 'c0', redact: true });
    expect(secrets.examples[0]).toEqual({ kind: 'Anthropic key', excerpt: 'thread ********', inId: true });
  });
});

test.each(['markdown', 'html'])(
  '%s masks a changed value that only the state around it shows to be secret',
  async (format) => {
    const [inList, inPair] = [random(16), `Z${random(15)}`];
    const stateOf = (keys, value) => ({ api_keys: keys, env: [{ name: 'DB_PASSWORD', value }] });
    const { engine, feed } = await scriptedEngine();
    const checkpoints = line(2, (index) => ({
      body: { state: index ? stateOf([inList], inPair) : stateOf([], '') },
    }));
    await feed({ ref: { nativeId: 'run' }, checkpoints });
    const shown = async (redact) =>
      String(await exportBytes(engine, 'run', format, { redact })).match(/q7Zk2/g);
    expect([await shown(false), await shown(true)]).toEqual([['q7Zk2', 'q7Zk2'], null]);
  },
);
