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
