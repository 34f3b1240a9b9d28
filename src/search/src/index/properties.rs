//! `properties`: which ones the notes use, and of what type.

use std::collections::{BTreeMap, HashMap};

use notes::PropertyTypes;
use protocol::text::shorten;
use protocol::{Properties, PropertyCount, Result, VaultPath};
use serde_json::Value;

use super::lookup::Lookup;
use super::paging::{Paged, Paging};
use super::tags::Spellings;
use crate::query::date_in;
use crate::text::fold;

const NAME_CHARS: usize = 1_000;

/// The most used first. Where `types.json` gives no type, it is that of most values.
pub fn properties(view: &Lookup<'_>, scope: &VaultPath, paging: Paging) -> Result<Properties> {
    let mut spellings = Spellings::default();
    let mut votes = HashMap::<String, BTreeMap<&str, usize>>::new();
    for id in view.notes_under(&view.scope(scope)?).ones() {
        view.metadata(id, |metadata| {
            let names: BTreeMap<_, _> = metadata
                .properties
                .iter()
                .map(|it| (fold(&it.name), it))
                .collect();
            for (folded, property) in names {
                spellings.add(&property.name);
                if let Some(kind) = type_of(&property.value()) {
                    *votes.entry(folded).or_default().entry(kind).or_default() += 1;
                }
            }
        });
    }
    let (types, warnings) = match view.vault.obsidian_settings::<PropertyTypes>("types.json") {
        Ok(types) => (types.unwrap_or_default(), Vec::new()),
        Err(error) => (
            PropertyTypes::default(),
            vec![format!("The types are guessed from the values: {error}")],
        ),
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = paging
        .beside(&warnings)
        .cut(spellings.most_used_first(), |(name, count)| {
            let usual = || {
                Some(
                    *votes
                        .get(&fold(&name))?
                        .iter()
                        .max_by_key(|(_, count)| **count)?
                        .0,
                )
            };
            let kind = types.of(&name).or_else(usual).unwrap_or("text").to_owned();
            Some(PropertyCount {
                name: shorten(&name, NAME_CHARS).into_owned(),
                kind,
                count,
            })
        });
    Ok(Properties {
        properties: entries,
        next_offset,
        total,
        warnings,
    })
}

/// By Obsidian's names. `None` for an empty value.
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
