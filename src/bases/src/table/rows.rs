//! Which files are a view's rows, and in which order.

use std::cmp::Ordering::Equal;
use std::collections::HashMap;

use protocol::{Error, Result};

use super::run::{Failures, Purpose, Run, refusal};
use crate::definition::{Filter, Ordering, View};
use crate::eval::{Scope, all};
use crate::failure::{Outcome, sentence};
use crate::files::FileId;
use crate::value::{SortKey, Value};

/// More rows would cost more to look at than to evaluate.
const MOST_CONFIRMED_ROWS: usize = 500;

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
            rows.extend((passes == Some(true)).then_some(file));
        }
        if rows.len() <= MOST_CONFIRMED_ROWS {
            rows.retain(|&file| self.files.is_still_visible(file));
        }
        match &failures.first {
            Some((file, message))
                if failures.count == files.len() && self.files.is_still_visible(*file) =>
            {
                return Err(Error::invalid(sentence(&format!(
                    "the filter fails for every file: {message}"
                ))));
            }
            _ => self.warn_of("The filter", "leaves them out", failures),
        }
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
        let keys_of = |by: &Ordering| {
            Ok((
                self.column(&by.column, &rows, Purpose::Order, |value| {
                    self.sort_key(&value)
                })?,
                by.descending,
            ))
        };
        let keys = sort.iter().map(keys_of).collect::<Result<Vec<_>>>()?;
        let Some((first, descending)) = keys.first() else {
            return Ok(rows);
        };
        // The keys of a large vault don't fit the processor's cache, so most comparisons go by
        // their ranks.
        let mut ranked: Vec<_> = first
            .iter()
            .map(|key| key.rank(*descending))
            .zip(0..)
            .collect();
        ranked.sort_by(|&((rank, is_exact), a): &(_, usize), &((other, _), b)| {
            let undecided = keys[usize::from(is_exact)..].iter();
            let mut orders =
                undecided.map(|(keys, descending)| keys[a].compare(&keys[b], *descending));
            rank.cmp(&other)
                .then_with(|| orders.find(|order| order.is_ne()).unwrap_or(Equal))
        });
        Ok(ranked
            .into_iter()
            .map(|(_, position)| rows[position])
            .collect())
    }

    fn grouped(&self, rows: &[FileId], by: &Ordering, view: &View) -> Result<Vec<FileId>> {
        let mut groups = Vec::<(Value, SortKey, Vec<FileId>)>::new();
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
            groups.push((value.clone(), self.sort_key(&value)?, Vec::new()));
            Ok(groups.len() - 1)
        })?;
        group_of_each
            .into_iter()
            .zip(rows)
            .for_each(|(group, &row)| groups[group].2.push(row));
        groups.sort_by(|a, b| a.1.compare(&b.1, by.descending));
        let Some(listed) = &view.group_order else {
            return Ok(groups.into_iter().flat_map(|group| group.2).collect());
        };

        let mut shown = Vec::new();
        let show = |json| {
            self.evaluator.start_row();
            let wanted = self.evaluator.decode(json, None, None)?;
            for (value, _, rows) in &mut groups {
                if self.evaluator.equals(value, &wanted)? || (value.is_empty() && wanted.is_empty())
                {
                    shown.append(rows);
                }
            }
            Ok(())
        };
        listed
            .iter()
            .try_for_each(show)
            .map_err(|failure| refusal("groupOrder", failure))?;
        Ok(shown)
    }

    fn sort_key(&self, value: &Value) -> Outcome<SortKey> {
        self.evaluator.budget.bytes(3 * value.weight())?;
        let key = SortKey::of(value);
        self.evaluator.budget.keep(key.weight()).map(|()| key)
    }
}
