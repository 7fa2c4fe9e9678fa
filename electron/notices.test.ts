import { expect, test } from 'vitest';
import { NoticePicker } from './notices.ts';

const request = (id, requestedAt, command = 'make') => ({
  id,
  requestedAt,
  state: 'pending',
  project: '/home/dev/shop',
  calls: [{ name: 'Bash', arguments: {}, action: { type: 'shell', command } }],
});

test('a request is news once, and a backlog never', () => {
  const picker = new NoticePicker(100);
  const waiting = [request('old', 99), request('new', 100), { ...request('failed', 101), state: 'failed' }];
  expect(picker.pick(waiting)).toEqual([{ approvalId: 'new', title: 'Bash · shop', body: 'make' }]);
  picker.pick([]);
  expect(picker.pick(waiting)).toEqual([]);
});

test('a flood gets one notice, which opens the oldest', () => {
  const flood = [4, 3, 2, 1].map((at) => request(`r${at}`, at));
  expect(new NoticePicker(0).pick(flood)).toMatchObject([{ approvalId: 'r1' }]);
});

test("the agent's text is never markup, and hides nothing", () => {
  const body = (platform) =>
    new NoticePicker(0, platform).pick([request('r', 1, '<b>a</b> &\n\u202eb')])[0].body;
  expect(body('linux')).toBe('＜b＞a＜/b＞ ＆ ⟨U+202E⟩b');
  expect(body('darwin')).toBe('<b>a</b> & ⟨U+202E⟩b');
});
