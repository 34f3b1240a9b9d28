//! Each commit's steps and contents, saved before it begins. They serve crash recovery and undo alike.

mod commits;
mod contents;
mod database;
mod history;
mod pieces;
mod pruning;
mod schema;

use std::path::Path;

pub use commits::StoredCommit;
use consent::AssistantId;
use contents::{delete_commit, save_contents};
use database::Database;
pub use history::StoredRun;
use jiff::Timestamp;
use protocol::Result;
use rusqlite::{Connection, params};

use crate::plan::{Plan, Step, Undone};

type Failure = Box<dyn std::error::Error>;

#[derive(Debug)]
pub struct Checkpoints(Database);

#[derive(Debug)]
pub struct Commit {
    pub number: i64,
    /// Part of the names of its temporary files.
    pub token: String,
    pub steps: Vec<Step>,
    /// No step from this position on has begun.
    pub reached: usize,
    pub done: bool,
}

/// The run that a commit belongs to.
#[derive(Debug, Clone, Default)]
pub struct RunLabel {
    pub id: String,
    pub title: String,
    pub program: String,
    pub assistant: AssistantId,
    pub vault_name: String,
    pub is_undo: bool,
    pub undoes: Undone,
}

impl Checkpoints {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self(Database::in_folder(state_folder))
    }

    /// Makes a run known that has changed nothing, so that it can still be asked about.
    pub fn note_run(&self, vault: &str, run: &RunLabel) -> Result<()> {
        self.0.write(|database| save_run(database, vault, run).and_then(|()| mark_undone(database, run)))
    }

    pub fn begin(&self, vault: &str, run: &RunLabel, plan: &Plan, token: String, reached: usize) -> Result<Commit> {
        self.0.write(|database| {
            save_run(database, vault, run)?;
            let (steps, now) = (serde_json::to_string(&plan.steps)?, Timestamp::now().as_microsecond());
            let number = database
                .prepare_cached("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, 0, ?, ?)")?
                .insert(params![run.id, vault, token, reached as i64, steps, now])?;
            save_contents(database, number, plan)?;
            Ok(Commit { number, token: token.clone(), steps: plan.steps.clone(), reached, done: false })
        })
    }

    pub fn reach(&self, commit: i64, reached: usize) -> Result<()> {
        let sql = "UPDATE commits SET reached = ? WHERE number = ?";
        self.0.write(|database| Ok(database.prepare_cached(sql)?.execute([reached as i64, commit]).map(drop)?))
    }

    pub fn finish(&self, commit: i64, run: &RunLabel) -> Result<()> {
        self.0.write(|database| {
            database.prepare_cached("UPDATE commits SET done = 1 WHERE number = ?")?.execute([commit])?;
            for ((number, position), own) in &run.undoes.steps {
                let sql = "INSERT INTO reversals SELECT number, ?, ?, ? FROM commits WHERE number = ?";
                database.prepare_cached(sql)?.execute(params![position, commit, *own as i64, number])?;
            }
            mark_undone(database, run)
        })
    }

    /// Ends a commit that was taken back, but for the steps that `stayed`.
    pub fn abandon(&self, commit: i64, stayed: &[Step]) -> Result<()> {
        self.0.write(|database| {
            if stayed.is_empty() {
                delete_commit(database, commit)?;
            } else {
                let steps = serde_json::to_string(stayed)?;
                database.execute("UPDATE commits SET done = 1, steps = ? WHERE number = ?", params![steps, commit])?;
            }
            Ok(())
        })
    }

    /// A vault's newest commit if that is unfinished, as no other can be, and then up to `done` finished ones.
    pub fn last_commits(&self, vault: &str, mut done: usize) -> Result<Vec<Commit>> {
        let sql = "SELECT number, token, reached, done, steps FROM commits WHERE vault = ? ORDER BY number DESC";
        self.0.read(|database| {
            let mut query = database.prepare_cached(sql)?;
            let (mut rows, mut commits) = (query.query([vault])?, Vec::new());
            while let Some(row) = rows.next()? {
                let (reached, is_done): (u32, bool) = (row.get(2)?, row.get(3)?);
                let Some(left) = done.checked_sub(is_done.into()) else { break };
                done = left;
                let (number, token, steps) =
                    (row.get(0)?, row.get(1)?, serde_json::from_str(row.get_ref(4)?.as_str()?)?);
                commits.push(Commit { number, token, steps, reached: reached as usize, done: is_done });
            }
            Ok(commits)
        })
    }
}

fn mark_undone(database: &Connection, run: &RunLabel) -> Result<(), Failure> {
    for undone in &run.undoes.runs {
        database.execute("UPDATE runs SET undone_by = coalesce(undone_by, ?) WHERE id = ?", [&run.id, undone])?;
        // Undoing an undo brings back what that took away.
        database.execute("UPDATE runs SET undone_by = NULL WHERE undone_by = ?", [undone])?;
    }
    Ok(())
}

fn save_run(database: &Connection, vault: &str, run: &RunLabel) -> Result<(), Failure> {
    let sql = "INSERT INTO runs (id, vault, title, program, started_at, changed_at, is_undo,
            assistant, assistant_token, vault_name)
        VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8, ?9)
        ON CONFLICT DO UPDATE SET changed_at = ?5, vault = ?2, kept = 0, undone_by = NULL";
    let now = Timestamp::now().as_microsecond();
    let RunLabel { id, title, program, assistant: AssistantId { name, token }, vault_name, is_undo, .. } = run;
    database.prepare_cached(sql)?.execute(params![id, vault, title, program, now, is_undo, name, token, vault_name])?;
    Ok(())
}
