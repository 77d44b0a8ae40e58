-- Sightings and entities now also have the kind "told_place", which is labelled as a tag is.

-- A correction may mark a voice. Dropping the table takes its anchors with it, so they are put back.
CREATE TABLE new_corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('name', 'merge', 'split', 'add', 'mark')),
    summary TEXT NOT NULL,
    name TEXT,
    replaces INTEGER,  -- The correction whose name this one takes over.
    source_id INTEGER REFERENCES sources ON DELETE SET NULL,  -- What `add` stored.
    at REAL NOT NULL,
    mark TEXT CHECK (mark IN ('own', 'ignored'))
);
INSERT INTO new_corrections SELECT *, NULL FROM corrections;
CREATE TABLE old_anchors AS SELECT * FROM anchors;
DROP TABLE corrections;
ALTER TABLE new_corrections RENAME TO corrections;
INSERT INTO anchors SELECT * FROM old_anchors;
DROP TABLE old_anchors;

CREATE INDEX ignored_turns ON sightings (id) WHERE json_extract(extra, '$.ignored');
