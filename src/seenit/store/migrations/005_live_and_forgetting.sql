-- A source may now be a "stream". Its offsets are seconds by the wall clock since it began, gaps included.

-- A live clip whose recording is in the folder beside the memory. It is also the queue of what is left to perceive.
CREATE TABLE kept (
    clip_id INTEGER PRIMARY KEY REFERENCES clips ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    -- JSON arrays of the senses that are still to run, or NULL.
    to_hear TEXT,
    to_see TEXT,
    language TEXT,
    queued_at REAL NOT NULL,
    -- The offsets of its file's first and last frames, which may lie outside the clip: it starts at a keyframe.
    first_frame REAL,
    last_frame REAL
);
CREATE INDEX kept_to_hear ON kept (clip_id) WHERE to_hear NOT NULL;
CREATE INDEX kept_to_see ON kept (clip_id) WHERE to_see NOT NULL;

CREATE TABLE gaps (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX gaps_by_source ON gaps (source_id);

-- A file or a folder that is to be watched in the background.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    options TEXT NOT NULL,
    at REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done', 'failed')),
    stage TEXT,
    progress REAL,
    reports TEXT NOT NULL DEFAULT '[]'
);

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

-- Sightings fall into blocks of 1,024 by id. A block gets a new stamp whenever anything about its sightings changes, so
-- a reader adds up again only the blocks that have. A count would come round again after a rollback; chance does not.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    stamp INTEGER NOT NULL
);
INSERT INTO blocks SELECT id >> 10, random() FROM sightings GROUP BY 1;

CREATE TRIGGER sighting_added AFTER INSERT ON sightings BEGIN
    INSERT INTO blocks SELECT new.id >> 10, random() WHERE new.id >> 10 NOT IN (SELECT id FROM blocks);
END;
CREATE TRIGGER sighting_changed AFTER UPDATE ON sightings BEGIN
    UPDATE blocks SET stamp = random() WHERE id = new.id >> 10;
END;
CREATE TRIGGER source_renamed AFTER UPDATE OF name ON sources BEGIN
    UPDATE blocks SET stamp = random();
END;

-- A vote counts in the block of its turn, which may not be that of its face.
CREATE TRIGGER assignment_added AFTER INSERT ON assignments BEGIN
    UPDATE blocks SET stamp = random()
    WHERE id IN (SELECT new.sighting_id >> 10 UNION ALL SELECT voice_id >> 10 FROM votes WHERE sighting_id = new.sighting_id);
END;
CREATE TRIGGER assignment_changed AFTER UPDATE ON assignments BEGIN
    UPDATE blocks SET stamp = random()
    WHERE id IN (SELECT new.sighting_id >> 10 UNION ALL SELECT voice_id >> 10 FROM votes WHERE sighting_id = new.sighting_id);
END;
CREATE TRIGGER assignment_removed AFTER DELETE ON assignments BEGIN
    UPDATE blocks SET stamp = random()
    WHERE id IN (SELECT old.sighting_id >> 10 UNION ALL SELECT voice_id >> 10 FROM votes WHERE sighting_id = old.sighting_id);
END;

CREATE TRIGGER vote_added AFTER INSERT ON votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id = new.voice_id >> 10;
END;
CREATE TRIGGER vote_changed AFTER UPDATE ON votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id IN (old.voice_id >> 10, new.voice_id >> 10);
END;
CREATE TRIGGER vote_removed AFTER DELETE ON votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id = old.voice_id >> 10;
END;

CREATE TRIGGER name_vote_added AFTER INSERT ON name_votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id = new.sighting_id >> 10;
END;
CREATE TRIGGER name_vote_changed AFTER UPDATE ON name_votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id IN (old.sighting_id >> 10, new.sighting_id >> 10);
END;
CREATE TRIGGER name_vote_removed AFTER DELETE ON name_votes BEGIN
    UPDATE blocks SET stamp = random() WHERE id = old.sighting_id >> 10;
END;

CREATE TRIGGER mention_added AFTER INSERT ON mentions BEGIN
    UPDATE blocks SET stamp = random() WHERE id = new.sighting_id >> 10;
END;
CREATE TRIGGER mention_changed AFTER UPDATE ON mentions BEGIN
    UPDATE blocks SET stamp = random() WHERE id IN (old.sighting_id >> 10, new.sighting_id >> 10);
END;
CREATE TRIGGER mention_removed AFTER DELETE ON mentions BEGIN
    UPDATE blocks SET stamp = random() WHERE id = old.sighting_id >> 10;
END;

-- A reader's index holds each memory's time, which moves when that of its source is corrected.
CREATE TRIGGER memory_moved AFTER UPDATE OF at ON memories BEGIN
    INSERT INTO changes (memory_id) VALUES (new.id);
END;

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
