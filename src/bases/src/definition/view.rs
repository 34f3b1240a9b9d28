//! One view: which rows, in which order, with which columns.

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
        let ids = match key(keys, "order") {
            Json::Null => {
                let formulas = formulas.names.iter().map(|name| format!("formula.{name}"));
                std::iter::once("file.name".to_owned())
                    .chain(formulas)
                    .collect::<Vec<_>>()
            }
            order => yaml::items(order, &at("order"))?
                .iter()
                .map(|id| yaml::text(id, &at("order")))
                .collect::<Result<_, _>>()?,
        };
        let orderings = |name: &str| {
            let orderings = yaml::items(key(keys, name), &at(name))?
                .iter()
                .map(|json| Ordering::read(json, &at(name), formulas));
            orderings.collect::<Result<Vec<_>, _>>()
        };
        let mut groupings = orderings("groupBy")?;
        if groupings.len() > 1 {
            return Err(format!("{} takes one property", at("groupBy")));
        }
        let summary = |(id, name): (&String, &Json)| {
            Ok((
                Column::new(id, formulas),
                yaml::text(name, &at("summaries"))?,
            ))
        };
        let summaries = yaml::mapping(key(keys, "summaries"), &at("summaries"))?
            .into_iter()
            .map(summary);
        Ok(Self {
            filter: Filter::read(key(keys, "filters"), &at("filters"), formulas)?,
            columns: ids.iter().map(|id| Column::new(id, formulas)).collect(),
            sort: orderings("sort")?,
            group_by: groupings.pop(),
            group_order: key(keys, "groupOrder").as_array().cloned(),
            limit: limit(key(keys, "limit"), &at("limit"))?,
            summaries: summaries.collect::<Result<_, String>>()?,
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
        let descending = match json
            .get("direction")
            .map_or(Some("ASC"), Json::as_str)
            .map(str::to_ascii_uppercase)
        {
            Some(direction) if direction == "ASC" || direction == "DESC" => direction == "DESC",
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
    let limit = yaml::text(json, place)?
        .parse()
        .map_err(|_| format!("{place} must be a whole number"))?;
    Ok(Some(limit).filter(|&limit| limit > 0))
}

fn slip(name: &str, place: &str) -> Option<String> {
    if name == "formulas" {
        return Some(format!(
            "{place}.formulas was ignored: formulas belong at the top of the base."
        ));
    }
    let (meant, _) = SLIPS.iter().find(|(_, slips)| slips.contains(&name))?;
    Some(format!(
        "{place}.{name} was ignored. Did you mean {}?",
        quoted(meant)
    ))
}
