-- A turn's calls, in the order in which they began. A turn from an older format
-- has them in its record instead.
CREATE TABLE calls (
    turn     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    record   TEXT NOT NULL,                     -- JSON
    PRIMARY KEY (turn, position)
);
CREATE TRIGGER calls_go_with_their_turn AFTER DELETE ON turns BEGIN
    DELETE FROM calls WHERE turn = old.id;
END;

-- A job's turn has no conversation.
ALTER TABLE turns ADD COLUMN job TEXT NOT NULL DEFAULT '';
