//! The table that a new row belongs to.

use std::ops::Range;

use super::joining::Above;
use crate::lines::{lines, slice};
use crate::parts::{BlockKind, TopBlock};
use crate::structure::Structure;

/// Where `rows` go: after the last table in `range` that is as wide as they are, or else after the
/// last table. None if they are no rows, or there is no table.
pub fn end_for_rows(
    text: &str,
    structure: &Structure,
    range: Range<usize>,
    rows: &str,
) -> Option<usize> {
    let first_row = lines(rows).next().filter(|row| row.contains('|'))?;
    let mut tables_from_last = structure
        .found
        .top_blocks
        .iter()
        .rev()
        .filter(|block| block.kind == BlockKind::Table && range.contains(&block.range.start))
        .filter(|table| !structure.is_in_comment(table.range.start))
        .map(|table| only_rows(text, table));
    let takes_rows = |table: &TopBlock| Above::new(text, structure, table).takes_as_row(rows);
    let is_as_wide = |table: &TopBlock| {
        let header = lines(slice(text, table.range.clone())).next();
        header.map(cells) == Some(cells(first_row))
    };
    if let Some(table) = tables_from_last.clone().filter(is_as_wide).find(takes_rows) {
        return Some(table.range.end);
    }
    // Without its outer bars, a line of another width may be prose.
    if !first_row.trim_start().starts_with('|') {
        return None;
    }
    tables_from_last
        .find(takes_rows)
        .map(|table| table.range.end)
}

/// In a row, the bar of `[[Note|text]]` would end the cell. The lines after the rows stay as they
/// are.
pub fn with_escaped_links(rows: &str) -> String {
    let mut escaped = String::new();
    let mut is_row = true;
    for line in lines(rows) {
        is_row &= line.contains('|');
        for piece in line.split_inclusive("]]") {
            match piece.rsplit_once("[[") {
                Some((before, link)) if is_row && link.ends_with("]]") => {
                    let link = link.replace("\\|", "|").replace('|', "\\|");
                    escaped.extend([before, "[[", &link]);
                }
                _ => escaped.push_str(piece),
            }
        }
    }
    escaped
}

/// To the parser, a sentence or block id right below a table is one of its rows.
fn only_rows(text: &str, table: &TopBlock) -> TopBlock {
    let all: Vec<_> = lines(slice(text, table.range.clone())).collect();
    let others: usize = all
        .iter()
        .rev()
        .take_while(|line| !line.contains('|'))
        .map(|line| line.len())
        .sum();
    TopBlock {
        kind: table.kind,
        range: table.range.start..table.range.end - others,
    }
}

fn cells(row: &str) -> usize {
    row.replace("\\|", "")
        .trim()
        .trim_matches('|')
        .split('|')
        .count()
}
