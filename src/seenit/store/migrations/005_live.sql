-- A source may now be a "stream". Its offsets are seconds by the wall clock since it began, gaps included.

-- A live clip whose recording is in the folder beside the memory. It is also the queue of what is left to perceive.
CREATE TABLE kept (
    clip_id INTEGER PRIMARY KEY REFERENCES clips ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    -- JSON arrays of the senses that are still to run, or NULL.
    to_hear TEXT,
    to_see TEXT,
    language TEXT,
    queued_at REAL NOT NULL DEFAULT 0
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
