//! `properties`: the properties that the notes use, with their types.

use std::collections::{BTreeMap, HashMap};

use notes::PropertyTypes;
use protocol::text::shorten;
use protocol::{Properties, PropertyCount, Result, VaultPath};
use serde_json::Value;

use super::lookup::Lookup;
use super::paging::Paging;
use super::tags::{NameCount, Spellings};
use crate::query::date_in;
use crate::text::fold;

const NAME_CHARS: usize = 1_000;

/// The most used property comes first. Where `types.json` gives no type, a property has the type
/// of most of its values.
pub fn properties(lookup: &Lookup<'_>, scope: &VaultPath, paging: Paging) -> Result<Properties> {
    let mut spellings = Spellings::default();
    let mut votes = HashMap::<String, BTreeMap<&str, usize>>::new();
    for id in lookup.notes_under(&lookup.scope(scope)?).ones() {
        lookup.metadata(id, |metadata| {
            let names: BTreeMap<_, _> = metadata
                .properties
                .iter()
                .map(|property| (fold(&property.name), property))
                .collect();
            for (folded, property) in names {
                spellings.add(&property.name);
                if let Some(kind) = type_of(&property.value()) {
                    *votes.entry(folded).or_default().entry(kind).or_default() += 1;
                }
            }
        });
    }
    let mut warnings = Vec::new();
    let types = match lookup.view.obsidian_settings::<PropertyTypes>("types.json") {
        Ok(types) => types.unwrap_or_default(),
        Err(error) => {
            warnings.push(format!("The types are guessed from the values: {error}"));
            PropertyTypes::default()
        }
    };
    let commonest_type = |name: &str| {
        let counts = votes.get(&fold(name))?;
        let (kind, _) = counts.iter().max_by_key(|(_, count)| **count)?;
        Some(*kind)
    };
    let entry = |NameCount { name, count }| {
        let kind = types.of(&name).or_else(|| commonest_type(&name));
        Some(PropertyCount {
            name: shorten(&name, NAME_CHARS).into_owned(),
            kind: kind.unwrap_or("text").to_owned(),
            count,
        })
    };
    let page = paging
        .beside(&warnings)
        .cut(spellings.most_used_first(), entry);
    Ok(Properties {
        properties: page.entries,
        next_offset: page.next_offset,
        total: page.total,
        warnings,
    })
}

/// The value's type, as Obsidian names it. `None` for an empty value.
fn type_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "checkbox",
        Value::Number(_) => "number",
        Value::Array(_) => "multitext",
        Value::Object(_) => "unknown",
        Value::String(text) if text.is_empty() => return None,
        Value::String(text) if text.get(4..5) == Some("-") && date_in(text).is_some() => {
            if text.contains(':') {
                "datetime"
            } else {
                "date"
            }
        }
        Value::String(_) => "text",
    })
}
