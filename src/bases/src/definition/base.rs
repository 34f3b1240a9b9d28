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
    let mut formulas = base
        .formulas
        .parsed
        .iter()
        .chain(base.summaries.iter().map(|(_, summary)| summary));
    formulas.try_for_each(|formula| formula.as_ref().map(drop))?;
    (0..base.views.len()).try_for_each(|position| base.view(position).map(drop))
}

/// Parses no formula. A base that can't be read counts as one view without a name.
pub fn view_names(text: &str) -> Vec<Option<String>> {
    let name =
        |view: &Json| yaml::text(view.get("name").filter(|name| !name.is_null())?, "name").ok();
    keys(text)
        .and_then(|keys| views(&keys))
        .map_or(vec![None], |views| views.iter().map(name).collect())
}

/// The base as JSON, with its misspelt and misplaced keys put right, if that makes it valid.
pub fn mended(text: &str) -> Option<String> {
    let mended = Json::Object(slips::mended(&keys(text).ok()?)?).to_string();
    check(&mended).is_ok().then_some(mended)
}

impl Base {
    pub fn read(text: &str) -> Result<Self, String> {
        let keys = keys(text)?;
        slips::check_top(&keys)?;
        let formulas = Formulas::read(key(&keys, "formulas"))?;
        let summary = |(name, source): (&String, &Json)| {
            let place = format!("summary {}", quoted(name));
            let parse = |source: String| {
                formulas
                    .parse(&source, &[Variable::Values])
                    .map_err(|error| format!("{place}, {error}"))
            };
            (name.clone(), yaml::text(source, &place).and_then(parse))
        };
        let unknown = keys.keys().filter(|name| !KEYS.contains(&name.as_str()));
        Ok(Self {
            filter: Filter::read(key(&keys, "filters"), "filters", &formulas)?,
            summaries: yaml::mapping(key(&keys, "summaries"), "summaries")?
                .into_iter()
                .map(summary)
                .collect(),
            views: views(&keys)?,
            warnings: unknown.take(3).map(|name| ignored(name)).collect(),
            formulas,
        })
    }

    pub fn view(&self, position: usize) -> Result<View, String> {
        let place = format!("views[{position}]");
        let keys = self.views.get(position).and_then(Json::as_object);
        View::read(
            keys.ok_or_else(|| format!("{place} must be \"key: value\" lines"))?,
            &place,
            &self.formulas,
        )
    }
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
