//! The tables of the checkpoints. A new file goes through every migration, like an old one.

use rusqlite::Connection;

pub const VERSION: u32 = MIGRATIONS.len() as u32;
const MIGRATIONS: [&str; 5] = [
    TO_VERSION_1,
    TO_VERSION_2,
    TO_VERSION_3,
    TO_VERSION_4,
    TO_VERSION_5,
];

const TO_VERSION_1: &str = "
    CREATE TABLE IF NOT EXISTS contents (revision BLOB PRIMARY KEY, content BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS runs (
        id TEXT PRIMARY KEY, vault TEXT NOT NULL, title TEXT NOT NULL, program TEXT NOT NULL,
        started_at INTEGER NOT NULL, changed_at INTEGER NOT NULL,
        is_undo INTEGER NOT NULL, kept INTEGER NOT NULL DEFAULT 0, undone_by TEXT
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS runs_by_time ON runs (changed_at);
    CREATE INDEX IF NOT EXISTS runs_by_undo ON runs (undone_by) WHERE undone_by NOT NULL;
    CREATE TABLE IF NOT EXISTS commits (
        number INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        vault TEXT NOT NULL,
        token TEXT NOT NULL, reached INTEGER NOT NULL, done INTEGER NOT NULL, steps TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS commits_by_run ON commits (run);
    CREATE TABLE IF NOT EXISTS reversals (
        number INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE, position INTEGER NOT NULL,
        by_number INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
        by_position INTEGER NOT NULL,
        PRIMARY KEY (number, position, by_number)
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS reversals_by_undo ON reversals (by_number);
    PRAGMA user_version = 1;";

/// Version 1 knew one assistant and one vault.
const TO_VERSION_2: &str = "
    ALTER TABLE runs ADD COLUMN assistant TEXT NOT NULL DEFAULT 'default';
    ALTER TABLE runs ADD COLUMN assistant_token TEXT NOT NULL DEFAULT '';
    ALTER TABLE runs ADD COLUMN vault_name TEXT NOT NULL DEFAULT 'main';
    PRAGMA user_version = 2;";

/// Version 2 stored no time for a commit, so the time of its run's last change stands in.
const TO_VERSION_3: &str = "
    ALTER TABLE commits ADD COLUMN at INTEGER NOT NULL DEFAULT 0;
    UPDATE commits SET at = coalesce((SELECT changed_at FROM runs WHERE id = run), 0);
    PRAGMA user_version = 3;";

/// Contents were stored whole. They stay readable, and are converted later, a few at a time.
const TO_VERSION_4: &str = "
    CREATE TABLE pieces (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE,
        bytes INTEGER NOT NULL, data BLOB);
    CREATE TABLE parts (
        whole INTEGER NOT NULL REFERENCES pieces, position INTEGER NOT NULL,
        part INTEGER NOT NULL REFERENCES pieces,
        PRIMARY KEY (whole, position)
    ) WITHOUT ROWID;
    CREATE INDEX parts_by_part ON parts (part);
    CREATE TABLE uses (
        number INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE, revision BLOB NOT NULL,
        PRIMARY KEY (number, revision)
    ) WITHOUT ROWID;
    CREATE INDEX uses_by_revision ON uses (revision);
    INSERT OR IGNORE INTO uses
        SELECT number, unhex(node.atom)
        FROM commits, json_tree(iif(json_valid(steps), steps, '[]')) AS node
        WHERE node.key IN ('before', 'after', 'revision') AND length(node.atom) = 64;
    PRAGMA user_version = 4;";

/// Runs were ordered and dropped by the machine's clock alone, and no reply outlived the daemon.
const TO_VERSION_5: &str = "
    ALTER TABLE runs ADD COLUMN last_commit INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE runs ADD COLUMN clock_lag INTEGER NOT NULL DEFAULT 0;
    UPDATE runs SET last_commit = coalesce((SELECT max(number) FROM commits WHERE run = id), 0);
    DROP INDEX runs_by_time;
    CREATE INDEX runs_by_commit ON runs (last_commit);
    CREATE TABLE clock (believed INTEGER NOT NULL, seen INTEGER NOT NULL);
    INSERT INTO clock SELECT time, time
        FROM (SELECT coalesce(max(changed_at), unixepoch() * 1000000) AS time FROM runs);
    CREATE TABLE receipts (number INTEGER PRIMARY KEY, until INTEGER NOT NULL, owed BLOB,
        receipt TEXT NOT NULL);
    CREATE INDEX receipts_by_owed ON receipts (owed) WHERE owed NOT NULL;
    PRAGMA user_version = 5;";

pub const ORDER_RUNS: &str =
    "UPDATE runs SET last_commit = coalesce((SELECT max(number) FROM commits WHERE run = id), 0)";

/// In one transaction, so that a crash leaves the version before.
pub fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction =
        connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
    let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for sql in MIGRATIONS.iter().skip(version as usize) {
        transaction.execute_batch(sql)?;
    }
    transaction.commit()
}
