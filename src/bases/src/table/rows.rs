//! Which files are a view's rows, and in which order.

use std::collections::HashMap;

use protocol::{Error, Result};
use serde_json::Value as Json;

use super::run::{Failures, Purpose, Run, refusal};
use crate::definition::{Filter, Ordering, View};
use crate::eval::{Scope, all};
use crate::failure::{Outcome, sentence};
use crate::files::FileId;
use crate::value::{SortKey, Value};

/// More rows would cost more to look at than to evaluate.
const MOST_CONFIRMED_ROWS: usize = 500;

/// The keys of all rows for one entry of `sort`.
struct SortColumn {
    keys: Vec<SortKey>,
    descending: bool,
}

/// A row as its first key ranks it.
struct RankedRow {
    position: usize,
    rank: u128,
    /// Whether an equal rank means an equal key.
    is_exact: bool,
}

struct Group {
    value: Value,
    key: SortKey,
    rows: Vec<FileId>,
}

impl Run<'_> {
    pub fn filtered(&self, files: Vec<FileId>, filters: [&Filter; 2]) -> Result<Vec<FileId>> {
        let mut rows = Vec::new();
        let mut failures = Failures::default();
        for &file in &files {
            self.evaluator.start_row();
            let passes = all(filters, |filter| {
                filter.passes(&self.evaluator, &Scope::of(file))
            });
            let passes = failures
                .sift(file, passes)
                .map_err(|failure| refusal("the filter", failure))?;
            if passes == Some(true) {
                rows.push(file);
            }
        }
        if rows.len() <= MOST_CONFIRMED_ROWS {
            rows.retain(|&file| self.files.is_still_visible(file));
        }
        if failures.count == files.len()
            && let Some((file, message)) = &failures.first
            && self.files.is_still_visible(*file)
        {
            let why = format!("the filter fails for every file: {message}");
            return Err(Error::invalid(sentence(&why)));
        }
        self.warn_of("The filter", "leaves them out", failures);
        Ok(rows)
    }

    /// As in Obsidian, the limit is taken before the rows are grouped.
    pub fn arranged(&self, rows: Vec<FileId>, view: &View) -> Result<Vec<FileId>> {
        let mut rows = self.sorted(rows, &view.sort)?;
        rows.truncate(view.limit.unwrap_or(usize::MAX));
        match &view.group_by {
            Some(group_by) => self.grouped(&rows, group_by, view),
            None => Ok(rows),
        }
    }

    /// Rows that tie stay in the order of their paths.
    fn sorted(&self, rows: Vec<FileId>, sort: &[Ordering]) -> Result<Vec<FileId>> {
        let mut columns = Vec::new();
        for by in sort {
            let keys = self.column(&by.column, &rows, Purpose::Order, |value| {
                self.sort_key(&value)
            })?;
            columns.push(SortColumn {
                keys,
                descending: by.descending,
            });
        }
        let Some((first, later)) = columns.split_first() else {
            return Ok(rows);
        };
        // The keys of a large vault don't fit the processor's cache, so most comparisons go by
        // their ranks.
        let mut ranked = Vec::with_capacity(rows.len());
        for (position, key) in first.keys.iter().enumerate() {
            let (rank, is_exact) = key.rank(first.descending);
            ranked.push(RankedRow {
                position,
                rank,
                is_exact,
            });
        }
        ranked.sort_by(|one, other| {
            let undecided = if one.is_exact { later } else { &columns };
            let by_keys = || compare_rows(undecided, one.position, other.position);
            one.rank.cmp(&other.rank).then_with(by_keys)
        });
        Ok(ranked.into_iter().map(|row| rows[row.position]).collect())
    }

    fn grouped(&self, rows: &[FileId], by: &Ordering, view: &View) -> Result<Vec<FileId>> {
        let mut groups = Vec::new();
        let mut known = HashMap::new();
        let group_of_each = self.column(&by.column, rows, Purpose::Order, |value| {
            let identity = self.evaluator.identity(&value)?;
            if let Some(&group) = known.get(&identity) {
                return Ok(group);
            }
            self.evaluator
                .budget
                .keep(value.weight() + identity.len())?;
            known.insert(identity, groups.len());
            let key = self.sort_key(&value)?;
            groups.push(Group {
                value,
                key,
                rows: Vec::new(),
            });
            Ok(groups.len() - 1)
        })?;
        for (group, &row) in group_of_each.into_iter().zip(rows) {
            groups[group].rows.push(row);
        }
        groups.sort_by(|one, other| one.key.compare(&other.key, by.descending));
        match &view.group_order {
            Some(listed) => self
                .rows_of_listed(groups, listed)
                .map_err(|failure| refusal("groupOrder", failure)),
            None => Ok(groups.into_iter().flat_map(|group| group.rows).collect()),
        }
    }

    /// The rows of the groups that `groupOrder` lists, in its order.
    fn rows_of_listed(&self, mut groups: Vec<Group>, listed: &[Json]) -> Outcome<Vec<FileId>> {
        let mut shown = Vec::new();
        for json in listed {
            self.evaluator.start_row();
            let wanted = self.evaluator.decode(json, None, None)?;
            for group in &mut groups {
                let are_both_empty = group.value.is_empty() && wanted.is_empty();
                if self.evaluator.equals(&group.value, &wanted)? || are_both_empty {
                    shown.append(&mut group.rows);
                }
            }
        }
        Ok(shown)
    }

    fn sort_key(&self, value: &Value) -> Outcome<SortKey> {
        self.evaluator.budget.bytes(3 * value.weight())?;
        let key = SortKey::of(value);
        self.evaluator.budget.keep(key.weight())?;
        Ok(key)
    }
}

/// Compares the rows at two positions. The first column that differs decides.
fn compare_rows(columns: &[SortColumn], one: usize, other: usize) -> std::cmp::Ordering {
    for column in columns {
        let order = column.keys[one].compare(&column.keys[other], column.descending);
        if order.is_ne() {
            return order;
        }
    }
    std::cmp::Ordering::Equal
}
