//! A call's JSON as models send it, brought into the shape that its action takes.

mod coerce;
mod filters;
mod simple;

use coerce::{coerce, is_empty};
use itertools::Itertools;
use protocol::calls::{Call, GetStatus};
use protocol::{ActionEffect, Audience, Error, ErrorKind, Hint, Result, limits, text};
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Described};

/// For these, a client that must send every field sends an empty list or object.
const ABSENT_IF_EMPTY: [&str; 4] = ["add", "items", "paths", "rename"];

#[derive(Debug)]
pub struct Arguments {
    pub action: &'static Described,
    /// The action's own fields.
    pub fields: Map<String, Value>,
    /// The run that the call acts in. An action with a field `run` takes that as its target
    /// instead.
    pub run: Option<String>,
    pub vault: Option<String>,
    pub request_id: Option<String>,
    pub wait_ms: Option<u64>,
    pub reply_bytes: Option<usize>,
    /// The call is a change that is only to be shown.
    pub is_preview: bool,
    /// Other actions' fields that came with a value.
    pub foreign: Map<String, Value>,
    catalog: &'static Catalog,
}

/// The fields that every action takes.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Common {
    run: Option<String>,
    vault: Option<String>,
    request_id: Option<String>,
    wait_ms: Option<u64>,
    reply_bytes: Option<usize>,
    preview: Option<bool>,
}

impl Arguments {
    pub fn new(catalog: &'static Catalog, mut given: Map<String, Value>) -> Result<Self> {
        let action = named_action(catalog, given.shift_remove("action"))?;
        let mut fields = Map::new();
        if action.spec.audience == Audience::Simple {
            let is_common = |(field, _): &(String, Value)| common_schema(field).is_some();
            let (common, own) = given.into_iter().partition(is_common);
            fields = simple::own_fields(action, own)?;
            given = common;
        }
        let mut common = Map::new();
        let mut foreign = Map::new();
        for (field, value) in given {
            if let Some(schema) = action.fields.get(&field) {
                let value = coerce(&field, value, schema)?;
                if !means_absent(action, &field, &value) {
                    fields.insert(field, value);
                }
            } else if let Some(schema) = common_schema(&field) {
                let value = coerce(&field, value, &schema)?;
                if value != "" {
                    common.insert(field, value);
                }
            } else if let Some(schema) = catalog.schema_of(&field) {
                let value = coerce(&field, value, schema)?;
                if !is_empty(&value) {
                    foreign.insert(field, value);
                }
            } else if !value.is_null() {
                return Err(unknown_field(action, &field));
            }
        }
        if let Some(plural) = action.spec.plural
            && fields.contains_key(plural.field)
            && fields.get(plural.in_place_of).is_some_and(is_empty)
        {
            fields.shift_remove(plural.in_place_of);
        }
        let common: Common = protocol::from_object(common)?;
        let wants_preview = common.preview == Some(true);
        // Such an action would do its job all the same.
        let acts_on_daemon = action.spec.effect == ActionEffect::Administers;
        if wants_preview && acts_on_daemon && action.spec.name != GetStatus::NAME {
            let fact = format!("{} has no preview.", action.spec.name);
            return Err(Error::invalid(fact).hint(Hint::SendWithout {
                field: "preview".to_owned(),
                additions: String::new(),
            }));
        }
        check_length(
            "requestId",
            common.request_id.as_deref(),
            limits::LABEL_BYTES,
        )?;
        Ok(Self {
            action,
            is_preview: wants_preview && action.spec.effect.changes(&fields),
            fields,
            run: common.run,
            vault: common.vault,
            request_id: common.request_id,
            wait_ms: common.wait_ms,
            reply_bytes: common.reply_bytes,
            foreign,
            catalog,
        })
    }

    pub fn changes_vault(&self) -> bool {
        self.action.spec.effect.changes(&self.fields)
    }

    /// What the audit records as the call's subject. The action says which fields that are.
    pub fn subject(&self) -> String {
        let mut words = Vec::new();
        for field in self.action.spec.subject_fields {
            match self.fields.get(*field) {
                Some(Value::String(text)) => words.push(text.as_str()),
                Some(Value::Object(object)) => words.extend(object.keys().map(String::as_str)),
                Some(Value::Array(items)) => words.extend(items.iter().filter_map(Value::as_str)),
                _ => {}
            }
        }
        words.into_iter().join(" ")
    }

    /// Refuses a field that the action must not ignore, and a text that is too long.
    pub fn check(&self) -> Result<()> {
        // A change ignores no field: `write` with a `heading` must not replace the whole note.
        if (self.changes_vault() || self.action.spec.is_strict)
            && let Some(field) = self.foreign.keys().next()
        {
            return Err(self.foreign_field(field));
        }
        self.refuse_dropped_filters()?;
        self.check_lengths(&self.fields)?;
        let items = self.fields.values().filter_map(Value::as_array).flatten();
        for object in items.filter_map(Value::as_object) {
            self.check_lengths(object)?;
        }
        Ok(())
    }

