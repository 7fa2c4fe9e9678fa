import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { createProgram } from './program.ts';

test.each(createProgram().commands.map((command) => command.name()))('%s has examples that parse', (name) => {
  let help = '';
  const command = createProgram().commands.find((each) => each.name() === name)!;
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const examples = help.split('\nExamples:\n')[1]!.match(/^ {2}stepback .*/gm)!;

  let parsed = 0;
  for (const example of examples) {
    const words = parse(example.replace(/ (&&|\||<) .*/, '')) as string[];
    const program = createProgram();
    program.commands.find((each) => each.name() === name)!.action(() => void parsed++);
    program.parse(words.slice(1), { from: 'user' });
  }
  expect(parsed).toBe(examples.length);
});

test('the help starts with the ten everyday commands, and has every other under a heading', () => {
  const program = createProgram().configureOutput({ getOutHelpWidth: () => 80 });
  const help = program.helpInformation();
  const groups = help.split('\n\n').slice(3);
  const names = groups.map((group) => group.match(/(?<=^ {2})[\w-]+/gm)!);

  expect(groups[0]).toMatch(/^Everyday commands:/);
  expect(names[0]!.join(' ')).toBe('open add sessions transcript search pending approve reject files fork');
  expect(names.flat().sort()).toEqual([...program.commands.map((command) => command.name()), 'help'].sort());
  expect(help).not.toMatch(/^Commands:|.{81}/m);
});

test('a command that decides refuses a second value for any of its options', () => {
  const deciding = createProgram().commands.filter((command) =>
    ['approve', 'reject', 'respond', 'answer', 'choose', 'hand-back', 'withdraw', 'retry'].includes(
      command.name(),
    ),
  );
  for (const command of deciding) {
    for (const { long } of command.options.filter(({ required }) => required)) {
      const program = createProgram();
      program.commands.find((each) => each.name() === command.name())!.action(() => {});
      const words = [command.name(), 'ID', long!, '1', long!, '2'];
      expect(() => program.parse(words, { from: 'user' }), words.join(' ')).toThrow('is given twice');
    }
  }
});
