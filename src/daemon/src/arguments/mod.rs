//! A call's JSON as models send it, brought into the shape that its action takes.

mod coerce;
mod filters;

use coerce::{coerce, is_empty};
use itertools::Itertools;
use protocol::{Audience, Error, ErrorKind, Result, limits, text};
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Described};

const TEXT_LIMITS: [(&str, usize); 5] = [
    ("query", limits::QUERY_BYTES),
    ("title", limits::LABEL_BYTES),
    ("command", limits::LABEL_BYTES),
    ("content", limits::CONTENT_BYTES),
    ("replace", limits::CONTENT_BYTES),
];

#[derive(Debug)]
pub struct Arguments {
    pub action: &'static Described,
    /// The action's own.
    pub fields: Map<String, Value>,
    /// The run that it acts in. An action that has a field `run` takes it as its target instead.
    pub run: Option<String>,
    pub vault: Option<String>,
    pub request_id: Option<String>,
    pub wait_ms: Option<u64>,
    pub reply_bytes: Option<usize>,
    /// Other actions' fields that came with a value.
    pub foreign: Map<String, Value>,
    catalog: &'static Catalog,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Common {
    run: Option<String>,
    vault: Option<String>,
    request_id: Option<String>,
    wait_ms: Option<u64>,
    reply_bytes: Option<usize>,
}

impl Arguments {
    pub fn new(catalog: &'static Catalog, mut given: Map<String, Value>) -> Result<Self> {
        let action = named_action(catalog, given.shift_remove("action"))?;
        let mut fields = Map::new();
        let mut common = Map::new();
        let mut foreign = Map::new();
        for (field, value) in given {
            if let Some(schema) = action.fields.get(&field) {
                let value = coerce(&field, value, schema)?;
                let is_needed = action.required.contains(&field) || field == "content";
                let is_absent =
                    !action.spec.is_strict && (value.is_null() || (value == "" && !is_needed));
                fields.extend((!is_absent).then_some((field, value)));
            } else if let Some(schema) = common_schema(&field) {
                let value = coerce(&field, value, &schema)?;
                common.extend((value != "").then_some((field, value)));
            } else if let Some(schema) = catalog.all().find_map(|other| other.fields.get(&field)) {
                let value = coerce(&field, value, schema)?;
                foreign.extend((!is_empty(&value)).then_some((field, value)));
            } else if !value.is_null() {
                return Err(unknown_field(action, &field));
            }
        }
        let Common {
            run,
            vault,
            request_id,
            wait_ms,
            reply_bytes,
        } = protocol::from_object(common)?;
        check_length("requestId", request_id.as_deref(), limits::LABEL_BYTES)?;
        Ok(Self {
            action,
            fields,
            run,
            vault,
            request_id,
            wait_ms,
            reply_bytes,
            foreign,
            catalog,
        })
    }

    pub fn changes_vault(&self) -> bool {
        self.action.spec.effect.changes(&self.fields)
    }

    /// Refuses what is past a limit and, since `write` with a `heading` must not replace a note, a
    /// change's foreign fields.
    pub fn check(&self) -> Result<()> {
        if let Some(field) = self
            .foreign
            .keys()
            .next()
            .filter(|_| self.changes_vault() || self.action.spec.is_strict)
        {
            let takers = self
                .catalog
                .takers(field)
                .map(|other| other.spec.name)
                .join(", ");
            let action = self.action.spec.name;
            let own = self.action.field_names().join(", ");
            let missing = self
                .action
                .required
                .iter()
                .filter(|needed| !self.fields.contains_key(*needed));
            let mend = missing
                .map(|needed| format!(", and with \"{needed}\""))
                .join("");
            return Err(Error::invalid(format!(
                "{action} has no field \"{field}\", which belongs to {takers}. It takes {own}. \
                Send the call again without \"{field}\"{mend}."
            )));
        }
        self.refuse_dropped_filters()?;
        let edits = self
            .fields
            .get("edits")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        for object in std::iter::once(&self.fields).chain(edits.filter_map(Value::as_object)) {
            let is_base64 = object
                .get("encoding")
                .is_some_and(|encoding| encoding == "base64");
            let mut limited = TEXT_LIMITS
                .into_iter()
                .filter(|(field, _)| !(is_base64 && *field == "content"));
            limited.try_for_each(|(field, bytes)| {
                check_length(field, object.get(field).and_then(Value::as_str), bytes)
            })?;
        }
        Ok(())
    }

    /// Names the other actions' fields that were passed over. None of them is a filter.
    pub fn warning(&self) -> Option<String> {
        let ignored = self
            .foreign
            .keys()
            .map(|field| format!("\"{field}\""))
            .reduce(|a, b| format!("{a}, {b}"))?;
        let own = Some(self.action.field_names().join(", ")).filter(|own| !own.is_empty());
        let action = self.action.spec.name;
        Some(format!(
            "{action} doesn't use {ignored}, so that was ignored. It takes {}.",
            own.as_deref().unwrap_or("no fields")
        ))
    }
}

fn named_action(catalog: &Catalog, name: Option<Value>) -> Result<&Described> {
    let name = name.as_ref().and_then(Value::as_str);
    name.and_then(|name| catalog.get(name)).ok_or_else(|| {
        let known = catalog
            .all()
            .filter(|it| it.spec.audience == Audience::Models)
            .map(|it| it.spec.name)
            .join(", ");
        let problem = name.map_or("is missing".to_owned(), |name| {
            format!("\"{}\" is unknown", text::shorten(name, 80))
        });
        Error::invalid(format!("the action {problem}. Use one of: {known}."))
    })
}

/// The field may be a filter, so the advice is not to leave it out.
fn unknown_field(action: &Described, field: &str) -> Error {
    let own = action.field_names().join(", ");
    if own.is_empty() {
        return Error::unknown_field(field);
    }
    let field = text::shorten(field, 120);
    Error::invalid(format!(
        "there is no field \"{field}\". Use those that {} takes: {own}.",
        action.spec.name
    ))
}

fn common_schema(field: &str) -> Option<Value> {
    match field {
        "run" | "vault" | "requestId" => Some(json!({"type": "string"})),
        "waitMs" | "replyBytes" => Some(json!({"type": "integer"})),
        _ => None,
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
    ErrorKind::TooLarge.because(format!(
        "\"{field}\" is longer than {bytes} bytes. Send less at a time."
    ))
}
