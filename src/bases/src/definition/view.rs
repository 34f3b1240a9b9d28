//! One view: which rows, in which order, with which columns.

use protocol::words::did_you_mean;
use serde_json::{Map, Value as Json};

use super::filter::Filter;
use super::formulas::Formulas;
use super::slips;
use super::yaml::{self, key};
use crate::failure::quoted;
use crate::syntax::Formula;

/// A view may hold any key that its layout wants. These are slips too, but they change no row.
const SLIPS: [(&str, &[&str]); 2] = [
    ("order", &["columns", "fields", "select"]),
    ("summaries", &["summary"]),
];

#[derive(Debug)]
pub struct View {
    pub filter: Filter,
    pub columns: Vec<Column>,
    pub sort: Vec<Ordering>,
    pub group_by: Option<Ordering>,
    /// The only groups to show, in their order.
    pub group_order: Option<Vec<Json>>,
    pub limit: Option<usize>,
    /// Each with the name of its summary.
    pub summaries: Vec<(Column, String)>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Column {
    /// As written, such as `price`, `note.price` or `formula.total`.
    pub id: String,
    pub formula: Result<Formula, String>,
}

#[derive(Debug)]
pub struct Ordering {
    pub column: Column,
    pub descending: bool,
}

impl View {
    pub fn read(
        keys: &Map<String, Json>,
        place: &str,
        formulas: &Formulas,
    ) -> Result<Self, String> {
        slips::check_view(keys, place)?;
        let at = |name: &str| format!("{place}.{name}");
        let ids = column_ids(key(keys, "order"), &at("order"), formulas)?;
        let orderings = |name: &str| -> Result<Vec<Ordering>, String> {
            let place = at(name);
            let entries = yaml::items(key(keys, name), &place)?;
            entries
                .iter()
                .map(|entry| Ordering::read(entry, &place, formulas))
                .collect()
        };
        let mut groupings = orderings("groupBy")?;
        if groupings.len() > 1 {
            return Err(format!("{} takes one property", at("groupBy")));
        }
        let mut summaries = Vec::new();
        for (id, name) in yaml::mapping(key(keys, "summaries"), &at("summaries"))? {
            let name = yaml::text(name, &at("summaries"))?;
            summaries.push((Column::new(id, formulas), name));
        }
        Ok(Self {
            filter: Filter::read(key(keys, "filters"), &at("filters"), formulas)?,
            columns: ids.iter().map(|id| Column::new(id, formulas)).collect(),
            sort: orderings("sort")?,
            group_by: groupings.pop(),
            group_order: key(keys, "groupOrder").as_array().cloned(),
            limit: limit(key(keys, "limit"), &at("limit"))?,
            summaries,
            warnings: keys.keys().filter_map(|name| slip(name, place)).collect(),
        })
    }

    /// Each formula that the view itself holds.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let orderings = self
            .sort
            .iter()
            .chain(&self.group_by)
            .map(|ordering| &ordering.column);
        let columns = orderings
            .chain(&self.columns)
            .chain(self.summaries.iter().map(|(column, _)| column));
        self.filter
            .formulas()
            .into_iter()
            .chain(columns.filter_map(|column| column.formula.as_ref().ok()))
    }
}

/// A view without an `order` shows the file's name and every formula.
fn column_ids(order: &Json, place: &str, formulas: &Formulas) -> Result<Vec<String>, String> {
    if order.is_null() {
        let mut ids = vec!["file.name".to_owned()];
        ids.extend(formulas.names.iter().map(|name| format!("formula.{name}")));
        return Ok(ids);
    }
    yaml::items(order, place)?
        .iter()
        .map(|id| yaml::text(id, place))
        .collect()
}

impl Column {
    fn new(id: &str, formulas: &Formulas) -> Self {
        Self {
            id: id.to_owned(),
            formula: formulas.column(id),
        }
    }
}

impl Ordering {
    fn read(json: &Json, place: &str, formulas: &Formulas) -> Result<Self, String> {
        if let Some(keys) = json.as_object() {
            slips::check_ordering(keys, place)?;
        }
        // Early releases of Obsidian wrote `column`.
        let id = json.get("property").or(json.get("column")).unwrap_or(json);
        let id = id.as_str().ok_or_else(|| {
            format!("{place} needs \"property: NAME\" and \"direction: ASC\" or DESC")
        })?;
        let descending = match json.get("direction") {
            None => false,
            Some(Json::String(word)) if word.eq_ignore_ascii_case("ASC") => false,
            Some(Json::String(word)) if word.eq_ignore_ascii_case("DESC") => true,
            _ => {
                return Err(format!(
                    "{place} has a direction that is neither ASC nor DESC"
                ));
            }
        };
        Ok(Self {
            column: Column::new(id, formulas),
            descending,
        })
    }
}

/// As in Obsidian, 0 is no limit.
fn limit(json: &Json, place: &str) -> Result<Option<usize>, String> {
    if json.is_null() {
        return Ok(None);
    }
    let limit: usize = yaml::text(json, place)?
        .parse()
        .map_err(|_| format!("{place} must be a whole number"))?;
    Ok((limit > 0).then_some(limit))
}

fn slip(name: &str, place: &str) -> Option<String> {
    if name == "formulas" {
        return Some(format!(
            "{place}.formulas was ignored: formulas belong at the top of the base."
        ));
    }
    let (meant, _) = SLIPS.iter().find(|(_, slips)| slips.contains(&name))?;
    let question = did_you_mean(quoted(meant));
    Some(format!("{place}.{name} was ignored. {question}"))
}
