CREATE TABLE issuer (id TEXT NOT NULL);

-- History. AUTOINCREMENT remembers the last number, so a cut tail shows.
CREATE TABLE entries (seq INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL, hash TEXT NOT NULL);
CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_stand BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- The latest decision on each input, by source and volume. seq is its entry's.
CREATE TABLE cases (
    seq INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    volume TEXT NOT NULL,
    status TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (digest, source, volume)
);
-- A query by digest writes +status, which keeps it off this index.
CREATE INDEX cases_by_status ON cases (status, seq);

-- What each folder of each volume should hold.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    volume TEXT NOT NULL,
    folder TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (volume, folder)
);
CREATE INDEX deliveries_by_source ON deliveries (source, volume, id);
CREATE INDEX deliveries_by_name ON deliveries (name);
CREATE INDEX deliveries_by_digest ON deliveries (digest);

-- Changes to a volume that have been decided, and may not have been made.
CREATE TABLE promises (record TEXT NOT NULL);
CREATE TABLE withdrawals (volume TEXT NOT NULL, folder TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (volume, folder));
CREATE TABLE volumes (path TEXT PRIMARY KEY, published INTEGER NOT NULL, key TEXT NOT NULL);

CREATE TABLE revocations (sequence INTEGER NOT NULL, name TEXT NOT NULL, input TEXT NOT NULL, PRIMARY KEY (sequence, name, input));

-- Inputs that an operator has denied or revoked.
CREATE TABLE bars (digest TEXT PRIMARY KEY, why TEXT NOT NULL);
