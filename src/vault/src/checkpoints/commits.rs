//! Looking through all of a vault's commits, whatever their run.

use std::ops::ControlFlow;

use consent::AssistantId;
use jiff::Timestamp;
use protocol::{Error, Result};
use rusqlite::params;

use super::Checkpoints;
use crate::plan::{Step, StepId};

const COMMITS_AT_ONCE: i64 = 256;

/// A finished commit.
pub struct StoredCommit {
    number: i64,
    pub run: String,
    pub assistant: String,
    pub is_undo: bool,
    pub at: Timestamp,
    /// As JSON.
    steps: String,
}

impl StoredCommit {
    /// All of the commit's steps, or none if no step can have this path or trash id. This spares
    /// parsing most commits.
    pub fn steps_naming(&self, name: &str) -> Result<Vec<Step>> {
        if !self
            .steps
            .contains(&serde_json::Value::from(name).to_string())
        {
            return Ok(Vec::new());
        }
        serde_json::from_str(&self.steps)
            .map_err(|_| Error::io("read the checkpoints", "one of them is damaged"))
    }
}

impl Checkpoints {
    /// The steps of the commit `first` and of all later ones, in order.
    pub fn steps_since(&self, vault: &str, first: i64) -> Result<Vec<(StepId, Step)>> {
        let sql =
            "SELECT number, steps FROM commits WHERE number >= ? AND vault = ? AND done ORDER BY 1";
        self.database.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            let mut rows = query.query(params![first, vault])?;
            let mut steps = Vec::new();
            while let Some(row) = rows.next()? {
                let number: i64 = row.get(0)?;
                let own: Vec<Step> = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
                steps.extend((0..).map(|position| (number, position)).zip(own));
            }
            Ok(steps)
        })
    }

    /// The commits of one assistant or of all, oldest first. Undos are left out.
    pub fn commits_by(&self, vault: &str, assistant: Option<&AssistantId>) -> Result<Vec<i64>> {
        let sql = "SELECT number FROM commits JOIN runs ON id = run WHERE commits.vault = ?
            AND done AND NOT is_undo
            AND coalesce(assistant = ? AND assistant_token = ?, 1) ORDER BY 1";
        let (name, token) = assistant.map(|own| (&own.name, &own.token)).unzip();
        self.database.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            Ok(query
                .query_map(params![vault, name, token], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
    }

    /// Newest first. `visit` runs between transactions, since it may wait for the vault's disk.
    pub fn each_commit_backwards(
        &self,
        vault: &str,
        mut visit: impl FnMut(&StoredCommit) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut end = i64::MAX;
        loop {
            let commits = self.commits_before(vault, end)?;
            for commit in &commits {
                if visit(commit)?.is_break() {
                    return Ok(());
                }
            }
            match commits.last() {
                Some(last) if last.number < end => end = last.number,
                _ => return Ok(()),
            }
        }
    }

    fn commits_before(&self, vault: &str, end: i64) -> Result<Vec<StoredCommit>> {
        let sql = "SELECT number, run, assistant, is_undo, at, steps
            FROM commits CROSS JOIN runs ON id = run
            WHERE number < ? AND commits.vault = ? AND done ORDER BY number DESC LIMIT ?";
        self.database.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            let commits = query.query_and_then(params![end, vault, COMMITS_AT_ONCE], |row| {
                Ok(StoredCommit {
                    number: row.get(0)?,
                    run: row.get(1)?,
                    assistant: row.get(2)?,
                    is_undo: row.get(3)?,
                    at: Timestamp::from_microsecond(row.get(4)?)?,
                    steps: row.get(5)?,
                })
            });
            commits?.collect()
        })
    }
}
