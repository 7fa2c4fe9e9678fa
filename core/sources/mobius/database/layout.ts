export type Tables = Map<string, string[]>;

/** What reading needs of every version. */
const READ_COLUMNS: Record<string, string[]> = {
  sessions: [
    'session_id',
    'parent_session_id',
    'parent_sequence',
    'latest_sequence',
    'latest_event_sequence',
    'latest_checkpoint_json',
    'catalog_visible',
    'first_user_message',
    'created_at',
    'updated_at',
  ],
  transcript_delta: ['session_id', 'sequence', 'items_json', 'created_at'],
  event_journal: ['session_id', 'sequence', 'recorded_at_ms', 'event_kind', 'event_json'],
  execution_journal: ['session_id', 'sequence', 'record_json'],
  middleware_state: ['scope', 'key', 'value_json'],
};

const SPLIT_COLUMNS: Record<string, string[]> = {
  sessions: ['context_epoch', 'context_count'],
  context_items: ['session_id', 'epoch', 'item_index', 'item_json'],
};

/** In the split layout, the context is a table of its own and not a part of the checkpoint's JSON. */
export function isSplit(tables: Tables): boolean {
  return tables.has('context_items') || (tables.get('sessions')?.includes('context_count') ?? false);
}

/** Null if the database can be read. */
export function layoutFault(tables: Tables): { nearMiss: string; closeness: number } | null {
  const needed = [...Object.entries(READ_COLUMNS), ...(isSplit(tables) ? Object.entries(SPLIT_COLUMNS) : [])];
  const lacking = needed.map(([table, columns]) => ({
    table,
    columns: columns.filter((column) => !tables.get(table)?.includes(column)),
  }));
  const faults = lacking.flatMap(({ table, columns }) =>
    tables.has(table) ? columns.map((column) => `the column "${table}.${column}"`) : [`the table "${table}"`],
  );
  if (faults.length === 0) return null;
  const lackingCount = lacking.flatMap(({ columns }) => columns).length;
  const closeness = 1 - lackingCount / needed.flatMap(([, columns]) => columns).length;
  return {
    nearMiss: `This looks like a mobius database, but it lacks ${faults.slice(0, 3).join(', and ')}.`,
    closeness: tables.get('sessions')?.includes('latest_checkpoint_json')
      ? Math.max(0.9, closeness)
      : closeness,
  };
}

/** Whether the tables that a fork is written to have no column that we would not know how to fill. */
export function hasOnlyKnownColumns(tables: Tables): boolean {
  const known = (table: string): string[] => [
    ...(READ_COLUMNS[table] ?? []),
    ...(SPLIT_COLUMNS[table] ?? []),
    ...(table === 'sessions' ? ['session_context_json', 'execution_stats_json'] : []),
  ];
  return ['sessions', 'transcript_delta', 'context_items'].every((table) =>
    (tables.get(table) ?? []).every((column) => known(table).includes(column)),
  );
}
