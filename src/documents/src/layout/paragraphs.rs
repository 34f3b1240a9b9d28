//! Joining lines. A line that merely wrapped goes on after a space, so that a phrase is found
//! across the break.

use super::lines::Line;
use super::radicals::is_radical;
use super::words::{NARROWEST_SPACE, is_chinese_or_japanese};

/// From baseline to baseline.
const WIDEST_LEADING: f64 = 1.6;
/// A word processor's triple spacing. Lines this far apart are one paragraph only if they read as
/// one.
const LOOSEST_LEADING: f64 = 3.7;
/// A wider gap in a row parts cells.
const WIDEST_SPACE: f64 = 1.5;
/// Text is seldom wrapped to less.
const NARROWEST_COLUMN: f64 = 12.0;
/// How many lines before and after tell where the column ends.
const NEIGHBOURS: usize = 3;
const BULLETS: [&str; 7] = ["•", "-", "–", "*", "◦", "▪", "●"];
const HYPHENS: [char; 3] = ['-', '\u{ad}', '\u{2010}'];

pub fn join(lines: &[Line]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(last) = lines[..index].last() {
            let around =
                &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS)];
            end_line(&mut text, last, line, around);
        }
        text.push_str(&line.text);
    }
    text
}

fn end_line(text: &mut String, last: &Line, next: &Line, around: &[Line]) {
    let size = last.size.max(next.size);
    if last.is_level_with(next) {
        let gap = last.gap_to(next) / size;
        if gap > WIDEST_SPACE {
            text.push('\t');
        } else if gap.abs() > NARROWEST_SPACE {
            text.push(' ');
        }
        return;
    }
    let is_next_below = (0.0..WIDEST_LEADING).contains(&leading(last, next))
        || (is_loosely_spaced(last, next, around) && has_wrapped(last, next, around));
    let mut ending = last.text.chars().rev();
    if let Some(hyphen) = ending.next()
        && let Some(letter) = ending.next()
        && let Some(first) = next.text.chars().next()
        && HYPHENS.contains(&hyphen)
        && letter.is_alphabetic()
        && (first.is_lowercase() || (is_next_below && first.is_alphanumeric()))
    {
        // "Anglo-" and "Saxon" keep their hyphen.
        if first.is_alphabetic() && (!first.is_uppercase() || letter.is_uppercase()) {
            text.pop();
        }
    } else if !is_next_below && next.baseline < last.baseline && breaks_a_sentence(last, next) {
        text.push(' ');
    } else if !is_next_below {
        text.push_str("\n\n");
    } else if !has_wrapped(last, next, around) {
        text.push('\n');
    } else if !(last.text.ends_with(is_chinese_or_japanese)
        && next.text.starts_with(is_chinese_or_japanese))
    {
        text.push(' ');
    }
}

fn leading(upper: &Line, lower: &Line) -> f64 {
    (lower.baseline - upper.baseline) / upper.size.max(lower.size)
}

fn are_alike(one: &Line, other: &Line) -> bool {
    (one.size - other.size).abs() < 0.15 * one.size
}

/// Whether the wide gap between the two is the line spacing of this text, and not the space after a
/// paragraph.
fn is_loosely_spaced(last: &Line, next: &Line, around: &[Line]) -> bool {
    let gap = leading(last, next);
    if !(WIDEST_LEADING..LOOSEST_LEADING).contains(&gap) {
        return false;
    }
    let mut runs_on = false;
    let mut is_beside_tighter = false;
    for [upper, lower] in around.array_windows() {
        if upper.is_level_with(lower) || !are_alike(upper, lower) {
            continue;
        }
        let ratio = leading(upper, lower) / gap;
        let is_adjacent = std::ptr::eq(lower, last) || std::ptr::eq(upper, next);
        is_beside_tighter |= is_adjacent && (0.0..0.85).contains(&ratio);
        runs_on |= (0.9..1.1).contains(&ratio) && ends_in_mid_sentence(upper);
    }
    breaks_a_sentence(last, next) || (runs_on && !is_beside_tighter)
}

fn ends_in_mid_sentence(line: &Line) -> bool {
    let leads_on = |c: char| {
        c.is_alphanumeric() || is_radical(c) || HYPHENS.contains(&c) || ",;，、،".contains(c)
    };
    line.width() > NARROWEST_COLUMN * line.size && line.text.ends_with(leads_on)
}

fn breaks_a_sentence(last: &Line, next: &Line) -> bool {
    last.width() > NARROWEST_COLUMN * last.size
        && last.text.ends_with(|c: char| c.is_alphabetic() || c == ',')
        && next.text.starts_with(char::is_lowercase)
}

/// Whether the first word of `next` had no room on `last`, or nearly so and in the middle of a
/// sentence.
fn has_wrapped(last: &Line, next: &Line, around: &[Line]) -> bool {
    let reach = NEIGHBOURS as f64 * WIDEST_LEADING.max(leading(last, next)) * last.size;
    let is_near = |line: &&Line| (line.baseline - last.baseline).abs() < reach;
    let column = around
        .iter()
        .filter(is_near)
        .filter(|line| line.gap_to(last) < 0.0 || line.gap_to(next) < 0.0);
    let width = column.clone().map(Line::width).fold(0.0, f64::max);
    let right = column.map(|line| line.right).fold(f64::MIN, f64::max);
    let first_word = next
        .text
        .split(|c| c == ' ' || is_chinese_or_japanese(c))
        .next()
        .unwrap_or_default();
    // With some room to spare, for the space and for wide letters.
    let needed_characters = first_word.chars().count() + 3;
    let needed = next.width() * needed_characters as f64 / next.text.chars().count() as f64;
    let is_item_number =
        first_word.starts_with(|c: char| c.is_ascii_digit()) && first_word.ends_with(['.', ')']);
    let is_list_item = is_item_number || BULLETS.contains(&first_word);
    let is_beside = |cell: &Line, line: &Line| {
        cell.is_level_with(line) && cell.gap_to(line) > WIDEST_SPACE * line.size
    };
    let is_row = around
        .iter()
        .any(|cell| is_beside(cell, last) || is_beside(cell, next));
    let is_full = last.right + needed > right
        || (last.width() > 0.75 * width && breaks_a_sentence(last, next));
    width > NARROWEST_COLUMN * last.size
        && is_full
        && are_alike(last, next)
        && !is_list_item
        && !is_row
}
