const GROUP = ['store', 'source', 'project', 'worktree', 'branch', 'nested'];

function groupOf(row: 'old' | 'new'): string {
  return GROUP.map((column) => `${row}.${column}`).join();
}

/** A count may pass below zero, since the triggers of one statement run in no set order. */
function count(row: 'old' | 'new', change: number): string {
  return `
    INSERT INTO session_groups VALUES (json_array(${groupOf(row)}), ${groupOf(row)}, ${change})
    ON CONFLICT DO UPDATE SET count = count + ${change};
    DELETE FROM session_groups WHERE name = json_array(${groupOf(row)}) AND count = 0;`;
}
const [COUNT_NEW, UNCOUNT_OLD] = [count('new', 1), count('old', -1)];

// A subagent whose parent is not in the library is listed, or nothing would lead to it.
const IS_NESTED = `(relation IS 'subagent' AND EXISTS (SELECT 1 FROM sessions parent WHERE parent.id = sessions.parentId))`;
const nest = (which: string): string =>
  `UPDATE sessions SET nested = NOT nested WHERE ${which} AND nested <> ${IS_NESTED};`;

const DROP_BLOCKS = 'DELETE FROM step_blocks WHERE session = old.session;';

/** What lets the session list and a long session's overview be read without reading all that they sum up. */
export const OVERVIEW_TABLES = `
CREATE INDEX sessions_as_listed ON sessions (pinned DESC, lastActivityAt DESC, id);
CREATE INDEX checkpoints_of_nodes ON checkpoints (session, branch, position) WHERE node IS NOT NULL AND namespace = '';

-- How many sessions agree in all that the list is filtered by. The name holds the same, since a key cannot hold a null.
CREATE TABLE session_groups (name TEXT PRIMARY KEY, ${GROUP.join()}, count INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER session_added AFTER INSERT ON sessions
  BEGIN ${COUNT_NEW} ${nest('key = new.key')} ${nest('parentId = new.id')} END;
CREATE TRIGGER session_related AFTER UPDATE OF parentId, relation ON sessions BEGIN ${nest('key = new.key')} END;
CREATE TRIGGER session_regrouped AFTER UPDATE OF ${GROUP.join()} ON sessions BEGIN ${UNCOUNT_OLD} ${COUNT_NEW} END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN ${UNCOUNT_OLD} ${nest('parentId = old.id')} END;

-- Sums over a long session's steps, in blocks. While any is missing, the steps are read instead.
CREATE TABLE step_blocks (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  input INTEGER,
  cacheRead INTEGER,
  cacheWrite INTEGER,
  output INTEGER,
  reasoning INTEGER,
  contextTokens INTEGER,
  compaction INTEGER NOT NULL,
  PRIMARY KEY (session, first)
) WITHOUT ROWID;
-- These are rare, and do not say at which position they happened.
CREATE TRIGGER response_left_step AFTER UPDATE OF checkpoint, owned ON responses
  WHEN old.checkpoint IS NOT NULL AND (old.checkpoint IS NOT new.checkpoint OR old.owned <> new.owned)
  BEGIN ${DROP_BLOCKS} END;
CREATE TRIGGER response_left_session AFTER DELETE ON responses WHEN old.checkpoint IS NOT NULL BEGIN ${DROP_BLOCKS} END;
`;
