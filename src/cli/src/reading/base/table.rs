//! A base's rows: aligned on a terminal, and whole, between tabs, in a pipe.

use std::io::IsTerminal;

use itertools::Itertools;
use protocol::text::{printable_line, shorten};
use serde::Deserialize;
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

use crate::Result;
use crate::output::{FAINT, Line, NAME, STRONG, remark, say};

const CELL_CHARS: usize = 48;

#[derive(Deserialize)]
pub struct Table {
    views: Vec<String>,
    view: String,
    columns: Vec<String>,
    rows: Vec<Row>,
    total: usize,
    summaries: Map<String, Value>,
}

#[derive(Deserialize)]
struct Row {
    path: String,
    values: Vec<Value>,
    group: Option<Value>,
}

impl Table {
    pub fn print(&self) -> Result<()> {
        let header = if self.columns.is_empty() {
            vec!["file.path".to_owned()]
        } else {
            self.columns.clone()
        };
        let cells = |row: &Row| match &row.values[..] {
            [] => vec![row.path.clone()],
            values => values.iter().map(words).collect(),
        };
        let mut lines: Vec<_> = std::iter::once(header)
            .chain(self.rows.iter().map(cells))
            .collect();
        lines
            .iter_mut()
            .flatten()
            .for_each(|cell| *cell = printable_line(cell));
        let mut lines = if std::io::stdout().is_terminal() {
            aligned(&lines)
        } else {
            tabbed(&lines)
        }
        .into_iter();

        say(Line::styled(STRONG, lines.next().unwrap_or_default()))?;
        let mut group = None;
        let is_grouped = self.rows.iter().any(|row| row.group.is_some());
        for (row, line) in self.rows.iter().zip(lines) {
            let name = row
                .group
                .as_ref()
                .map_or_else(|| "(empty)".to_owned(), words);
            if is_grouped && group.replace(name.clone()).as_ref() != Some(&name) {
                say(Line::styled(NAME, format!("# {name}")))?;
            }
            say(line)?;
        }
        for (column, value) in &self.summaries {
            say(Line::styled(STRONG, format!("{column}: ")).and(words(value)))?;
        }
        remark(Line::styled(FAINT, self.footer()));
        Ok(())
    }

    fn footer(&self) -> String {
        let count = match (self.rows.len(), self.total) {
            (1, 1) => "1 row.".to_owned(),
            (shown, total) if shown == total => format!("{total} rows."),
            (shown, total) => format!("{shown} of {total} rows."),
        };
        match self
            .views
            .iter()
            .filter(|name| **name != self.view)
            .join(", ")
        {
            others if others.is_empty() => count,
            others => format!("{count} Other views: {others}."),
        }
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).join(", "),
        _ => value["error"]
            .as_str()
            .map_or_else(|| value.to_string(), |error| format!("error: {error}")),
    }
}

fn tabbed(lines: &[Vec<String>]) -> Vec<String> {
    lines.iter().map(|cells| cells.join("\t")).collect()
}

/// The last column is never cut, since nothing after it has to line up.
fn aligned(lines: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        lines
            .iter()
            .filter_map(|cells| cells.get(column))
            .map(|cell| shorten(cell, CELL_CHARS).width())
            .max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |cells: &Vec<String>| {
        let Some((last, before)) = cells.split_last() else {
            return String::new();
        };
        let padded = before
            .iter()
            .map(|cell| shorten(cell, CELL_CHARS))
            .zip(&widths);
        let padded =
            padded.map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        (padded.collect::<String>() + last).trim_end().to_owned()
    };
    lines.iter().map(line).collect()
}
