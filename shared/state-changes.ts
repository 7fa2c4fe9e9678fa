import { isJsonObject, sameJson, type Json } from './json.ts';

export interface StateChange {
  path: (string | number)[];
  /** Absent when the value was added. */
  before?: Json;
  /** Absent when the value was removed. */
  after?: Json;
}

/** The leaves and subtrees that differ. Arrays are compared by index, which suits state that grows at its end. */
export function stateChanges(
  before: Json | undefined,
  after: Json | undefined,
  path: StateChange['path'] = [],
): StateChange[] {
  if (isJsonObject(before) && isJsonObject(after)) {
    const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    const keys = [...new Set([...was.keys(), ...is.keys()])];
    return keys.flatMap((key) => stateChanges(was.get(key), is.get(key), [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_, index) => stateChanges(before[index], after[index], [...path, index]));
  }
  if (sameJson(before, after)) return [];
  return [{ path, ...(before !== undefined && { before }), ...(after !== undefined && { after }) }];
}
