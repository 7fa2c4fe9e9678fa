import { expect, test } from 'vitest';
import { NoticePicker, withoutMarkup } from './notices.ts';

const request = (id, requestedAt, command = 'make'): any => ({
  id,
  requestedAt,
  state: 'pending',
  project: '/home/dev/shop',
  calls: [{ name: 'Bash', arguments: {}, action: { type: 'shell', command } }],
});
const turn = (id, lastActivityAt, reason = 'finished', steps = 2): any => ({
  session: { id, title: 'Cents', lastActivityAt },
  reason,
  mark: `${reason} ${steps}`,
  lastWords: 'Shall I\ngo on?',
});

test('a request is news once, and a backlog never', () => {
  const picker = new NoticePicker(100);
  const waiting = [request('old', 99), request('new', 100), { ...request('failed', 101), state: 'failed' }];
  expect(picker.pickRequests(waiting)).toEqual([
    { key: 'new', title: 'Bash · shop', body: 'make', opens: { type: 'show-approval', id: 'new' } },
  ]);
  picker.pickRequests([]);
  expect(picker.pickRequests(waiting)).toEqual([]);
});

test('each finished or failed turn is news once, and opens its session', () => {
  const picker = new NoticePicker(100);
  const turns = [turn('old', 99), turn('a', 100), turn('b', 101, 'failed'), turn('c', 101, 'waiting')];
  expect(picker.pickTurns(turns)).toMatchObject([
    { title: 'Finished · Cents', body: 'Shall I go on?', opens: { type: 'show-session', id: 'a' } },
    { title: 'Failed · Cents' },
  ]);
  expect(picker.pickTurns([...turns, turn('old', 102, 'finished', 4)])).toMatchObject([{ key: 'old' }]);
});

test('a flood gets one notice, which opens the oldest request or the inbox', () => {
  const [picker, times] = [new NoticePicker(0), [4, 3, 2, 1]];
  expect(picker.pickRequests(times.map((at) => request(`r${at}`, at)))).toMatchObject([
    { opens: { id: 'r1' } },
  ]);
  expect(picker.pickTurns(times.map((at) => turn(`s${at}`, at)))).toMatchObject([
    { opens: { command: 'show-inbox' } },
  ]);
});

test("the agent's text hides nothing, and can be kept from being markup", () => {
  const [{ body }] = new NoticePicker(0).pickRequests([request('r', 1, '<b>a</b> &\n\u202eb')]);
  expect([body, withoutMarkup(body)]).toEqual(['<b>a</b> & ⏎ ⟨U+202E⟩b', '＜b＞a＜/b＞ ＆ ⏎ ⟨U+202E⟩b']);
});
