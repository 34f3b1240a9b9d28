//! The time that runs expire by. The machine's clock may be wrong for a while, and that must cost no history.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension};

use super::{Checkpoints, Failure};

/// A time is believed once the clock has been seen this far past it.
const CONFIRMED_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// While the daemon runs, the believed time is never further behind than this.
const LEEWAY: SignedDuration = SignedDuration::from_hours(3 * 24);

/// In microseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Clock {
    believed: i64,
    /// The time that is believed next, unless the clock goes back before it.
    seen: i64,
}

impl Clock {
    fn stored(database: &Connection) -> Result<Option<Self>, Failure> {
        let mut query = database.prepare_cached("SELECT believed, seen FROM clock")?;
        Ok(query.query_row([], |row| Ok(Self { believed: row.get(0)?, seen: row.get(1)? })).optional()?)
    }

    fn having_seen(self, now: i64) -> Self {
        if now < self.seen {
            Self { seen: now, ..self }
        } else if now >= later(self.seen, CONFIRMED_AFTER) {
            Self { believed: self.believed.max(self.seen), seen: now }
        } else {
            self
        }
    }
}

impl Checkpoints {
    /// `now`, unless the clock has leapt ahead within the last day.
    pub fn believable_time(&self, now: Timestamp) -> Timestamp {
        let Ok(Some(stored)) = self.database.read(Clock::stored) else { return now };
        let clock = stored.having_seen(now.as_microsecond());
        if clock != stored {
            let sql = "UPDATE clock SET believed = ?, seen = ?";
            // On a full disk, old runs must go all the same.
            let _ = self.database.write(|database| Ok(database.execute(sql, [clock.believed, clock.seen])?));
        }
        Timestamp::from_microsecond(later(clock.believed, LEEWAY)).map_or(now, |latest| latest.min(now))
    }
}

/// How far `now` is behind a time that has been. A run is kept that much longer.
pub fn clock_lag(database: &Connection, now: i64, last_commit: i64) -> Result<i64, Failure> {
    let believed = Clock::stored(database)?.map_or(now, |clock| clock.believed);
    Ok(believed.max(last_commit).saturating_sub(now).max(0))
}

fn later(time: i64, span: SignedDuration) -> i64 {
    time.saturating_add(span.as_secs() * 1_000_000)
}
