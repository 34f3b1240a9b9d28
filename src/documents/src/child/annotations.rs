//! What a reader has highlighted on a page, or written on it.

use hayro_interpret::TransformExt;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, Point, Rect};

use super::characters::decode;
use crate::layout::{self, Glyph};
use crate::{Annotation, limits};

/// From here on, Unicode has the scripts that put no space between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
const FIRST_HANGUL: char = '\u{ac00}';

/// In the order of the page's text, with those last that mark no words.
pub fn on(page: &Page<'_>, number: usize, glyphs: &[Glyph]) -> Vec<Annotation> {
    let top_down = page.initial_transform(true).to_kurbo();
    let listed = page.raw().get::<Array<'_>>("Annots").unwrap_or_default();
    let mut areas_left = limits::PAGE_MARKED_AREAS;
    let mut found = Vec::new();
    for entry in listed.iter::<Dict<'_>>() {
        let comment = comment_of(&entry);
        let kind = entry.get::<Name<'_>>("Subtype");
        let mut areas = match kind.as_ref().map(Name::as_str) {
            Some("Highlight" | "Underline" | "Squiggly") => marked_areas(&entry, top_down),
            // Without its comment, text that was struck out would pass for a highlight.
            Some("StrikeOut") if comment.is_some() => marked_areas(&entry, top_down),
            Some("Link" | "Popup" | "Widget") => continue,
            _ => Vec::new(),
        };
        areas.truncate(areas_left);
        areas_left -= areas.len();
        let text = words_in(&areas, glyphs);
        if text.is_empty() && comment.is_none() {
            continue;
        }
        let is_in_first_area = |glyph: &Glyph| areas[0].contains(glyph.middle());
        let mut place = None;
        if !areas.is_empty() {
            place = glyphs.iter().position(is_in_first_area);
        }
        let annotation = Annotation {
            page: number,
            text,
            comment,
        };
        found.push((place.unwrap_or(usize::MAX), annotation.shortened()));
    }
    found.sort_by_key(|(place, _)| *place);
    found
        .into_iter()
        .map(|(_, annotation)| annotation)
        .collect()
}

fn comment_of(entry: &Dict<'_>) -> Option<String> {
    let written = decode(entry.get::<PdfString<'_>>("Contents")?.as_bytes());
    let comment = layout::cleaned(&written.replace("\r\n", "\n").replace('\r', "\n"));
    (!comment.is_empty()).then_some(comment)
}

/// One for each marked line. Programs list the corners in different orders.
fn marked_areas(entry: &Dict<'_>, top_down: Affine) -> Vec<Rect> {
    let points = |key: &str| {
        let listed = entry.get::<Array<'_>>(key).unwrap_or_default();
        let numbers: Vec<f64> = listed.iter::<f64>().collect();
        let (pairs, _odd_number) = numbers.as_chunks();
        let on_page = |&[x, y]: &[f64; 2]| top_down * Point::new(x, y);
        pairs.iter().map(on_page).collect::<Vec<Point>>()
    };
    let corners = points("QuadPoints");
    let (quads, _other_corners) = corners.as_chunks();
    let around = |&[a, b, c, d]: &[Point; 4]| Rect::from_points(a, b).union_pt(c).union_pt(d);
    match points("Rect")[..] {
        [from, to] if quads.is_empty() => vec![Rect::from_points(from, to)],
        _ => quads.iter().map(around).collect(),
    }
}

/// Each area is laid out alone, since the ends of two lines would look like two columns.
fn words_in(areas: &[Rect], glyphs: &[Glyph]) -> String {
    let mut words = String::new();
    for area in areas {
        let inside = glyphs.iter().filter(|glyph| area.contains(glyph.middle()));
        let text = layout::text_of(inside.cloned().collect());
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        join_lines(&mut words, &line);
    }
    words
}

fn join_lines(words: &mut String, line: &str) {
    let is_ideograph = |character: char| (FIRST_IDEOGRAPH..FIRST_HANGUL).contains(&character);
    let before_hyphen = words.strip_suffix('-').unwrap_or_default();
    if before_hyphen.ends_with(char::is_alphabetic) && line.starts_with(char::is_lowercase) {
        words.pop();
    } else if !words.is_empty() && !line.is_empty() && !line.starts_with(is_ideograph) {
        words.push(' ');
    }
    words.push_str(line);
}
