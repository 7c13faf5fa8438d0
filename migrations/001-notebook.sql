-- Every table but `stop_requests` and `deleting` is append-only. docs/formats.md describes the JSON.

CREATE TABLE studies (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
) STRICT;

-- Raw bytes, each stored once per study, so that deleting a study leaves nothing of it.
CREATE TABLE payloads (
  study INTEGER NOT NULL REFERENCES studies,
  digest BLOB NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (study, digest)
) STRICT;

-- A study's history. The other columns are read from `body`, so they cannot disagree with what was hashed.
CREATE TABLE records (
  number INTEGER PRIMARY KEY,
  study INTEGER NOT NULL REFERENCES studies,
  id TEXT NOT NULL UNIQUE AS (body ->> 'id') STORED,
  type TEXT NOT NULL AS (body ->> 'type') STORED,
  at TEXT NOT NULL AS (body ->> 'at') STORED,
  body TEXT NOT NULL
) STRICT;

CREATE INDEX records_by_type ON records (type, study, at);

-- A run's hash chain: segments, attempts at cells, and seals.
CREATE TABLE entries (
  run INTEGER NOT NULL REFERENCES records,
  seq INTEGER NOT NULL,
  link BLOB NOT NULL,
  body TEXT NOT NULL,
  cell INTEGER AS (body ->> 'cell'),
  UNIQUE (run, seq)
) STRICT;

CREATE INDEX entries_by_cell ON entries (run, cell);

-- Asks the process that measures `run` to stop. `seq` keeps an old request from stopping a later resume.
CREATE TABLE stop_requests (
  run INTEGER PRIMARY KEY REFERENCES records,
  seq INTEGER NOT NULL
) STRICT;

-- Names a study only inside the transaction that deletes all of it.
CREATE TABLE deleting (study INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER studies_stay BEFORE UPDATE ON studies
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER payloads_stay BEFORE UPDATE ON payloads
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER records_stay BEFORE UPDATE ON records
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER entries_stay BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;

CREATE TRIGGER studies_remain BEFORE DELETE ON studies
WHEN OLD.id NOT IN (SELECT study FROM deleting)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER payloads_remain BEFORE DELETE ON payloads
WHEN OLD.study NOT IN (SELECT study FROM deleting)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER records_remain BEFORE DELETE ON records
WHEN OLD.study NOT IN (SELECT study FROM deleting)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER entries_remain BEFORE DELETE ON entries
WHEN NOT EXISTS (SELECT 1 FROM records JOIN deleting USING (study) WHERE number = OLD.run)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;

-- REPLACE skips delete triggers on connections without `recursive_triggers`, so it is stopped at the insert.
CREATE TRIGGER payloads_once BEFORE INSERT ON payloads
WHEN EXISTS (SELECT 1 FROM payloads WHERE study = NEW.study AND digest = NEW.digest)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER records_once BEFORE INSERT ON records
WHEN EXISTS (SELECT 1 FROM records WHERE id = NEW.body ->> 'id' OR number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER entries_once BEFORE INSERT ON entries
WHEN EXISTS (SELECT 1 FROM entries WHERE run = NEW.run AND seq >= NEW.seq)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
CREATE TRIGGER studies_once BEFORE INSERT ON studies
WHEN EXISTS (SELECT 1 FROM studies WHERE id = NEW.id OR name = NEW.name)
BEGIN SELECT RAISE(ABORT, 'The notebook is append-only'); END;
