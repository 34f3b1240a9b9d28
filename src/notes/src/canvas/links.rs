//! Where a canvas refers to other files: its file cards and group backgrounds, and the Markdown of
//! its text cards.

use std::ops::Range;

use super::spans::Spans;
use crate::lines::slice;
use crate::quoted::{Quoting, Unquoted};
use crate::{Link, LinkStyle};

/// With the backgrounds. Empty unless the text is JSON.
pub fn file_cards(text: &str) -> Vec<Link> {
    values_of(text, &["file", "background"])
        .map(|value| card(text, value))
        .collect()
}

/// The JSON strings, each without its quotes.
pub fn text_cards(text: &str) -> impl Iterator<Item = Range<usize>> {
    values_of(text, &["text"])
}

fn values_of(text: &str, keys: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let fields = Spans::of(text).unwrap_or_default().strings.into_iter();
    let wanted = fields.filter(move |field| field.list == "nodes" && keys.contains(&field.key));
    wanted
        .map(|field| field.value)
        .filter(|value| !value.is_empty())
}

fn card(text: &str, range: Range<usize>) -> Link {
    let path = Unquoted::new(slice(text, range.clone()), Quoting::Double).text;
    Link {
        target: format!("/{path}"),
        subpath: None,
        target_range: range.clone(),
        range,
        style: LinkStyle::Card,
        quoting: Some(Quoting::Double),
    }
}
