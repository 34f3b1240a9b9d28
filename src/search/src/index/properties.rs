//! `properties`: the properties that the notes use, with their types or their values.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use notes::PropertyTypes;
use protocol::text::shorten;
use protocol::{Properties, PropertyCount, Result, Room, ValueCount, VaultPath};
use serde_json::Value;

use super::content::Label;
use super::lookup::Lookup;
use super::paging::Paging;
use super::tags::{NameCount, Spellings};
use crate::query::date_in;
use crate::text::fold;

const NAME_CHARS: usize = 1_000;
const VALUE_CHARS: usize = 2_000;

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
        properties: Some(page.entries),
        values: None,
        next_offset: page.next_offset,
        total: page.total,
        warnings,
    })
}

/// The commonest value comes first. Each item of a list counts by itself, and once for each note.
pub fn values(
    lookup: &Lookup<'_>,
    scope: &VaultPath,
    name: &str,
    paging: Paging,
) -> Result<Properties> {
    let folded = fold(name);
    let mut notes = lookup.candidates(Label::Property, &[&folded]);
    notes.intersect_with(&lookup.notes_under(&lookup.scope(scope)?));
    // The key is the value's JSON, which also orders the values that are equally common.
    let mut counts = BTreeMap::<String, ValueCount>::new();
    for id in notes.ones() {
        let items = match lookup.metadata(id, |metadata| metadata.property(&folded)) {
            Some(Some(Value::Array(items))) => items,
            Some(Some(value)) => vec![value],
            _ => continue,
        };
        let filled = items.into_iter().filter(|item| !item.is_null());
        for value in filled.unique_by(Value::to_string) {
            let entry = counts.entry(value.to_string());
            entry.or_insert(ValueCount { value, count: 0 }).count += 1;
        }
    }
    let mut warnings = Vec::new();
    if !lookup.is_property_used(name, &notes) {
        let name = shorten(name, 60);
        warnings.push(format!(
            "No note here has the property \"{name}\". Leave \"name\" out to list those in use."
        ));
    }
    let values = counts.into_values();
    let commonest_first = values.sorted_by_key(|entry| Reverse(entry.count));
    let page = paging.beside(&warnings).cut(commonest_first, |mut entry| {
        Room::chars(VALUE_CHARS).share_among([&mut entry.value]);
        Some(entry)
    });
    Ok(Properties {
        properties: None,
        values: Some(page.entries),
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
