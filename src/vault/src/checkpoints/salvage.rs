//! Putting a sound file in the place of a damaged one, with all of it that can still be read.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the checkpoints' files"
)]

use std::fs::File;
use std::os::unix::fs::FileExt;

use jiff::Timestamp;
use protocol::{MAIN_VAULT, USER};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Params, Row, params, params_from_iter};

use super::clock::carry_clock;
use super::contents::note_uses;
use super::failure::{Failure, unless_damaged};
use super::files::Files;
use super::header::copy_if_wrong;
use super::history::{RUN, stored_run};
use super::open::{Journal, Open, write_back_on_close};
use super::pieces::release_unused;
use super::schema::ORDER_RUNS;
use crate::plan::Step;

/// Each with the number that its rows are stored by. `runs` has none, and `uses` follows from
/// `commits`.
const NUMBERED_TABLES: [(&str, &str); 6] = [
    ("commits", "number"),
    ("reversals", "number"),
    ("receipts", "number"),
    ("pieces", "id"),
    ("parts", "whole"),
    ("contents", "rowid"),
];

/// A commit's number is a time, and no clock has given a time past this.
const LAST_NUMBER: i64 = 1 << 53;

const DROP_LOOSE_ROWS: &str = "
    DELETE FROM reversals WHERE number NOT IN (SELECT number FROM commits)
        OR by_number NOT IN (SELECT number FROM commits)
        OR position NOT BETWEEN 0 AND 0xffffffff OR by_position NOT BETWEEN 0 AND 0xffffffff;
    DELETE FROM parts WHERE whole NOT IN (SELECT id FROM pieces)
        OR part NOT IN (SELECT id FROM pieces);";

/// No connection to `files` may be open. After a failure they are as they were.
pub fn salvage(files: &Files) -> Result<(), Failure> {
    read_through(files)?;
    let successor = files.successor();
    successor.remove()?;
    let replaced =
        rebuild_past_header(files, &successor).and_then(|()| Ok(files.replace_with(&successor)?));
    let _ = successor.remove();
    replaced
}

fn rebuild_past_header(files: &Files, successor: &Files) -> Result<(), Failure> {
    let copy = files.working_copy();
    copy.remove()?;
    let rebuilt = match copy_if_wrong(files, &copy) {
        Ok(true) => rebuild(&copy, successor),
        Ok(false) => rebuild(files, successor),
        Err(cause) => Err(cause.into()),
    };
    let _ = copy.remove();
    rebuilt
}

/// SQLite calls a file damaged when its disk fails to read. That may pass, and must not cost the
/// history.
fn read_through(files: &Files) -> Result<(), Failure> {
    let file = File::open(&files.main)?;
    let mut buffer = vec![0; 1 << 20];
    let mut offset = 0;
    loop {
        match file.read_at(&mut buffer, offset)? {
            0 => return Ok(()),
            bytes => offset += bytes as u64,
        }
    }
}

fn rebuild(files: &Files, successor: &Files) -> Result<(), Failure> {
    let old = Connection::open(&files.main)?;
    write_back_on_close(&old, false);
    // With this, SQLite reads a file that is shorter than its header says.
    unless_damaged(
        old.execute_batch("PRAGMA writable_schema = ON")
            .map_err(Failure::from),
    )?;
    let open = Open::connect(successor, Journal::Memory)?;
    let new = &open.connection;
    new.execute_batch("PRAGMA foreign_keys = OFF; BEGIN")?;
    for (table, key) in NUMBERED_TABLES {
        Table::new(&old, new, table)?.copy_all(key)?;
    }
    mend_commits(new)?;
    copy_runs(&old, new)?;
    carry_clock(&old, new)?;
    new.execute_batch(DROP_LOOSE_ROWS)?;
    new.execute_batch(ORDER_RUNS)?;
    release_unused(new)?;
    Ok(new.execute_batch("COMMIT")?)
}

/// One table, in the damaged file and in the new one.
struct Table<'a> {
    old: &'a Connection,
    new: &'a Connection,
    name: &'a str,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    declared_type: String,
}

impl<'a> Table<'a> {
    fn new(old: &'a Connection, new: &'a Connection, name: &'a str) -> Result<Self, Failure> {
        let mut query = new.prepare("SELECT name, type FROM pragma_table_info(?)")?;
        let columns = query.query_map([name], |row| {
            Ok(Column {
                name: row.get(0)?,
                declared_type: row.get(1)?,
            })
        })?;
        Ok(Self {
            old,
            new,
            name,
            columns: columns.collect::<Result<_, _>>()?,
        })
    }

