//! One page of a view.

use jiff::ZonedDateTime;
use protocol::{Error, ErrorKind, Hint, Page, Result, Room, Table, TableRow, json_chars};
use serde_json::{Map, Value as Json, json};

use super::run::{Run, refusal};
use super::unknown;
use crate::budget::Budget;
use crate::definition::{Base, Choice, View};
use crate::eval::Evaluator;
use crate::failure::{Failure, Outcome, quoted};
use crate::files::{FileId, Files};
use crate::value::Value;

/// The least room that a reply must have left for each cell of a row.
const CELL_CHARS: usize = 16;
/// A row's keys.
const ROW_CHARS: usize = 60;

pub struct Query<'a> {
    pub view: Option<&'a str>,
    pub this: Option<FileId>,
    pub now: &'a ZonedDateTime,
    pub page: Page,
}

/// `bases` is the YAML of a `.base` file, or that of each of a note's code blocks.
pub fn table(bases: &[String], files: &dyn Files, query: &Query<'_>) -> Result<Table> {
    let Choice {
        names,
        name,
        base,
        view,
    } = &Choice::of(bases, query.view)?;
    if query.this.is_none() && (base.filter.uses_this() || view.filter.uses_this()) {
        return Err(Error::invalid("the filter uses `this`.").hint(Hint::NameThis));
    }
    let all = files.all();
    let evaluator = Evaluator::new(
        files,
        &base.formulas.parsed,
        query.this,
        query.now,
        Budget::new(all.len()),
    );
    let run = Run {
        evaluator,
        files,
        warnings: Vec::new().into(),
    };
    for warning in unknown::warning(base, view, files)
        .iter()
        .chain(&base.warnings)
        .chain(&view.warnings)
    {
        run.warn(warning.clone());
    }

    let rows = run.arranged(run.filtered(all, [&base.filter, &view.filter])?, view)?;
    let mut table = Table {
        views: names.clone(),
        view: name.to_owned(),
        columns: view
            .columns
            .iter()
            .map(|column| column.id.clone())
            .collect(),
        rows: Vec::new(),
        total: rows.len(),
        summaries: run.summaries(base, view, &rows, query.page.room / 4)?,
        next_offset: None,
        warnings: run.warnings.take(),
    };
    let page = query.page.beside(&table);
    run.evaluator.start_reply();
    let mut refused = None;
    (table.rows, table.next_offset) = page.cut_with(rows, |file| match refused {
        None => run
            .row(view, file, page.room)
            .unwrap_or_else(|error| refused.replace(error).and(None)),
        Some(_) => None,
    });
    refused
        .or_else(|| (page.room == 0).then(too_wide))
        .map_or(Ok(table), Err)
}

impl Run<'_> {
    fn summaries(
        &self,
        base: &Base,
        view: &View,
        rows: &[FileId],
        room: usize,
    ) -> Result<Map<String, Json>> {
        let mut summaries = Map::new();
        for (column, name) in &view.summaries {
            let value = self.json(self.summary(base, column, name, rows)?);
            let mut value = value
                .map_err(|failure| refusal(&format!("the summary {}", quoted(name)), failure))?;
            let share = Room::chars((room / view.summaries.len()).max(CELL_CHARS * 2));
            if share.share_among([&mut value]) {
                self.warn(format!(
                    "The summary of {} is too long, and was cut",
                    quoted(&column.id)
                ));
            }
            summaries.insert(column.id.clone(), value);
        }
        Ok(summaries)
    }

    /// None for a file that has vanished.
    fn row(&self, view: &View, file: FileId, room: usize) -> Result<Option<TableRow>> {
        let Some(path) = self.files.path(file) else {
            return Ok(None);
        };
        if !self.files.is_still_visible(file) {
            return Ok(None);
        }
        self.evaluator.start_row();
        let cell = |column| {
            self.json(self.cell(column, file))
                .map_err(|failure| refusal(&quoted(&column.id), failure))
        };
        let mut values = view.columns.iter().map(cell).collect::<Result<Vec<_>>>()?;
        let group = view
            .group_by
            .as_ref()
            .map(|by| cell(&by.column))
            .transpose()?;
        let mut group = group.filter(|group| ![Json::Null, json!(""), json!([])].contains(group));

        let room = room
            .checked_sub(json_chars(path) + ROW_CHARS)
            .filter(|room| room / CELL_CHARS > values.len());
        let room = Room::chars(room.ok_or_else(too_wide)?);
        let truncated = room.share_among(values.iter_mut().chain(&mut group));
        Ok(Some(TableRow {
            path: path.clone(),
            values,
            group,
            truncated,
        }))
    }

    fn json(&self, outcome: Outcome<Value>) -> Outcome<Json> {
        match outcome {
            Ok(value) => self
                .evaluator
                .budget
                .bytes(4 * value.weight())
                .map(|()| value.to_json()),
            Err(Failure::Error(message)) => Ok(json!({ "error": message })),
            Err(failure) => Err(failure),
        }
    }
}

fn too_wide() -> Error {
    ErrorKind::TooLarge
        .because("this view's names and columns leave no room for a row.")
        .hint(Hint::ListFewerColumns)
}
