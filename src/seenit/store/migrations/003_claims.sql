-- Each statement of a fact is a row, dated by its evidence. Those that say the same share a claim, which is the id
-- that the first of them had. A fact with none has not been compared with the others yet.
ALTER TABLE memories ADD COLUMN claim INTEGER;
CREATE INDEX memories_by_claim ON memories (coalesce(claim, id)) WHERE kind = 'semantic';

-- "I love cats" is at odds with "I do not love cats" only for as long as one person is taken to have said both.
ALTER TABLE edges ADD COLUMN personal INTEGER NOT NULL DEFAULT 0;
