import { readFileSync, writeFileSync } from 'node:fs';
import type { Rectangle } from 'electron';

export const MINIMUM_SIZE = { width: 1024, height: 640 };
const USUAL_SIZE = { width: 1360, height: 860 };

const THEMES = ['system', 'light', 'dark'] as const;

export interface WindowState {
  bounds: Rectangle | null;
  maximized: boolean;
  theme: (typeof THEMES)[number];
}

/** Checked by hand: loading zod would hold up the window. */
export function readWindowState(path: string): WindowState {
  try {
    const { bounds, maximized, theme } = JSON.parse(readFileSync(path, 'utf8'));
    const isPlaced = ['x', 'y', 'width', 'height'].every((key) => Number.isSafeInteger(bounds?.[key]));
    return {
      bounds: isPlaced ? bounds : null,
      maximized: maximized === true,
      theme: THEMES.includes(theme) ? theme : 'system',
    };
  } catch {
    return { bounds: null, maximized: false, theme: 'system' };
  }
}

export function writeWindowState(path: string, state: WindowState): void {
  try {
    writeFileSync(path, JSON.stringify(state));
  } catch (error) {
    // Not worth keeping the window from closing.
    console.error(error);
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

function overlap(a: Rectangle, b: Rectangle): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Fits the window onto the display that has most of it. If that one is gone, it is centred on `primary`. */
export function placeWindow(saved: Rectangle | null, primary: Rectangle, displays: Rectangle[]): Rectangle {
  const [home] = saved
    ? displays
        .filter((display) => overlap(saved, display) > 0)
        .toSorted((a, b) => overlap(saved, b) - overlap(saved, a))
    : [];
  const area = home ?? primary;
  const width = clamp((saved ?? USUAL_SIZE).width, MINIMUM_SIZE.width, area.width);
  const height = clamp((saved ?? USUAL_SIZE).height, MINIMUM_SIZE.height, area.height);
  const centred = { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2 };
  const { x, y } = home && saved ? saved : centred;
  return {
    x: Math.round(clamp(x, area.x, area.x + area.width - width)),
    y: Math.round(clamp(y, area.y, area.y + area.height - height)),
    width,
    height,
  };
}
