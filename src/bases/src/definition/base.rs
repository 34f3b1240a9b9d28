//! A whole base.

use serde_json::{Map, Value as Json};

use super::filter::Filter;
use super::formulas::Formulas;
use super::slips;
use super::view::View;
use super::yaml::{self, key};
use crate::failure::{quoted, suggestion};
use crate::syntax::{Formula, Variable};

pub const MOST_BYTES: usize = 256 << 10;
const UNKNOWN_KEYS_NAMED: usize = 3;
const KEYS: [&str; 8] = [
    "filters",
    "formulas",
    "summaries",
    "views",
    "properties",
    "display",
    "newItemFolder",
    "newItemTemplate",
];

#[derive(Debug)]
pub struct Base {
    pub formulas: Formulas,
    pub filter: Filter,
    pub summaries: Vec<(String, Result<Formula, String>)>,
    pub warnings: Vec<String>,
    /// At least one. Each is read when it is asked for, so a broken view spoils no other.
    views: Vec<Json>,
}

/// Says why `text` is no valid base: its YAML, a key's shape, or a filter or formula that can't be
/// parsed.
pub fn check(text: &str) -> Result<(), String> {
    let base = Base::read(text)?;
    let summaries = base.summaries.iter().map(|(_, summary)| summary);
    for formula in base.formulas.parsed.iter().chain(summaries) {
        formula.as_ref()?;
    }
    for position in 0..base.views.len() {
        base.view(position)?;
    }
    Ok(())
}

/// Parses no formula. A base that can't be read counts as one view without a name.
pub fn view_names(text: &str) -> Vec<Option<String>> {
    let Ok(views) = keys(text).and_then(|keys| views(&keys)) else {
        return vec![None];
    };
    let name = |view: &Json| match view.get("name")? {
        Json::Null => None,
        name => yaml::text(name, "name").ok(),
    };
    views.iter().map(name).collect()
}

/// The base as JSON, with its misspelt and misplaced keys put right, if that makes it valid.
pub fn mended(text: &str) -> Option<String> {
    let mended_keys = slips::mended(&keys(text).ok()?)?;
    let mended = Json::Object(mended_keys).to_string();
    check(&mended).ok()?;
    Some(mended)
}

impl Base {
    pub fn read(text: &str) -> Result<Self, String> {
        let keys = keys(text)?;
        slips::check_top(&keys)?;
        let formulas = Formulas::read(key(&keys, "formulas"))?;
        let filter = Filter::read(key(&keys, "filters"), "filters", &formulas)?;
        let mut summaries = Vec::new();
        for (name, source) in yaml::mapping(key(&keys, "summaries"), "summaries")? {
            summaries.push((name.clone(), summary(name, source, &formulas)));
        }
        let unknown = keys.keys().filter(|name| !KEYS.contains(&name.as_str()));
        Ok(Self {
            formulas,
            filter,
            summaries,
            warnings: unknown
                .take(UNKNOWN_KEYS_NAMED)
                .map(|name| ignored(name))
                .collect(),
            views: views(&keys)?,
        })
    }

    pub fn view(&self, position: usize) -> Result<View, String> {
        let place = format!("views[{position}]");
        let Some(Json::Object(keys)) = self.views.get(position) else {
            return Err(format!("{place} must be \"key: value\" lines"));
        };
        View::read(keys, &place, &self.formulas)
    }
}

fn summary(name: &str, source: &Json, formulas: &Formulas) -> Result<Formula, String> {
    let place = format!("summary {}", quoted(name));
    let source = yaml::text(source, &place)?;
    formulas
        .parse(&source, &[Variable::Values])
        .map_err(|error| format!("{place}, {error}"))
}

fn keys(text: &str) -> Result<Map<String, Json>, String> {
    if text.len() > MOST_BYTES {
        return Err(format!("a base can be {} KiB at most", MOST_BYTES >> 10));
    }
    notes::base_yaml(text).map_err(|error| format!("the YAML can't be read, {error}"))
}

fn views(keys: &Map<String, Json>) -> Result<Vec<Json>, String> {
    match key(keys, "views") {
        list @ Json::Array(views) if !views.is_empty() => {
            yaml::items(list, "views").map(<[Json]>::to_vec)
        }
        Json::Null | Json::Array(_) => Ok(vec![Map::new().into()]),
        _ => Err("views must be a list, each view starting with \"- type: table\"".to_owned()),
    }
}

fn ignored(name: &str) -> String {
    let advice = if name == "order" {
        ": it belongs in a view".to_owned()
    } else {
        suggestion(name, KEYS)
    };
    format!("The key {} was ignored{advice}", quoted(name))
}
