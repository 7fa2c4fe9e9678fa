/** Every time zone's midnight, and every change of a bundled price, falls between two slots. */
export const SLOT_MS = 15 * 60_000;
/** The slot of a response that has no time. */
export const NO_SLOT = -1;
/** The context sizes past which some model costs more. Changing them takes a migration that refills the table. */
export const CONTEXT_TIERS = [512_000, 272_000, 256_000, 200_000, 199_999, 128_000, 100_000];

const COUNTS = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning'];

function keyOf(row: 'old' | 'new'): string {
  const context = `${row}.input + ${row}.cacheRead + ${row}.cacheWrite`;
  const tiers = CONTEXT_TIERS.map((start) => `WHEN ${context} > ${start} THEN ${start}`).join(' ');
  const slot = `iif(${row}.at BETWEEN 0 AND 253402000000000, CAST(${row}.at / ${SLOT_MS} AS INTEGER), ${NO_SLOT})`;
  return `${slot}, ${row}.session, coalesce(${row}.model, ''), CASE ${tiers} ELSE 0 END`;
}

const ADD_NEW = `
  INSERT INTO usage_slots SELECT ${keyOf('new')}, 1, ${COUNTS.map((count) => `new.${count}`).join()} WHERE new.owned
  ON CONFLICT DO UPDATE SET responses = responses + 1, ${COUNTS.map((count) => `${count} = ${count} + new.${count}`).join()};`;

const OLD_SLOT = `old.owned AND (slot, session, model, tier) = (${keyOf('old')})`;
const SUBTRACT_OLD = `
  DELETE FROM usage_slots WHERE ${OLD_SLOT} AND responses = 1;
  UPDATE usage_slots SET responses = responses - 1, ${COUNTS.map((count) => `${count} = ${count} - old.${count}`).join()}
  WHERE ${OLD_SLOT};`;

export const USAGE_TABLES = `
-- Owned responses, added up as far as a day in any time zone and a price allow. Reports and sessions' totals read only this.
CREATE TABLE usage_slots (
  slot INTEGER NOT NULL,
  session INTEGER NOT NULL,
  -- Empty when it was not recorded.
  model TEXT NOT NULL,
  tier INTEGER NOT NULL,
  responses INTEGER NOT NULL,
  ${COUNTS.map((count) => `${count} INTEGER NOT NULL`).join()},
  PRIMARY KEY (slot, session, model, tier)
) WITHOUT ROWID;
CREATE INDEX usage_slots_by_session ON usage_slots (session);
CREATE TRIGGER response_added AFTER INSERT ON responses BEGIN ${ADD_NEW} END;
CREATE TRIGGER response_changed AFTER UPDATE ON responses BEGIN ${SUBTRACT_OLD} ${ADD_NEW} END;
CREATE TRIGGER response_deleted AFTER DELETE ON responses BEGIN ${SUBTRACT_OLD} END;

-- The user's own, in US dollars per million tokens.
CREATE TABLE prices (
  model TEXT PRIMARY KEY,
  input REAL NOT NULL,
  cacheRead REAL NOT NULL,
  cacheWrite REAL NOT NULL,
  output REAL NOT NULL
);
`;
