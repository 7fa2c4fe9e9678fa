import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Session } from '#shared/model/session.ts';
import { judge, median } from '../judge.ts';
import { clickToShownMs, openedAt, rowOf, SELECTED_STEP, showAfresh, STEP_HEADING } from './screen.ts';

const ROUNDS = 7;
/** Which of the strip's 100 bars are clicked. Each is a screen or more from the last, even among 100 steps. */
const BARS = [3, 62, 30, 91];
/** For what a page does after it has loaded. */
const SETTLES_MS = 500;
const WHEEL_TURNS = 150;
const WHEEL_PIXELS = 240;
const DRAG_MOVES = 60;
const LONG_TASK_MS = 50;

interface Visit {
  open: number;
  jumps: number[];
}

async function visit(page: Page, { id, title, checkpointCount }: Session): Promise<Visit> {
  await showAfresh(page, title);
  await setTimeout(SETTLES_MS);
  const open = await clickToShownMs(page, rowOf(id), openedAt(checkpointCount - 1));
  const jumps: number[] = [];
  for (const bar of BARS) {
    const step = bar * Math.ceil(checkpointCount / 100);
    const sight = { [SELECTED_STEP]: String(step), [STEP_HEADING]: `Step ${step} ` };
    jumps.push(await clickToShownMs(page, `.strip-bar >> nth=${bar}`, sight));
  }
  return { open, jumps };
}

/** The tasks of over 50 ms that Chromium reports while `scroll` runs, and how far the timeline moved. */
async function whileScrolling(
  page: Page,
  scroll: () => Promise<void>,
): Promise<{ tasks: number[]; steps: number }> {
  const watching = await page.evaluateHandle(() => {
    const seen = { tasks: [] as number[], steps: 0 };
    const top = (): number => Number(document.querySelector('.step-row')?.ariaPosInSet);
    const from = top();
    const observer = new PerformanceObserver((list) =>
      seen.tasks.push(...list.getEntries().map((task) => task.duration)),
    );
    observer.observe({ type: 'longtask' });
    return () => {
      observer.disconnect();
      return { ...seen, steps: Math.abs(top() - from) };
    };
  });
  await scroll();
  await setTimeout(SETTLES_MS);
  return watching.evaluate((finish) => finish());
}

async function benchScrolling(page: Page, { checkpointCount }: Session): Promise<void> {
  const box = await page.getByRole('listbox', { name: 'Timeline' }).locator('..').boundingBox();
  if (!box) throw new Error('The timeline is not on screen.');
  const wheel = async (): Promise<void> => {
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    for (let turn = 0; turn < WHEEL_TURNS; turn++) await page.mouse.wheel(0, WHEEL_PIXELS);
  };
  const drag = async (): Promise<void> => {
    const x = box.x + box.width - 5;
    await page.mouse.move(x, box.y + 25);
    await page.mouse.down();
    await page.mouse.move(x, box.y + box.height - 25, { steps: DRAG_MOVES });
    await page.mouse.up();
  };
  for (const [how, scroll, least] of [
    ['with the wheel', wheel, 500],
    ['by dragging the scroll bar', drag, checkpointCount * 0.8],
  ] as const) {
    await page.getByRole('listbox', { name: 'Timeline' }).press('Home');
    await page.locator(STEP_HEADING, { hasText: 'Step 0 ' }).waitFor();
    const { tasks, steps } = await whileScrolling(page, scroll);
    if (!(steps >= least)) throw new Error(`Scrolling ${how} moved only ${steps} steps.`);
    const figure = tasks.length === 0 ? 'none' : `${tasks.length}, the longest of ${Math.max(...tasks)} ms`;
    judge(
      `Long tasks in scrolling ${steps} steps ${how}`,
      figure,
      `none over ${LONG_TASK_MS} ms`,
      tasks.length === 0,
    );
  }
}

export async function benchLongSession(page: Page, short: Session, long: Session): Promise<void> {
  const rounds: Record<'short' | 'long', Visit>[] = [];
  while (rounds.length < ROUNDS)
    rounds.push({ short: await visit(page, short), long: await visit(page, long) });
  for (const [work, timesOf] of [
    ['Open the long session', ({ open }: Visit) => [open]],
    ['Jump to a step in it', ({ jumps }: Visit) => jumps],
  ] as const) {
    const inShort = median(rounds.flatMap((round) => timesOf(round.short)));
    const inLong = median(rounds.flatMap((round) => timesOf(round.long)));
    const figure = `${inLong.toFixed(0)} ms, ${(inLong / inShort).toFixed(2)}× the short one's ${inShort.toFixed(0)} ms`;
    judge(work, figure, 'at most 2×', inLong <= 2 * inShort);
  }
  await benchScrolling(page, long);
}
