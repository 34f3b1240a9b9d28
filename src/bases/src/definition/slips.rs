//! Keys that are meant to narrow or order the rows, but are misspelt or misplaced. Obsidian passes
//! them over, which here would give a wrong answer that looks right.

use serde_json::{Map, Value as Json, json};

use crate::failure::quoted;

struct Key {
    name: &'static str,
    /// In lower case and without separators. One typo in any of them still means this key.
    spellings: &'static [&'static str],
    /// Other words for it, which count only as they stand.
    synonyms: &'static [&'static str],
    is_only_in_views: bool,
}

const KEYS: [Key; 6] = [
    Key {
        name: "filters",
        spellings: &["filters", "filter"],
        synonyms: &["where", "filterby"],
        is_only_in_views: false,
    },
    Key {
        name: "views",
        spellings: &["views"],
        synonyms: &[],
        is_only_in_views: false,
    },
    Key {
        name: "sort",
        spellings: &["sort", "sortby", "orderby"],
        synonyms: &["sorting", "sorted"],
        is_only_in_views: true,
    },
    Key {
        name: "limit",
        spellings: &["limit"],
        synonyms: &[],
        is_only_in_views: true,
    },
    Key {
        name: "groupBy",
        spellings: &["groupby"],
        synonyms: &["group", "grouping"],
        is_only_in_views: true,
    },
    Key {
        name: "groupOrder",
        spellings: &[],
        synonyms: &["grouporder"],
        is_only_in_views: true,
    },
];
/// One letter away from a key, but words of their own, which a view's layout may use.
const OTHER_WORDS: [&str; 6] = ["short", "port", "sport", "soft", "filler", "fitter"];
/// The keys of a filter, which need `filters` above them.
const GROUPS: [&str; 3] = ["and", "or", "not"];

pub fn check_top(keys: &Map<String, Json>) -> Result<(), String> {
    for name in keys.keys() {
        match meant_by(name) {
            Some(key) if key.is_only_in_views => {
                return Err(format!(
                    "the key {} does nothing at the top. Put \"{}\" in a view",
                    quoted(name),
                    key.name
                ));
            }
            Some(key) if key.name != name => return Err(misspelt("the base", name, key)),
            _ => {}
        }
    }
    Ok(())
}

pub fn check_view(keys: &Map<String, Json>, place: &str) -> Result<(), String> {
    for name in keys.keys() {
        if let Some(key) = meant_in_a_view(name).filter(|key| key.name != name) {
            return Err(misspelt(place, name, key));
        }
    }
    Ok(())
}

/// An entry of `sort` or `groupBy`. A key that it doesn't know may be its direction, or a view's
/// key indented too far.
pub fn check_ordering(keys: &Map<String, Json>, place: &str) -> Result<(), String> {
    for name in keys.keys() {
        if ["property", "column", "direction"].contains(&name.as_str()) {
            continue;
        }
        if meant_in_a_view(name).is_some() || !keys.contains_key("direction") {
            return Err(format!(
                "{place} has the key {}, but only property and direction are keys there",
                quoted(name)
            ));
        }
    }
    Ok(())
}

/// The base with each slip put right. `None` if it has none, or if two keys would become one.
pub fn mended(keys: &Map<String, Json>) -> Option<Map<String, Json>> {
    let mut top = respelt(keys, meant_by)?;
    let mut for_views = top.clone();
    let belongs_in_views = |name: &str| {
        KEYS.iter()
            .any(|key| key.name == name && key.is_only_in_views)
    };
    for_views.retain(|name, _| belongs_in_views(name));
    top.retain(|name, _| !belongs_in_views(name));
    let views = match top.get("views") {
        Some(Json::Array(views)) if !views.is_empty() => views.clone(),
        Some(view @ Json::Object(_)) => vec![view.clone()],
        _ if for_views.is_empty() => Vec::new(),
        _ => vec![json!({"type": "table"})],
    };
    let mut mended_views = Vec::new();
    for view in &views {
        let mut mended = for_views.clone();
        mended.extend(respelt(view.as_object()?, meant_in_a_view)?);
        mended_views.push(Json::Object(mended));
    }
    if !mended_views.is_empty() {
        top.insert("views".to_owned(), mended_views.into());
    }
    (top != *keys).then_some(top)
}

fn respelt(
    keys: &Map<String, Json>,
    meant: fn(&str) -> Option<&'static Key>,
) -> Option<Map<String, Json>> {
    let mut respelt = Map::new();
    for (name, value) in keys {
        let value = if GROUPS.contains(&name.as_str()) {
            json!({name: value})
        } else {
            value.clone()
        };
        let name = meant(name).map_or(name.as_str(), |key| key.name);
        if respelt.insert(name.to_owned(), value).is_some() {
            return None;
        }
    }
    Some(respelt)
}

fn misspelt(place: &str, name: &str, key: &Key) -> String {
    let remedy = if GROUPS.contains(&name) {
        "Put it under"
    } else {
        "Call it"
    };
    format!(
        "{place} has the key {}, which would filter or order nothing. {remedy} \"{}\"",
        quoted(name),
        key.name
    )
}

fn meant_in_a_view(name: &str) -> Option<&'static Key> {
    meant_by(name).filter(|key| key.name != "views")
}

fn meant_by(name: &str) -> Option<&'static Key> {
    const LONGEST: usize = 20;
    if GROUPS.contains(&name) {
        return KEYS.first();
    }
    let plain = name.to_lowercase().replace(['_', '-', ' '], "");
    if plain.len() > LONGEST || OTHER_WORDS.contains(&plain.as_str()) {
        return None;
    }
    let is_near = |spelling: &&str| strsim::osa_distance(spelling, &plain) <= 1;
    KEYS.iter()
        .find(|key| key.synonyms.contains(&plain.as_str()) || key.spellings.iter().any(is_near))
}
