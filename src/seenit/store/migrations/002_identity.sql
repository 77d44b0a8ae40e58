-- Sightings and entities now also have the kinds "mention" (a name that was said), "place" and "object".

ALTER TABLE sightings ADD COLUMN certainty REAL NOT NULL DEFAULT 1;
UPDATE sightings SET certainty = (end - start) / (end - start + 1.35) WHERE kind = 'voice';
CREATE INDEX sightings_by_kind ON sightings (kind);

-- Two faces in one frame, two voices at once, or two objects side by side. Each pair is here both ways round.
CREATE TABLE apart (
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    PRIMARY KEY (sighting_id, other_id)
) WITHOUT ROWID;
CREATE INDEX apart_by_other ON apart (other_id);
INSERT INTO apart
SELECT one.id, other.id FROM sightings AS one JOIN sightings AS other USING (clip_id, kind)
WHERE kind = 'face' AND one.id != other.id AND one.start <= other.end AND other.start <= one.end AND EXISTS (
    SELECT json_extract(value, '$[0]') FROM json_each(one.extra, '$.poses')
    INTERSECT SELECT json_extract(value, '$[0]') FROM json_each(other.extra, '$.poses')
);

-- An event may hold several names, each with the way that it was used.
UPDATE memories SET extra = json_set(json_remove(extra, '$.name'), '$.names', json_array(json_object(
    'name', json_extract(extra, '$.name'), 'use', iif(sense = 'screen', 'caption', 'own')
))) WHERE json_extract(extra, '$.name') NOT NULL;

CREATE TABLE new_mentions (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('speaker', 'seen', 'named', 'place', 'object')),
    weight REAL NOT NULL,
    PRIMARY KEY (memory_id, sighting_id)
) WITHOUT ROWID;
INSERT INTO new_mentions SELECT * FROM mentions;
DROP TABLE mentions;
ALTER TABLE new_mentions RENAME TO mentions;
CREATE INDEX mentions_by_sighting ON mentions (sighting_id);

-- A turn votes for a face by each method, and the configuration says which one counts.
CREATE TABLE new_votes (
    voice_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
    method TEXT NOT NULL CHECK (method IN ('lips', 'paper', 'tag')),
    weight REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (voice_id, method, sighting_id)
) WITHOUT ROWID;
INSERT INTO new_votes
SELECT voice_id, sighting_id, iif(kind = 'tag', 'tag', 'lips'), weight, votes.at
FROM votes JOIN sightings ON id = sighting_id;
DROP TABLE votes;
ALTER TABLE new_votes RENAME TO votes;
CREATE INDEX votes_by_sighting ON votes (sighting_id);

-- How each model's cosines were last read, so that likely merges can be listed without loading it.
CREATE TABLE scales (
    model TEXT PRIMARY KEY,
    threshold REAL NOT NULL,
    doubt REAL NOT NULL
) WITHOUT ROWID;

-- What the user has said about who is who, oldest first. Only `undo` removes a row.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('name', 'merge', 'split', 'add')),
    summary TEXT NOT NULL,
    name TEXT,
    replaces INTEGER,  -- The correction whose name this one takes over.
    source_id INTEGER REFERENCES sources ON DELETE SET NULL,  -- What `add` stored.
    at REAL NOT NULL
);

-- A correction holds on to sightings, since entities come and go. A part stands for one entity as it then was, and a
-- party for one person. The moment is kept too, to find the sighting again after it has been watched anew.
CREATE TABLE anchors (
    id INTEGER PRIMARY KEY,
    correction_id INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    party INTEGER NOT NULL,
    part INTEGER NOT NULL,
    sighting_id INTEGER REFERENCES sightings ON DELETE SET NULL,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    kind TEXT NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    spot TEXT NOT NULL  -- JSON: the name of a tag or mention, or a face's first pose.
);
CREATE INDEX anchors_by_correction ON anchors (correction_id);
CREATE INDEX anchors_by_sighting ON anchors (sighting_id, source_id);
