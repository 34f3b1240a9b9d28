//! Another action's field that would narrow or order a reply is refused, with the call that does
//! what was meant.

use itertools::Itertools;
use protocol::calls::{Call, Search};
use protocol::{ActionEffect, Audience, Error, Hint, Result};
use serde_json::{Map, Value, json};

use super::Arguments;
use super::coerce::is_empty;
use crate::catalog::{Answers, Described};

/// These neither narrow nor order, so a reply that ignores them is still right. Any other field is
/// taken for a filter, so that a new one can't be dropped by oversight.
const HARMLESS: [&str; 22] = [
    "actions",
    "attachments",
    "count",
    "create",
    "destination",
    "edits",
    "encoding",
    "fields",
    "fill",
    "hits",
    "limit",
    "literal",
    "mode",
    "offset",
    "preview",
    "remove",
    "revision",
    "revisions",
    "set",
    "template",
    "to",
    "updateLinks",
];

impl Arguments {
    pub(super) fn refuse_dropped_filters(&self) -> Result<()> {
        let is_listing =
            self.action.spec.effect != ActionEffect::Administers || self.action.takes("limit");
        let mut filters = self.foreign.clone();
        filters.retain(|field, _| !HARMLESS.contains(&field.as_str()));
        if !is_listing || filters.is_empty() {
            return Ok(());
        }
        let names = filters
            .keys()
            .map(|field| format!("\"{field}\""))
            .join(" or ");
        let mut own = self.fields.clone();
        // `done: false` is a filter, although it looks like a field that was filled with nothing.
        own.retain(|field, value| !is_empty(value) || field == "done");
        let mut all = own.clone();
        all.extend(filters);
        let mut why = format!(
            "{} can't narrow or order by {names}.",
            self.action.spec.name
        );
        let Some(call) = self.search_for(&all).or_else(|| self.call_that_takes(&all)) else {
            let call = self.call_of(self.action, &own).to_string();
            return Err(Error::invalid(why).hint(Hint::SendAndPick { call }));
        };
        if all.contains_key("date") {
            why += meaning_of_day(&call);
        }
        let call = call.to_string();
        Err(Error::invalid(why).hint(Hint::SendInstead { call }))
    }

    /// The call with its fields as `search` spells them, for the same action or else for `search`.
    fn search_for(&self, fields: &Map<String, Value>) -> Option<Value> {
        let mut fields = fields.clone();
        if self.lists_tasks()
            && !fields.contains_key("due")
            && let Some(date) = fields.shift_remove("date")
        {
            fields.insert("due".to_owned(), date);
        }
        let fields = as_search_has_them(fields);
        let mut actions = [self.action, self.catalog.get(Search::NAME)?].into_iter();
        actions
            .find(|action| self.answers(action, &fields))
            .map(|action| self.call_of(action, &fields))
    }

    fn lists_tasks(&self) -> bool {
        self.action.spec.answers == Answers::AboutTasks
    }

    /// Whether `action` takes `fields`, and then answers the question that was asked.
    fn answers(&self, action: &Described, fields: &Map<String, Value>) -> bool {
        let is_to_the_point = action.spec.answers != Answers::AboutFiles || !self.lists_tasks();
        let would_ignore = |field: &&str| fields.contains_key(*field);
        let ignores_a_filter = action.spec.placing_fields.iter().any(would_ignore);
        is_to_the_point && !ignores_a_filter && fits(action, fields)
    }

    /// A call of the first reading action that takes all of `fields`.
    fn call_that_takes(&self, fields: &Map<String, Value>) -> Option<Value> {
        let mut readers = self.catalog.all().filter(|action| {
            let reads = action.spec.effect != ActionEffect::Administers
                && !action.spec.effect.changes(fields);
            reads && action.spec.audience == Audience::Models
        });
        readers
            .find(|action| self.answers(action, fields))
            .map(|action| self.call_of(action, fields))
    }

    fn call_of(&self, action: &Described, fields: &Map<String, Value>) -> Value {
        let mut call = Map::from_iter([("action".to_owned(), json!(action.spec.name))]);
        call.extend(fields.clone());
        for (field, value) in [("vault", &self.vault), ("run", &self.run)] {
            if let Some(value) = value {
                call.insert(field.to_owned(), json!(value));
            }
        }
        call.into()
    }
}

/// The field that stands in for `date` takes more than that one day.
fn meaning_of_day(call: &Value) -> &'static str {
    if call.get("due").is_some() {
        " \"due\" finds what is due on or before a day, and DAY..DAY that day alone."
    } else if call.get("since").is_some() {
        " \"since\" finds what was changed on that day or at any time after it."
    } else {
        ""
    }
}

fn fits(action: &Described, fields: &Map<String, Value>) -> bool {
    fields.keys().all(|field| action.takes(field))
        && action
            .required
            .iter()
            .all(|field| fields.contains_key(field))
}

/// A day becomes `since`, and words, a title or a tag become a part of `query`.
fn as_search_has_them(mut fields: Map<String, Value>) -> Map<String, Value> {
    // A day by itself means that day's note.
    if fields.len() > 1
        && !fields.contains_key("since")
        && let Some(date) = fields.shift_remove("date")
    {
        fields.insert("since".to_owned(), date);
    }
    if fields.contains_key("literal") {
        return fields;
    }
    let mut terms = Vec::new();
    for (field, operator) in [
        ("query", ""),
        ("find", ""),
        ("content", ""),
        ("title", "file:"),
        ("tag", "tag:"),
    ] {
        let Some(Value::String(text)) = fields.get(field) else {
            continue;
        };
        terms.push(match field {
            "title" => format!("{operator}{}", json!(text)),
            _ if text.contains(" OR ") => format!("{operator}({text})"),
            _ => format!("{operator}{text}"),
        });
        fields.shift_remove(field);
    }
    if !terms.is_empty() {
        fields.insert("query".to_owned(), terms.join(" ").into());
    }
    fields
}
