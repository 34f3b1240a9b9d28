//! What the steps of making one table share.

use std::cell::RefCell;

use protocol::{Error, ErrorKind, Hint, Result, words};

use crate::definition::Column;
use crate::eval::{Evaluator, Scope};
use crate::failure::{Failure, Outcome, fail, quoted, sentence};
use crate::files::{FileId, Files};
use crate::value::Value;

const MOST_WARNINGS: usize = 6;

pub struct Run<'a> {
    pub evaluator: Evaluator<'a>,
    pub files: &'a dyn Files,
    pub warnings: RefCell<Vec<String>>,
}

/// Why a column is evaluated for all rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To sort or group them. A column that always fails would leave them as they are, so it is
    /// refused.
    Order,
    Summary,
}

/// The files for which one filter or column failed.
#[derive(Default)]
pub struct Failures {
    pub count: usize,
    pub first: Option<(FileId, String)>,
}

impl Failures {
    /// None if it failed for this file.
    pub fn sift<T>(&mut self, file: FileId, outcome: Outcome<T>) -> Outcome<Option<T>> {
        match outcome {
            Err(Failure::Error(message)) => {
                self.count += 1;
                self.first.get_or_insert((file, message));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}

impl Run<'_> {
    pub fn cell(&self, column: &Column, file: FileId) -> Outcome<Value> {
        let formula = column.formula.as_ref().or_else(fail)?;
        self.evaluator.evaluate(&formula.expr, &Scope::of(file))
    }

    /// What `keep` makes of each row's value. A cell that fails counts as empty, with a warning.
    pub fn column<T>(
        &self,
        column: &Column,
        rows: &[FileId],
        purpose: Purpose,
        mut keep: impl FnMut(Value) -> Outcome<T>,
    ) -> Result<Vec<T>> {
        let name = quoted(&column.id);
        if let Err(problem) = &column.formula {
            return Err(refusal(&name, Failure::Error(problem.clone())));
        }
        let mut failures = Failures::default();
        let keep_cell = |&file: &FileId| {
            self.evaluator.start_row();
            self.evaluator.budget.steps(1)?;
            let value = failures.sift(file, self.cell(column, file))?;
            keep(value.unwrap_or_default())
        };
        let kept = rows
            .iter()
            .map(keep_cell)
            .collect::<Outcome<_>>()
            .map_err(|failure| refusal(&name, failure))?;
        let is_useless =
            purpose == Purpose::Order && rows.len() > 1 && failures.count == rows.len();
        if is_useless
            && let Some((file, message)) = &failures.first
            && self.files.is_still_visible(*file)
        {
            let why = format!("{name} fails for every row: {message}");
            return Err(Error::invalid(sentence(&why)));
        }
        self.warn_of(&name, "counts as empty there", failures);
        Ok(kept)
    }

    pub fn warn_of(&self, what: &str, effect: &str, failures: Failures) {
        if let Some((file, message)) = failures.first
            && let Some(path) = self.files.path(file)
            && self.files.is_still_visible(file)
        {
            let files = words::count(failures.count, "file");
            let path = quoted(path.as_str());
            self.warn(format!(
                "{what} failed for {files}, and {effect}. For {path}: {message}"
            ));
        }
    }

    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.borrow_mut();
        let warning = sentence(&warning);
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// The error for the whole call.
pub fn refusal(what: &str, failure: Failure) -> Error {
    match failure {
        Failure::OverBudget(reason) => ErrorKind::TooLarge
            .because(format!("{what} {reason}."))
            .hint(Hint::SimplifyBase),
        Failure::Error(message) => Error::invalid(sentence(&format!("{what} fails: {message}"))),
        Failure::NullArgument => Error::invalid(format!("{what} is given null.")),
    }
}
