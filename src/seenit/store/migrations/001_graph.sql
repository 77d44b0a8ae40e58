-- Offsets ("start", "end") are seconds into a source. Times ("at") are seconds since the epoch.
-- AUTOINCREMENT keeps an id from ever being used twice.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    began_at REAL NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    first_timestamp REAL NOT NULL DEFAULT 0,
    -- The content that was last read, and the senses that have run over all of it.
    size INTEGER,
    fingerprint TEXT,
    subtitles TEXT,  -- The fingerprint of the subtitle file beside it.
    finished TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX sources_by_name ON sources (name);
CREATE INDEX sources_by_timestamp ON sources (first_timestamp + seconds);

-- Every content that a source has had, so that a copy of an earlier state is known too.
CREATE TABLE fingerprints (
    fingerprint TEXT PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE clips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    number INTEGER NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    UNIQUE (source_id, number)
);

-- The senses that have run on a clip. For facts, a row with done = 0 is a place in the queue.
CREATE TABLE progress (
    clip_id INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE,
    sense TEXT NOT NULL,
    done INTEGER NOT NULL,
    PRIMARY KEY (clip_id, sense)
) WITHOUT ROWID;
CREATE INDEX queue ON progress (clip_id) WHERE NOT done;

-- Observations: written once, never changed.

-- A face track, a speech turn, or a speaker tag in a transcript.
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    clip_id INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    at REAL NOT NULL,
    clear INTEGER NOT NULL,
    extra TEXT NOT NULL
);
CREATE INDEX sightings_by_clip ON sightings (clip_id);

CREATE TABLE samples (
    sighting_id INTEGER PRIMARY KEY REFERENCES sightings ON DELETE CASCADE,
    data BLOB NOT NULL
);

-- An event (episodic, with a sense) or a fact (semantic, with a polarity; it holds from "at" until superseded).
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('episodic', 'semantic')),
    sense TEXT,
    text TEXT NOT NULL,
    clip_id INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    at REAL NOT NULL,
    polarity INTEGER CHECK (polarity IN (-1, 1)),
    weight REAL NOT NULL DEFAULT 1,
    ref TEXT NOT NULL DEFAULT 'null',
    extra TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX memories_by_clip ON memories (clip_id);
CREATE INDEX memories_by_time ON memories (at);

CREATE TABLE frames (
    memory_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);

CREATE TABLE edges (
    from_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    to_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('next', 'causes', 'supports', 'contradicts', 'supersedes')),
    weight REAL NOT NULL DEFAULT 1,
    at REAL NOT NULL,
    PRIMARY KEY (from_id, kind, to_id)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (to_id, kind);

-- Ties between observations. They point at sightings, never at people, so a wrong match spoils none of them.

CREATE TABLE mentions (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('speaker', 'seen')),
    weight REAL NOT NULL,
    PRIMARY KEY (memory_id, sighting_id)
) WITHOUT ROWID;
CREATE INDEX mentions_by_sighting ON mentions (sighting_id);

-- A speech turn votes for the face, or the speaker tag, that went with it.
CREATE TABLE votes (
    voice_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    weight REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (voice_id, sighting_id)
) WITHOUT ROWID;
CREATE INDEX votes_by_sighting ON votes (sighting_id);

CREATE TABLE name_votes (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    name TEXT NOT NULL,
    weight REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (memory_id, sighting_id, name)
) WITHOUT ROWID;
CREATE INDEX name_votes_by_sighting ON name_votes (sighting_id);

-- Derived: all of this can be made again from the tables above.

-- A face, a voice or a speaker tag: a set of sightings. "model" made its vectors; a tag has a label instead.
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    model TEXT,
    label TEXT UNIQUE,
    mean BLOB,
    weight REAL NOT NULL DEFAULT 0
);
CREATE INDEX entities_by_model ON entities (kind, model);

CREATE TABLE assignments (
    sighting_id INTEGER PRIMARY KEY REFERENCES sightings ON DELETE CASCADE,
    entity_id INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE
);
CREATE INDEX assignments_by_entity ON assignments (entity_id);

-- An entity that was merged away still leads to its person, through a sighting that it had.
CREATE TABLE redirects (
    old_id INTEGER PRIMARY KEY,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE
);
CREATE INDEX redirects_by_sighting ON redirects (sighting_id);

-- Vectors are little-endian float16.
CREATE TABLE sighting_vectors (
    sighting_id INTEGER PRIMARY KEY REFERENCES sightings ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);

CREATE TABLE memory_vectors (
    memory_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);

CREATE VIRTUAL TABLE memory_terms USING fts5 (terms, tokenize = 'porter unicode61 remove_diacritics 2');

-- Readers bring their index up to date from here.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL
);

CREATE TRIGGER vector_added AFTER INSERT ON memory_vectors BEGIN
    INSERT INTO changes (memory_id) VALUES (new.memory_id);
END;

CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
    DELETE FROM memory_terms WHERE rowid = old.id;
    INSERT INTO changes (memory_id) VALUES (old.id);
END;