    fn check_lengths(&self, object: &Map<String, Value>) -> Result<()> {
        let text = |field: &str| object.get(field).and_then(Value::as_str);
        for &(field, bytes) in self.action.spec.text_limits {
            // The action checks such a content after it has decoded it.
            let is_base64 = field == "content" && text("encoding") == Some("base64");
            if !is_base64 {
                check_length(field, text(field), bytes)?;
            }
        }
        Ok(())
    }

    fn foreign_field(&self, field: &str) -> Error {
        let action = self.action.spec.name;
        let own = self.action.field_names().join(", ");
        let takers = self
            .catalog
            .takers(field)
            .map(|other| other.spec.name)
            .join(", ");
        let mut additions = String::new();
        let plural = self.action.spec.plural;
        let in_use = plural.filter(|plural| self.fields.contains_key(plural.field));
        for required in &self.action.required {
            let is_replaced = in_use.is_some_and(|plural| plural.in_place_of == required);
            if !self.fields.contains_key(required) && !is_replaced {
                additions += &format!(", and with \"{required}\"");
            }
        }
        let why = format!(
            "{action} has no field \"{field}\", which belongs to {takers}. It takes {own}."
        );
        let field = field.to_string();
        Error::invalid(why).hint(Hint::SendWithout { field, additions })
    }

    /// Names the other actions' fields that were passed over. None of them is a filter.
    pub fn warning(&self) -> Option<String> {
        if self.foreign.is_empty() {
            return None;
        }
        let action = self.action.spec.name;
        let ignored = self
            .foreign
            .keys()
            .map(|field| format!("\"{field}\""))
            .join(", ");
        let own = if self.action.fields.is_empty() {
            "no fields".to_owned()
        } else {
            self.action.field_names().join(", ")
        };
        Some(format!(
            "{action} doesn't use {ignored}, so that was ignored. It takes {own}."
        ))
    }
}

/// A client that must send every field sends `null` or `""` for a field that it doesn't need.
fn means_absent(action: &Described, field: &str, value: &Value) -> bool {
    if action.spec.is_strict {
        return false;
    }
    if ABSENT_IF_EMPTY.contains(&field) && is_empty(value) {
        return true;
    }
    let may_be_empty = action.requires(field) || field == "content";
    value.is_null() || (value == "" && !may_be_empty)
}

fn named_action(catalog: &Catalog, name: Option<Value>) -> Result<&Described> {
    let problem = match name.as_ref().and_then(Value::as_str) {
        Some(name) if let Some(action) = catalog.get(name) => return Ok(action),
        Some(name) => format!("\"{}\" is unknown", text::shorten(name, 80)),
        None => "is missing".to_owned(),
    };
    let known = catalog
        .all()
        .filter(|action| action.spec.audience == Audience::Models)
        .map(|action| action.spec.name)
        .join(", ");
    let error = Error::invalid(format!("the action {problem}."));
    Err(error.hint(Hint::UseOneOf { choices: known }))
}

/// The field may be a filter, so the advice is not to leave it out.
fn unknown_field(action: &Described, field: &str) -> Error {
    let own = action.field_names().join(", ");
    if own.is_empty() {
        return Error::unknown_field(field);
    }
    let hint = Hint::UseFieldsOf {
        action: action.spec.name.to_owned(),
        fields: own,
    };
    Error::unknown_field(field).hint(hint)
}

fn common_schema(field: &str) -> Option<Value> {
    match field {
        "run" | "vault" | "requestId" => Some(json!({"type": "string"})),
        "waitMs" | "replyBytes" => Some(json!({"type": "integer"})),
        "preview" => Some(json!({"type": "boolean"})),
        _ => None,
    }
}

/// Refuses a call that has a value in one of `others`, which don't go with its `field`.
pub fn refuse_beside(field: &str, others: &[&str], fields: &Map<String, Value>) -> Result<()> {
    let has_value = |other: &&&str| fields.get(**other).is_some_and(|value| !is_empty(value));
    match others.iter().find(has_value) {
        Some(other) => {
            let fact = format!("\"{field}\" does not go with \"{other}\".");
            Err(Error::invalid(fact).hint(Hint::SendOneOfThem))
        }
        None => Ok(()),
    }
}

fn check_length(field: &str, value: Option<&str>, bytes: usize) -> Result<()> {
    if value.is_some_and(|value| value.len() > bytes) {
        Err(too_large(field, bytes))
    } else {
        Ok(())
    }
}

pub fn too_large(field: &str, bytes: usize) -> Error {
    ErrorKind::TooLarge
        .because(format!("\"{field}\" is longer than {bytes} bytes."))
        .hint(Hint::SendLess)
}
