import { IS_SPILLED } from './entries.ts';

export const SEARCH_TABLES = `
-- Checkpoints whose text the index has yet to take in. Each change takes a new ticket.
CREATE TABLE search_queue (
  ticket INTEGER PRIMARY KEY AUTOINCREMENT,
  checkpoint INTEGER NOT NULL UNIQUE REFERENCES checkpoints ON DELETE CASCADE
);
-- Narrow, because filters read a row for every step that matches. It does not cascade, so that
-- no step can be deleted before eraseFromIndex has taken out its words.
CREATE TABLE search_steps (
  entry INTEGER PRIMARY KEY,
  checkpoint INTEGER NOT NULL UNIQUE REFERENCES checkpoints,
  session INTEGER NOT NULL,
  kinds INTEGER NOT NULL,
  hour INTEGER NOT NULL
);
CREATE INDEX search_steps_spilled ON search_steps (hour) WHERE ${IS_SPILLED};
-- Neither the text nor the places of its words: a hit is checked against the step itself.
CREATE VIRTUAL TABLE search_text USING fts5(
  text, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
INSERT INTO search_text (search_text, rank) VALUES ('hashsize', 16777216), ('automerge', 8);
`;
