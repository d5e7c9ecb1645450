-- A released migration is never edited: add 002.sql, which every database gets once, in a transaction.
-- A `record` is JSON. Times are Unix seconds, and days are YYYY-MM-DD in Asia/Dhaka.

CREATE TABLE notes (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- What expires. `words` are the sounds of the text, and `queue` is 'unsure' or 'sample' for a post to review.
CREATE TABLE alerts (
    n INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, arrived REAL NOT NULL, record BLOB NOT NULL,
    words TEXT, queue TEXT
);
CREATE INDEX alerts_by_arrival ON alerts (arrived);
CREATE INDEX alerts_to_review ON alerts (queue, n, key) WHERE queue IS NOT NULL;
CREATE TABLE dead_letters (key TEXT PRIMARY KEY, arrived REAL NOT NULL, record BLOB NOT NULL);

-- What the detector made. `moved` is the event that an analyst put the post in, or '' for none.
CREATE TABLE events (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, arrived REAL NOT NULL, record BLOB NOT NULL);
CREATE TABLE revisions (event TEXT NOT NULL, at REAL NOT NULL, record BLOB NOT NULL);
CREATE INDEX revisions_by_event ON revisions (event);
CREATE TABLE memberships (key TEXT PRIMARY KEY, event TEXT, moved TEXT, home TEXT AS (coalesce(moved, event)));
CREATE INDEX memberships_by_home ON memberships (home);
CREATE TABLE news (key TEXT PRIMARY KEY, status TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE grouping_state (key TEXT NOT NULL, id TEXT PRIMARY KEY, data BLOB NOT NULL, version INTEGER NOT NULL);

-- What analysts decided. Ids sort by time.
CREATE TABLE decisions (id TEXT PRIMARY KEY, event TEXT, merged_into TEXT, source TEXT, record BLOB NOT NULL);
CREATE INDEX decisions_by_event ON decisions (event);
CREATE INDEX decisions_by_merge ON decisions (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX decisions_by_source ON decisions (source) WHERE source IS NOT NULL;
CREATE TABLE moves (key TEXT, decision TEXT, target TEXT NOT NULL, PRIMARY KEY (key, decision)) WITHOUT ROWID;
CREATE TABLE corrections (id TEXT PRIMARY KEY, record BLOB NOT NULL);

-- Events with the decisions applied, all derived from the tables above. `lead` is the key of the post to quote.
CREATE TABLE cards (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, day TEXT NOT NULL, posts INTEGER NOT NULL, label TEXT NOT NULL,
    status TEXT, district TEXT, state TEXT NOT NULL, last_seen REAL, lead TEXT, record BLOB NOT NULL
);
CREATE INDEX cards_by_day ON cards (day, posts DESC, label, status, district, state);
CREATE INDEX cards_by_district ON cards (district, day, label, status, state);
CREATE INDEX cards_by_last_seen ON cards (last_seen);
CREATE VIRTUAL TABLE card_words USING fts5 (words, tokenize = 'ascii', detail = none, columnsize = 0);

-- What each receiver of notifications was last told of an event.
CREATE TABLE notified (receiver TEXT, id TEXT, record BLOB NOT NULL, PRIMARY KEY (receiver, id));
