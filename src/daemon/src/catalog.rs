//! What is known of each action without running it: its audience, effect, fields and wording.

use consent::Principal;
use protocol::{ActionEffect, ActionEntry, ActionList, Audience, Settings};
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};
use vault::Sight;

#[derive(Debug, Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub audience: Audience,
    pub effect: ActionEffect,
    /// A released action. A user who has turned that action off has turned this action off too.
    pub counterpart: Option<&'static str>,
    /// For a simple tool, the full action whose job it does. The tool is off wherever that is.
    pub stands_for: Option<&'static str>,
    /// What the action shows when the user calls it.
    pub users_sight: Sight,
    /// An assistant can call the action while the tool is off, and whatever its profile lists.
    pub works_while_off: bool,
    /// The call's `requestId` names another call, so the call is never taken for a repeat.
    pub targets_request_id: bool,
    /// The action is offered only to an assistant that has memory.
    pub needs_memory: bool,
    /// `null` and `""` are values in the action's fields, and another action's field is refused.
    /// This is for actions where a slip could lift a limit.
    pub is_strict: bool,
    /// The most bytes of each text field, also inside the objects of a list.
    pub text_limits: &'static [(&'static str, usize)],
    /// The fields that the audit records as the call's subject. Of an object, it records the keys.
    pub subject_fields: &'static [&'static str],
    /// The call carries a file's whole content, so the assistant has all of that file afterwards.
    pub sends_whole_file: bool,
    pub answers: Answers,
    /// The fields that only say where new text goes, and that narrow no reply.
    pub placing_fields: &'static [&'static str],
    pub wording: Wording,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub plural: Option<Plural>,
}

/// An action's second form, for many notes or items. A call has it if `field` is not empty.
#[derive(Debug, Clone, Copy)]
pub struct Plural {
    pub field: &'static str,
    /// The field that the first form requires, and that this one doesn't.
    pub in_place_of: &'static str,
    /// Of a struct that has `field`.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

/// Which questions an action answers. A refusal suggests only a call that answers the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    AboutFiles,
    AboutTasks,
    /// The action gives a note's own text.
    Anything,
}

/// What a model reads of an action. Every word costs a local model time on each turn.
#[derive(Debug, Clone, Copy)]
pub struct Wording {
    /// Stands after the action's signature.
    pub description: &'static str,
    /// Descriptions of fields. The tool has one schema, so a hint holds for every action's field of
    /// that name.
    pub hints: &'static [(&'static str, &'static str)],
    /// Guidance that is given only while the action is offered.
    pub advice: Option<Advice>,
    /// Fields that are in the schema, but too seldom needed for the signature.
    pub unlisted: &'static [&'static str],
    /// Fields that the signature shows as required, since the usual call fails without them.
    pub needed: &'static [&'static str],
    /// Fields that the action takes, but that are not in the schema.
    pub withheld: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Advice {
    /// Where memory is kept, and when to search it.
    Memory,
    /// Where new notes go, and what they are called.
    Habits,
}

/// An action with the schema of its fields.
#[derive(Debug)]
pub struct Described {
    pub spec: Spec,
    /// Each of the action's own fields, with that field's schema.
    pub fields: Map<String, Value>,
    pub required: Vec<String>,
}

#[derive(Debug)]
pub struct Catalog(Vec<Described>);

impl Spec {
    pub fn is_open_to(&self, principal: &Principal, settings: &Settings) -> bool {
        if principal.is_user() {
            return true;
        }
        if self.audience == Audience::User {
            return false;
        }
        if let Some(released) = self.counterpart
            && settings.disables(released)
        {
            return false;
        }
        if let Some(full) = self.stands_for {
            let is_listed = |name| principal.has_action(name, settings);
            let is_disabled = settings.disables(full) || settings.disables(self.name);
            return !is_disabled && (is_listed(full) || is_listed(self.name));
        }
        if self.works_while_off {
            return !settings.disables(self.name);
        }
        principal.has_action(self.name, settings)
    }
}

impl Wording {
    pub const NONE: Self = Self {
        description: "",
        hints: &[],
        advice: None,
        unlisted: &[],
        needed: &[],
        withheld: &[],
    };
}

impl Described {
    fn of(spec: Spec, generator: &mut SchemaGenerator) -> Self {
        let mut schema = (spec.schema)(generator).to_value();
        simplify(&mut schema);
        let mut fields: Map<String, Value> =
            serde_json::from_value(schema["properties"].take()).unwrap_or_default();
        if let Some(plural) = spec.plural {
            let mut schema = (plural.schema)(generator).to_value();
            simplify(&mut schema);
            let field = schema["properties"][plural.field].take();
            fields.insert(plural.field.to_owned(), field);
        }
        let required = serde_json::from_value(schema["required"].take()).unwrap_or_default();
        Self {
            spec,
            fields,
            required,
        }
    }

    pub fn takes(&self, field: &str) -> bool {
        self.fields.contains_key(field)
    }

    pub fn requires(&self, field: &str) -> bool {
        self.required.iter().any(|required| required == field)
    }

    pub fn field_names(&self) -> Vec<&str> {
        self.fields.keys().map(String::as_str).collect()
    }

    fn entry(&self) -> ActionEntry {
        ActionEntry {
            name: self.spec.name.to_owned(),
            audience: self.spec.audience,
            effect: self.spec.effect,
            fields: self.fields.keys().cloned().collect(),
        }
    }
}

impl Catalog {
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        let mut settings = SchemaSettings::draft07();
        settings.inline_subschemas = true;
        let mut generator = settings.into_generator();
        let actions = specs
            .into_iter()
            .map(|spec| Described::of(spec, &mut generator));
        Self(actions.collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Described> + Clone {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Described> {
        self.all().find(|action| action.spec.name == name)
    }

    /// The full actions that take this field.
    pub fn takers(&self, field: &str) -> impl Iterator<Item = &Described> {
        self.all()
            .filter(move |action| action.spec.stands_for.is_none() && action.takes(field))
    }

    /// The schema that the full actions have for this field.
    pub fn schema_of(&self, field: &str) -> Option<&Value> {
        self.takers(field).next()?.fields.get(field)
    }

    pub fn list(&self) -> ActionList {
        ActionList {
            actions: self.all().map(Described::entry).collect(),
        }
    }
}

/// Keeps what every model's API understands: one type a field, and no `null`, format, bound or doc
/// comment.
fn simplify(schema: &mut Value) {
    const KEPT_KEYS: [&str; 5] = ["type", "enum", "items", "properties", "required"];
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|key, _| KEPT_KEYS.contains(&key.as_str()));
    for (key, value) in schema {
        match (key.as_str(), value) {
            ("type", kinds @ Value::Array(_)) => *kinds = kinds[0].take(),
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("items", items) => simplify(items),
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut() {
                    simplify(property);
                }
            }
            _ => {}
        }
    }
}
