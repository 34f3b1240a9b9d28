//! The time that runs expire by. The machine's clock may be wrong for a while, and that must cost
//! no history.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension};

use super::failure::unless_damaged;
use super::{Checkpoints, Failure};

/// A time is believed once the clock has been seen this far past it.
const CONFIRMED_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// A longer step is another leap, and confirms nothing. A machine that is used once a week stays
/// within this.
const LONGEST_CONFIRMING_STEP: SignedDuration = SignedDuration::from_hours(10 * 24);
/// While the daemon runs, the believed time is never further behind than this.
const LEEWAY: SignedDuration = SignedDuration::from_hours(3 * 24);

/// In microseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Clock {
    believed: i64,
    /// The time that is believed next, unless the clock goes back before it or leaps on.
    seen: i64,
}

impl Clock {
    fn stored(database: &Connection) -> Result<Option<Self>, Failure> {
        let mut query = database.prepare_cached("SELECT believed, seen FROM clock")?;
        Ok(query
            .query_row([], |row| {
                Ok(Self {
                    believed: row.get(0)?,
                    seen: row.get(1)?,
                })
            })
            .optional()?)
    }

    fn save(self, database: &Connection) -> Result<(), Failure> {
        database.execute(
            "UPDATE clock SET believed = ?, seen = ?",
            [self.believed, self.seen],
        )?;
        Ok(())
    }

    fn having_seen(self, now: i64) -> Self {
        if now < self.seen || now > later(self.seen, LONGEST_CONFIRMING_STEP) {
            Self { seen: now, ..self }
        } else if now >= later(self.seen, CONFIRMED_AFTER) {
            Self {
                believed: self.believed.max(self.seen),
                seen: now,
            }
        } else {
            self
        }
    }
}

impl Checkpoints {
    /// `now`, unless the clock has leapt ahead within the last day.
    pub fn believable_time(&self, now: Timestamp) -> Timestamp {
        let Ok(Some(stored)) = self.database.read(Clock::stored) else {
            return now;
        };
        let clock = stored.having_seen(now.as_microsecond());
        if clock != stored {
            // On a full disk, old runs must go all the same.
            let _ = self.database.write(|database| clock.save(database));
        }
        Timestamp::from_microsecond(later(clock.believed, LEEWAY))
            .map_or(now, |latest| latest.min(now))
    }
}

/// How far `now` is behind the believed time. A run is kept that much longer.
pub fn clock_lag(database: &Connection, now: i64) -> Result<i64, Failure> {
    let believed = Clock::stored(database)?.map_or(now, |clock| clock.believed);
    Ok(believed.saturating_sub(now).max(0))
}

/// A new file believes the machine's clock, which its salvaged runs must not depend on. If the old
/// file's clock is lost, the time of the last change stands in.
pub fn carry_clock(old: &Connection, new: &Connection) -> Result<(), Failure> {
    match unless_damaged(Clock::stored(old))?.flatten() {
        Some(clock) => clock.save(new),
        None => {
            let sql = "UPDATE clock
                SET believed = min(believed, coalesce((SELECT max(changed_at) FROM runs), believed))";
            Ok(new.execute_batch(sql)?)
        }
    }
}

fn later(time: i64, span: SignedDuration) -> i64 {
    time.saturating_add(span.as_secs() * 1_000_000)
}
