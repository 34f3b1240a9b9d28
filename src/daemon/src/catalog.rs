//! What is known of each action without running it: its audience, effect, fields and description.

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
    /// For a model, after the action's signature. Every word costs a local model time on each turn.
    pub description: &'static str,
    /// The released action whose being turned off turns this one off too.
    pub counterpart: Option<&'static str>,
    /// `null` and `""` are values in its fields, and another action's field is refused: a slip must not lift a limit.
    pub is_strict: bool,
    /// What it shows when the user calls it.
    pub users_sight: Sight,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

#[derive(Debug)]
pub struct Described {
    pub spec: Spec,
    /// Each of its own fields, with that field's schema.
    pub fields: Map<String, Value>,
    pub required: Vec<String>,
}

#[derive(Debug)]
pub struct Catalog(Vec<Described>);

impl Spec {
    pub fn is_open_to(&self, principal: &Principal, settings: &Settings) -> bool {
        let is_off_too = self
            .counterpart
            .is_some_and(|released| settings.disables(released));
        principal.is_user()
            || (self.audience != Audience::User
                && principal.has_action(self.name, settings)
                && !is_off_too)
    }
}

impl Described {
    fn of(spec: Spec, generator: &mut SchemaGenerator) -> Self {
        let mut schema = (spec.schema)(generator).to_value();
        simplify(&mut schema);
        let fields = schema["properties"]
            .as_object()
            .cloned()
            .unwrap_or_default();
        Self {
            spec,
            fields,
            required: serde_json::from_value(schema["required"].take()).unwrap_or_default(),
        }
    }

    pub fn takes(&self, field: &str) -> bool {
        self.fields.contains_key(field)
    }

    pub fn field_names(&self) -> Vec<&str> {
        self.fields.keys().map(String::as_str).collect()
    }
}

impl Catalog {
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        let mut generator = SchemaSettings::draft07()
            .with(|it| it.inline_subschemas = true)
            .into_generator();
        Self(
            specs
                .into_iter()
                .map(|spec| Described::of(spec, &mut generator))
                .collect(),
        )
    }

    pub fn all(&self) -> impl Iterator<Item = &Described> + Clone {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Described> {
        self.all().find(|action| action.spec.name == name)
    }

    /// The actions that take this field.
    pub fn takers(&self, field: &str) -> impl Iterator<Item = &Described> {
        self.all().filter(move |action| action.takes(field))
    }

    pub fn list(&self) -> ActionList {
        let entry = |Described { spec, fields, .. }: &Described| ActionEntry {
            name: spec.name.to_owned(),
            audience: spec.audience,
            effect: spec.effect,
            fields: fields.keys().cloned().collect(),
        };
        ActionList {
            actions: self.all().map(entry).collect(),
        }
    }
}

/// Keeps what every model's API understands: one type a field, and no `null`, format, bound or doc
/// comment.
fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|key, _| {
        ["type", "enum", "items", "properties", "required"].contains(&key.as_str())
    });
    for (key, value) in schema {
        match (key.as_str(), value) {
            ("type", kinds @ Value::Array(_)) => *kinds = kinds[0].take(),
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("items", items) => simplify(items),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(simplify),
            _ => {}
        }
    }
}
