// Follows a walkthrough as its reader does. Commands, their output, labels and pictures all come from the page.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { ROOT } from '../../bin/newer-node.js';
import type { App } from '../support/app.ts';
import { test as base, expect } from '../support/fixtures.ts';
import { requireScratch } from '../support/scratch.ts';
import { button } from '../support/screens.ts';

const WALKTHROUGHS = join(ROOT, 'docs', 'walkthroughs');

/** Takes the picture that belongs at this path. */
export type Camera = (path: string, subject: Page | Locator) => Promise<void>;

export interface Reader {
  window: Page;
  /** Runs the page's next block of commands, and checks the output that the page shows after it. */
  runNext(): Promise<void>;
  /** Gives back the name of a control, which the page must have in bold. */
  named(label: string): string;
  click(label: string, within?: Locator): Promise<void>;
  /** Gives back what the reader types, which the page must have as code. */
  typed(text: string): string;
  /** The page's next picture shows this moment. */
  picture(subject?: Page | Locator): Promise<void>;
}

export interface Walkthrough {
  /** The name of its page. */
  name: string;
  /** What is in the reader's home folder beforehand. */
  prepare?(home: string): void;
  /** All between the set-up and the clean-up, which every page has. */
  follow(reader: Reader): Promise<void>;
}

function blocksOf(page: string) {
  const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({
    language,
    text,
  }));
  return blocks.flatMap(({ language, text }, index) => {
    const next = blocks[index + 1];
    return language === 'sh' ? { commands: text, output: next?.language === 'text' ? next.text : '' } : [];
  });
}

/** `…` stands for what differs between runs. Columns may be wider or narrower. */
function patternOf(shown: string): RegExp {
  const parts = shown.split('…').map((part) => part.trim().split(/\s+/).map(RegExp.escape).join('\\s+'));
  return new RegExp(parts.join('.*'), 's');
}

export const test = base.extend<{ walk: (walkthrough: Walkthrough, camera?: Camera) => Promise<void> }>({
  walk: async ({ scratch, run, launch }, provide) => {
    requireScratch(scratch.env);
    await provide(async ({ name, prepare, follow }, camera) => {
      const page = readFileSync(join(WALKTHROUGHS, `${name}.md`), 'utf8');
      const blocks = blocksOf(page);
      const pictures = [...page.matchAll(/^!\[.+\]\((.+)\)$/gm)].map(([, path]) => join(WALKTHROUGHS, path));
      const exported: string[] = [];
      const shell = (lines: string[]) =>
        run('sh', ['-ec', lines.join('\n')], { cwd: ROOT, env: { STEPBACK_LIBRARY: undefined } });

      async function runNext(): Promise<void> {
        const { commands, output } = blocks.shift();
        const earlier = [...exported];
        exported.push(...(commands.match(/^export .*/gm) ?? []));
        expect(await shell([...earlier, commands]), commands).toMatch(patternOf(output));
      }

      /** `npm start` hands its arguments to the app, which the test starts itself in order to drive it. */
      async function openWindow(): Promise<App> {
        const [, words] = /^npm start -- (.*)\n$/.exec(blocks.shift().commands);
        const args = (await shell([`printf '%s\\n' ${words}`])).trimEnd().split('\n');
        const app = await launch({ args });
        await app.window.setViewportSize({ width: 1200, height: 790 });
        await expect(app.window.getByRole('heading', { name: 'Welcome to Stepback' })).toBeVisible();
        return app;
      }

      const quoted = (mark: string) => (text: string) => {
        expect(page).toContain(mark + text + mark);
        return text;
      };
      const named = quoted('**');

      prepare?.(scratch.home);
      const { window, close } = await openWindow();
      await runNext();
      await follow({
        window,
        runNext,
        named,
        typed: quoted('`'),
        click: (label, within) => button(within ?? window, named(label)).click(),
        async picture(subject = window) {
          const path = pictures.shift();
          await camera?.(path, subject);
          expect(existsSync(path), path).toBe(true);
        },
      });
      await close();
      await runNext();
      expect(existsSync(join(scratch.home, 'stepback-tour'))).toBe(false);
      expect({ blocks, pictures }).toEqual({ blocks: [], pictures: [] });
    });
  },
});
