-- What `forget` leaves behind, so that nothing comes back. It holds no words and no biometrics.

-- A stretch of a source from which no sense takes anything more, or with the sense "facts" no fact is drawn.
CREATE TABLE markers (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    sense TEXT CHECK (sense = 'facts'),
    event_id INTEGER  -- The event that stated the fact, since typed lines have no offsets to be told apart by.
);
CREATE INDEX markers_by_source ON markers (source_id);

-- Each content that a wholly forgotten file has had, or a wholly forgotten stream.
CREATE TABLE tombstones (
    name_check INTEGER NOT NULL,  -- The CRC-32 of its name.
    kind TEXT NOT NULL,
    fingerprint TEXT UNIQUE,
    size INTEGER,  -- Only for its last content.
    seconds REAL NOT NULL,
    lines INTEGER,
    at REAL NOT NULL
);
CREATE INDEX tombstones_by_name ON tombstones (name_check);

-- How many lines a transcript had when it was last read. NULL where any of its lines may have been read.
ALTER TABLE sources ADD COLUMN lines INTEGER;
UPDATE sources SET lines = (
    SELECT count(sense) FROM clips JOIN memories ON clip_id = clips.id WHERE source_id = sources.id
) WHERE kind = 'transcript';
