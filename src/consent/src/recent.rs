//! The changes that "undo that" means, for one connection or one named assistant.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::limits;

const REMEMBERED_COMMITS: usize = 100_000;

/// Clones share one list.
#[derive(Debug, Clone, Default)]
pub struct RecentCommits(Arc<Mutex<Activity>>);

#[derive(Debug, Default)]
struct Activity {
    by_vault: HashMap<String, Commits>,
    active_at: Timestamp,
}

#[derive(Debug, Default)]
struct Commits {
    /// Oldest first.
    all: VecDeque<i64>,
    /// How many of the last commits came with no pause between them.
    series: usize,
    /// A pause doesn't end the series: the next commit does.
    paused: bool,
}

impl RecentCommits {
    pub fn call_began(&self, now: Timestamp) {
        let mut activity = self.0.lock();
        let since_last_call = now.duration_since(activity.active_at);
        let idle: Duration = since_last_call.try_into().unwrap_or_default();
        for commits in activity.by_vault.values_mut() {
            if idle >= limits::CONNECTION_IDLE {
                commits.paused = true;
            }
            if idle >= limits::RUN_IDLE {
                commits.series = 0;
            }
        }
        activity.active_at = now;
    }

    /// Waiting for the user is not a pause.
    pub fn call_ended(&self, now: Timestamp) {
        self.0.lock().active_at = now;
    }

    pub fn note_commit(&self, vault: &str, commit: i64, now: Timestamp) {
        let mut activity = self.0.lock();
        let commits = activity.by_vault.entry(vault.to_owned()).or_default();
        if commits.all.len() == REMEMBERED_COMMITS {
            commits.all.pop_front();
        }
        commits.all.push_back(commit);
        if commits.paused {
            commits.paused = false;
            commits.series = 0;
        }
        commits.series += 1;
        activity.active_at = now;
    }

    /// The commits since the last pause, oldest first.
    pub fn latest_series(&self, vault: &str) -> Vec<i64> {
        let activity = self.0.lock();
        let Some(commits) = activity.by_vault.get(vault) else {
            return Vec::new();
        };
        let start = commits.all.len().saturating_sub(commits.series);
        commits.all.range(start..).copied().collect()
    }

    /// Oldest first.
    pub fn all(&self, vault: &str) -> Vec<i64> {
        match self.0.lock().by_vault.get(vault) {
            Some(commits) => commits.all.iter().copied().collect(),
            None => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_of_silence_starts_a_new_series() {
        let recent = RecentCommits::default();
        let at = |second: i64| Timestamp::from_second(100_000 + second).unwrap();
        let commit = |number, second| {
            recent.call_began(at(second));
            recent.note_commit("vault", number, at(second));
        };
        commit(1, 0);
        recent.call_began(at(50));
        commit(2, 100);
        recent.call_began(at(160));
        assert_eq!(recent.latest_series("vault"), [1, 2]);
        assert!(recent.latest_series("another").is_empty());
        commit(3, 161);
        assert_eq!(recent.latest_series("vault"), [3]);
        recent.call_began(at(161 + 3_600));
        assert!(recent.latest_series("vault").is_empty());
        assert_eq!(recent.all("vault"), [1, 2, 3]);
    }
}
