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
    let blocks = structure.found.top_blocks.iter().rev();
    let tables =
        blocks.filter(|block| block.kind == BlockKind::Table && range.contains(&block.range.start));
    let tables = tables.filter(|table| !structure.is_in_comment(table.range.start));
    let mut tables = tables.map(|table| only_rows(text, table));
    let takes_rows = |table: &TopBlock| Above::new(text, structure, table).takes_as_row(rows);
    let is_as_wide = |table: &TopBlock| {
        lines(slice(text, table.range.clone())).next().map(cells) == Some(cells(first_row))
    };
    let as_wide = tables.clone().filter(is_as_wide).find(takes_rows);
    // Without its outer bars, a line of another width may be prose.
    let any = || {
        if first_row.trim_start().starts_with('|') {
            tables.find(takes_rows)
        } else {
            None
        }
    };
    as_wide.or_else(any).map(|table| table.range.end)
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
                    escaped.extend([before, "[[", &link.replace("\\|", "|").replace('|', "\\|")]);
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
