//! Finding the view that a request names, among the bases of one file.

use std::collections::HashMap;

use protocol::text::fold_name;
use protocol::{Error, ErrorKind, Result};
use serde_json::json;

use super::base::{Base, MOST_BYTES, mended, view_names};
use super::view::View;
use crate::failure::{quoted, sentence};

/// A longer call would be cut in an error's message.
const MOST_ADVISED_BYTES: usize = 4_000;

pub struct Choice {
    /// Of all views. The second of one name is `Table (2)`.
    pub names: Vec<String>,
    pub name: String,
    pub base: Base,
    pub view: View,
}

impl Choice {
    /// The first view, unless one is `wanted`.
    pub fn of(bases: &[String], wanted: Option<&str>) -> Result<Self> {
        if bases.iter().map(String::len).sum::<usize>() > MOST_BYTES {
            return Err(ErrorKind::TooLarge
                .because(format!("a base can be {} KiB at most.", MOST_BYTES >> 10)));
        }
        let mut names = Vec::new();
        let mut places = Vec::new();
        let mut counts = HashMap::new();
        for text in bases {
            for (position, name) in view_names(text).into_iter().enumerate() {
                let name = name.unwrap_or_else(|| format!("View {}", names.len() + 1));
                let count = *counts
                    .entry(name.clone())
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                names.push(if count == 1 {
                    name
                } else {
                    format!("{name} ({count})")
                });
                places.push((text, position));
            }
        }
        let folded = wanted.map(fold_name);
        let named = || names.iter().zip(&places);
        let exact = named().find(|(name, _)| wanted.is_none_or(|wanted| *name == wanted));
        let Some((name, &(text, position))) =
            exact.or_else(|| named().find(|(name, _)| Some(fold_name(name)) == folded))
        else {
            let wanted = quoted(wanted.unwrap_or_default());
            let names = names.iter().map(|name| quoted(name));
            let names = names.collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(format!(
                "the base has no view {wanted}. It has {names}."
            )));
        };
        let invalid = |problem: String| refusal(&problem, text, wanted);
        let base = Base::read(text).map_err(invalid)?;
        Ok(Self {
            name: name.clone(),
            view: base.view(position).map_err(invalid)?,
            base,
            names,
        })
    }
}

fn refusal(problem: &str, base: &str, view: Option<&str>) -> Error {
    let error = Error::invalid(sentence(problem));
    let Some(content) = mended(base).filter(|content| content.len() <= MOST_ADVISED_BYTES) else {
        return error;
    };
    let mut call = json!({"action": "base", "content": content});
    if let Some(view) = view {
        call["view"] = json!(view);
    }
    error.with_excerpts(format!("Send this instead: {call}"))
}
