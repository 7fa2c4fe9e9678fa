export const HISTORY_6 = `
-- What a run of steps of a long session adds to its conversation, as JSON: each item's key, kind and size.
-- It is null where the steps do not simply follow each other. Then, or while a row is missing, they are read instead.
CREATE TABLE context_blocks (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  first INTEGER NOT NULL,
  marks TEXT,
  PRIMARY KEY (session, first)
);

-- When Stepback wrote the fork. Null for those that it wrote in an earlier format.
ALTER TABLE forks ADD COLUMN madeAt INTEGER;
`;
