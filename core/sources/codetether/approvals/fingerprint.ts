import { hash } from 'node:crypto';
import { isAbsolute, sep } from 'node:path';
import { asObject, isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import type { ToolCallItem } from '#shared/model/item.ts';
import type { SessionValue } from '../format.ts';

const PATH_KEYS = ['path', 'file', 'file_path', 'filePath', 'cwd'];
const EDIT_LISTS = ['edits', 'changes', 'operations'];

function sortedJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${sortedJson(value[key] ?? null)}`);
  return `{${members.join(',')}}`;
}

function withFullPaths(input: JsonObject, workspace: string): JsonObject {
  const resolved = Object.entries(input).map(([key, value]): [string, Json] => {
    if (EDIT_LISTS.includes(key) && Array.isArray(value)) {
      return [key, value.map((edit) => (isJsonObject(edit) ? withFullPaths(edit, workspace) : edit))];
    }
    const isRelative =
      PATH_KEYS.includes(key) &&
      typeof value === 'string' &&
      !isAbsolute(value) &&
      !/^($|~|data:)|:\/\//.test(value);
    return [key, isRelative ? workspace + sep + value : value];
  });
  return Object.fromEntries(resolved);
}

function contextOf({ id, agent, metadata }: SessionValue): JsonObject {
  const provenance = asObject(metadata.provenance);
  const identity = asObject(provenance.identity);
  const context = {
    current_model: metadata.model,
    session_id: id,
    agent_name: agent,
    provenance_id: provenance.provenance_id,
    origin: identity.origin,
    worker_id: identity.worker_id,
    task_id: provenance.task_id,
    run_id: provenance.run_id,
    attempt_id: provenance.attempt_id,
    tenant_id: identity.tenant_id,
    agent_identity_id: identity.agent_identity_id,
    key_id: identity.key_id,
  };
  return Object.fromEntries(
    Object.entries(context).flatMap(([key, value]) => (value == null ? [] : [[`__ct_${key}`, value]])),
  );
}

/**
 * A request's `resource` for this call: a hash of its arguments and of what codetether adds to them.
 * A match proves that the request is for this call. It misses if the model changed or provenance is signed.
 */
export function resourceOf({ name, arguments: args }: ToolCallItem, session: SessionValue): string {
  const workspace = session.metadata.directory ?? '';
  const { approval_id: _approval, ...input } = withFullPaths(asObject(args), workspace);
  return `${name}:${hash('sha256', sortedJson({ ...contextOf(session), ...input, __ct_parent_workspace: workspace }))}`;
}
