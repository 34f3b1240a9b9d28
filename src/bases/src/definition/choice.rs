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
    /// The names of all views. The second view of one name is `Table (2)`.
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
        let views = list_views(bases);
        let Some(chosen) = choose(&views, wanted) else {
            let wanted = quoted(wanted.unwrap_or_default());
            let names: Vec<String> = views.iter().map(|view| quoted(&view.name)).collect();
            let why = format!(
                "the base has no view {wanted}. It has {}.",
                names.join(", ")
            );
            return Err(Error::invalid(why));
        };
        let invalid = |problem: String| refusal(&problem, chosen.base, wanted);
        let base = Base::read(chosen.base).map_err(invalid)?;
        let view = base.view(chosen.position).map_err(invalid)?;
        Ok(Self {
            name: chosen.name.clone(),
            names: views.into_iter().map(|view| view.name).collect(),
            base,
            view,
        })
    }
}

/// A view that has not been read yet.
struct ListedView<'a> {
    name: String,
    /// The text of its base.
    base: &'a str,
    position: usize,
}

fn list_views(bases: &[String]) -> Vec<ListedView<'_>> {
    let mut views = Vec::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for base in bases {
        for (position, name) in view_names(base).into_iter().enumerate() {
            let mut name = name.unwrap_or_else(|| format!("View {}", views.len() + 1));
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name = format!("{name} ({count})");
            }
            views.push(ListedView {
                name,
                base,
                position,
            });
        }
    }
    views
}

/// An exact name wins over a name in another letter case.
fn choose<'v, 'a>(views: &'v [ListedView<'a>], wanted: Option<&str>) -> Option<&'v ListedView<'a>> {
    let Some(wanted) = wanted else {
        return views.first();
    };
    let folded = fold_name(wanted);
    let exact = views.iter().find(|view| view.name == wanted);
    exact.or_else(|| views.iter().find(|view| fold_name(&view.name) == folded))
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
