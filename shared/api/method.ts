import { z } from 'zod';
import type { Json } from '../json.ts';
import { MAX_PAGE_SIZE } from '../limits.ts';

export interface Page<Row> {
  total: number;
  rows: Row[];
}

export interface MethodSpec<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  input: Schema;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** Declares a method: `returns<Result>()(the keys of its input)`. */
export function returns<Result>() {
  return <Shape extends z.ZodRawShape>(
    shape: Shape,
  ): MethodSpec<z.ZodObject<Shape, z.core.$strict>, Result> => ({
    input: z.strictObject(shape),
  });
}

// Inputs that many methods take.
export const id = z.string().min(1).max(1000);
export const path = z.string().min(1).max(32_768);
export const json = z.custom<Json>((value) => value !== undefined, 'Expected a JSON value');
export const paging = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(MAX_PAGE_SIZE).default(200),
};
export const days = { from: z.iso.date().optional(), to: z.iso.date().optional() };