    /// Where a page can't be read, the copy leaps ever further to find a readable page, and reads
    /// backwards from there.
    fn copy_all(&self, key: &str) -> Result<(), Failure> {
        let select = format!("SELECT *, {key} FROM {} NOT INDEXED", self.name);
        let forwards = format!("{select} WHERE {key} >= ? ORDER BY {key}");
        let backwards = format!("{select} WHERE {key} > ? AND {key} < ? ORDER BY {key} DESC");
        let mut reached: i64 = 0;
        let mut leap: i64 = 1;
        while let Some(start) = reached
            .checked_add(leap)
            .filter(|start| *start < LAST_NUMBER)
        {
            self.copy(&backwards, [reached, start], |_| {})?;
            let mut last = reached;
            if self.copy(&forwards, [start], |key| last = last.max(key))? {
                break;
            }
            leap = if last > reached {
                1
            } else {
                leap.saturating_mul(2)
            };
            reached = last;
        }
        Ok(())
    }

    /// `select` gives a row's columns and then its key. Returns whether it came to its end.
    fn copy(
        &self,
        select: &str,
        arguments: impl Params,
        mut copied: impl FnMut(i64),
    ) -> Result<bool, Failure> {
        let copy_rows = || {
            let mut query = self.old.prepare_cached(select)?;
            // Later versions have only added columns, which then take their defaults.
            let width = query.column_count() - 1;
            let columns = &self.columns[..width.min(self.columns.len())];
            let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
            let slots = vec!["?"; columns.len()].join(", ");
            let sql = format!(
                "INSERT OR IGNORE INTO {} ({}) VALUES ({slots})",
                self.name,
                names.join(", ")
            );
            let mut insert = self.new.prepare_cached(&sql)?;
            let mut rows = query.query(arguments)?;
            while let Some(row) = rows.next()? {
                if let Some(values) = well_typed(row, columns) {
                    insert.execute(params_from_iter(values))?;
                }
                copied(row.get(width).unwrap_or_default());
            }
            Ok(())
        };
        Ok(unless_damaged(copy_rows())?.is_some())
    }
}

fn well_typed(row: &Row, columns: &[Column]) -> Option<Vec<rusqlite::types::Value>> {
    let value = |(position, column): (usize, &Column)| match (
        row.get_ref(position).ok()?,
        &*column.declared_type,
    ) {
        (ValueRef::Null, _) => Some(rusqlite::types::Value::Null),
        (ValueRef::Integer(number), "INTEGER") => Some(number.into()),
        (ValueRef::Text(text), "TEXT") => Some(str::from_utf8(text).ok()?.to_owned().into()),
        (ValueRef::Blob(bytes), "BLOB") => Some(bytes.to_vec().into()),
        _ => None,
    };
    columns.iter().enumerate().map(value).collect()
}

/// Drops the commits that make no sense, and notes the contents that the others need.
fn mend_commits(new: &Connection) -> Result<(), Failure> {
    new.execute(
        "DELETE FROM commits WHERE number >= ? OR reached NOT BETWEEN 0 AND 0xffffffff",
        [LAST_NUMBER],
    )?;
    let mut senseless = Vec::new();
    let mut query = new.prepare("SELECT number, at, steps FROM commits")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let number: i64 = row.get(0)?;
        let has_time = Timestamp::from_microsecond(row.get(1)?).is_ok();
        match serde_json::from_str::<Vec<Step>>(row.get_ref(2)?.as_str()?) {
            Ok(steps) if has_time => note_uses(new, number, &steps)?,
            _ => senseless.push(number),
        }
    }
    for number in senseless {
        new.execute("DELETE FROM commits WHERE number = ?", [number])?;
    }
    Ok(())
}

/// A commit whose run can't be read gets a new run of the user's, so that it can still be taken
/// back.
fn copy_runs(old: &Connection, new: &Connection) -> Result<(), Failure> {
    let runs = Table::new(old, new, "runs")?;
    let mut query = new.prepare("SELECT DISTINCT run FROM commits")?;
    let ids: Vec<String> = query
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let mut copied = new.prepare(&format!("{RUN} WHERE id = ?"))?;
    let mut stand_in = new.prepare(
        "INSERT OR REPLACE INTO runs (id, vault, title, program, started_at, changed_at,
            is_undo, assistant, vault_name)
        SELECT run, vault, '', '', min(at), max(at), 0, ?, ? FROM commits WHERE run = ?",
    )?;
    for id in ids {
        runs.copy("SELECT *, 0 FROM runs WHERE id = ?", [&id], |_| {})?;
        let is_readable = copied
            .query_and_then([&id], stored_run)?
            .any(|run| run.is_ok());
        if !is_readable {
            stand_in.execute(params![USER, MAIN_VAULT, id])?;
        }
    }
    Ok(())
}
