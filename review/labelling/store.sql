CREATE TABLE store (job TEXT NOT NULL);

-- A row for each version of a document. The key is a hash of the id and the text.
CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    narrative_start INTEGER,
    narrative_end INTEGER
);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    mode TEXT NOT NULL CHECK (mode IN ('active', 'batch', 'marked', 'undo')),
    -- For a label of a whole case, "facts of" and the procedure.
    procedure TEXT,
    -- The sampler that chose the item.
    reason TEXT,
    -- How many members of a batch were left out.
    unticked INTEGER NOT NULL DEFAULT 0,
    undoes INTEGER UNIQUE REFERENCES decisions
);

-- The label and the model's suggestion are JSON.
CREATE TABLE labels (
    decision INTEGER NOT NULL REFERENCES decisions,
    document INTEGER NOT NULL REFERENCES documents,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    label TEXT NOT NULL,
    suggested TEXT
);
-- There is no index by document: a batch would rewrite all of its pages.
CREATE INDEX labels_of_decision ON labels (decision);

CREATE VIEW kept AS
SELECT * FROM decisions AS own WHERE mode != 'undo' AND NOT EXISTS (SELECT 1 FROM decisions WHERE undoes = own.id);

CREATE VIEW standing AS
SELECT labels.*, who, at, mode, procedure, reason FROM labels JOIN kept ON kept.id = decision;
