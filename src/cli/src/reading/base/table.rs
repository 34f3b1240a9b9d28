//! A base's rows: aligned on a terminal, and whole, between tabs, in a pipe.

use std::io::IsTerminal;

use itertools::Itertools;
use protocol::text::{printable_line, shorten};
use protocol::{Table, TableRow};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::output::{FAINT, Line, NAME, STRONG, remark, say};
use crate::{Result, words};

const CELL_CHARS: usize = 48;
const GAP: usize = 2;

pub fn print(table: &Table) -> Result<()> {
    let mut grid = vec![header(table)];
    grid.extend(table.rows.iter().map(cells));
    for cell in grid.iter_mut().flatten() {
        *cell = printable_line(cell);
    }
    let lines = if std::io::stdout().is_terminal() {
        aligned(&grid)
    } else {
        tabbed(&grid)
    };

    let mut lines = lines.into_iter();
    say(Line::styled(STRONG, lines.next().unwrap_or_default()))?;
    let is_grouped = table.rows.iter().any(|row| row.group.is_some());
    let mut last_group = None;
    for (row, line) in table.rows.iter().zip(lines) {
        let group = row.group.as_ref().map_or("(empty)".to_owned(), in_words);
        if is_grouped && last_group.as_ref() != Some(&group) {
            say(Line::styled(NAME, format!("# {group}")))?;
            last_group = Some(group);
        }
        say(line)?;
    }
    for (column, value) in &table.summaries {
        say(Line::styled(STRONG, format!("{column}: ")).and(in_words(value)))?;
    }
    remark(Line::styled(FAINT, footer(table)));
    Ok(())
}

/// A view without columns shows each row's path.
fn header(table: &Table) -> Vec<String> {
    if table.columns.is_empty() {
        vec!["file.path".to_owned()]
    } else {
        table.columns.clone()
    }
}

fn cells(row: &TableRow) -> Vec<String> {
    if row.values.is_empty() {
        vec![row.path.to_string()]
    } else {
        row.values.iter().map(in_words).collect()
    }
}

fn footer(table: &Table) -> String {
    let shown = table.rows.len();
    let mut footer = if shown == table.total {
        format!("{}.", words::count(shown, "row"))
    } else {
        format!("{shown} of {} rows.", table.total)
    };
    let other_views = table
        .views
        .iter()
        .filter(|name| **name != table.view)
        .join(", ");
    if !other_views.is_empty() {
        footer += &format!(" Other views: {other_views}.");
    }
    footer
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).join(", "),
        _ if let Some(error) = value["error"].as_str() => format!("error: {error}"),
        _ => value.to_string(),
    }
}

fn tabbed(grid: &[Vec<String>]) -> Vec<String> {
    grid.iter().map(|cells| cells.join("\t")).collect()
}

fn aligned(grid: &[Vec<String>]) -> Vec<String> {
    let columns = grid.iter().map(Vec::len).max().unwrap_or_default();
    let mut widths = vec![0; columns];
    for cells in grid {
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = shorten(cell, CELL_CHARS).width().max(*width);
        }
    }
    grid.iter()
        .map(|cells| aligned_line(cells, &widths))
        .collect()
}

/// The last column is never cut, because nothing after it has to line up.
fn aligned_line(cells: &[String], widths: &[usize]) -> String {
    let Some((last, before)) = cells.split_last() else {
        return String::new();
    };
    let mut line = String::new();
    for (cell, width) in before.iter().zip(widths) {
        let cell = shorten(cell, CELL_CHARS);
        line += &cell;
        line += &" ".repeat(width + GAP - cell.width());
    }
    line += last;
    line.trim_end().to_owned()
}
