//! Giving properties new names. Their values, comments and places stay.

use std::collections::{HashMap, HashSet};

use protocol::text::fold_name;
use protocol::{Error, Hint, Result};
use serde_json::{Map, Value};

use super::comments::comments_in;
use super::joining::{is_blank, joined};
use super::{broken, check_key, entangled, entry_at, set_properties, spell};
use crate::candidates::quote;
use crate::frontmatter::Frontmatter;
use crate::lines::{slice, splice};
use crate::references::PropertyRename;

pub struct PropertiesRenamed {
    pub text: String,
    /// The renames whose old name the note had, each with the value that now has the new name.
    pub done: Vec<(PropertyRename, Value)>,
}

/// All renames happen at once, so two names can be swapped. A property whose new name the note has
/// already joins that property, as in a merge.
pub fn rename_properties(text: &str, renames: &[PropertyRename]) -> Result<PropertiesRenamed> {
    check_names(renames)?;
    let mut renamed = PropertiesRenamed {
        text: text.to_owned(),
        done: Vec::new(),
    };
    let Some(frontmatter) = Frontmatter::parse_as_template(text) else {
        return Ok(renamed);
    };
    let document = frontmatter.document.as_ref().map_err(broken)?;
    let old = &document.properties;
    let by_key = rename_of_each_key(old, renames);
    let mut staying = HashMap::new();
    for (key, value) in old
        .iter()
        .rev()
        .filter(|(key, _)| !by_key.contains_key(key))
    {
        staying.insert(fold_name(key), value);
    }

    let yaml = slice(text, frontmatter.yaml.clone());
    let mut edits = Vec::new();
    let mut wanted = old.clone();
    wanted.retain(|key, _| !by_key.contains_key(key));
    let mut set = Map::new();
    for (index, (key, value)) in old.iter().enumerate() {
        let Some(&rename) = by_key.get(key) else {
            continue;
        };
        let entry = entry_at(yaml, document, index)?;
        let mut new_value = value.clone();
        if let Some(there) = staying.get(&fold_name(&rename.to)) {
            new_value = joined(&rename.to, there, value).ok_or_else(|| taken(rename))?;
            let comments = comments_in(yaml, document, entry.lines.clone());
            edits.push((entry.lines, comments.concat()));
            if !is_blank(value) {
                set.insert(rename.to.clone(), new_value.clone());
            }
        } else {
            edits.push((entry.key(), spell::string(&rename.to)));
            wanted.insert(rename.to.clone(), value.clone());
        }
        renamed.done.push((rename.clone(), new_value));
    }
    let first_change = edits.first().map_or(0, |(range, _)| range.start);
    let changed = splice(text, [(frontmatter.yaml.clone(), splice(yaml, edits))]);

    // Anchors and rare layouts can tie a property to others, so the result must prove itself.
    match Frontmatter::parse_as_template(&changed).map(|result| result.document) {
        Some(Ok(result)) if result.properties == wanted => {
            renamed.text = set_properties(&changed, &set, &[])?.text;
            Ok(renamed)
        }
        _ => Err(entangled(yaml, first_change)),
    }
}

fn check_names(renames: &[PropertyRename]) -> Result<()> {
    let mut old_names = HashSet::new();
    let mut new_names = HashSet::new();
    for PropertyRename { from, to } in renames {
        for (name, known) in [(from, &mut old_names), (to, &mut new_names)] {
            check_key(name)?;
            if !known.insert(fold_name(name)) {
                let why = format!("the property {} is named twice.", quote(name));
                return Err(Error::invalid(why).hint(Hint::SendOneOfThem));
            }
        }
    }
    Ok(())
}

/// A name finds its property in any letter case, and the key with just that spelling first.
fn rename_of_each_key<'a>(
    properties: &'a Map<String, Value>,
    renames: &'a [PropertyRename],
) -> HashMap<&'a String, &'a PropertyRename> {
    let keys = properties.keys().rev();
    let spellings: HashMap<String, &String> = keys.map(|key| (fold_name(key), key)).collect();
    let mut by_key = HashMap::new();
    for rename in renames {
        if properties.contains_key(&rename.from) {
            by_key.insert(&rename.from, rename);
        } else if let Some(&key) = spellings.get(&fold_name(&rename.from)) {
            by_key.insert(key, rename);
        }
    }
    by_key
}

fn taken(rename: &PropertyRename) -> Error {
    let why = format!(
        "the note has {} already, and its value differs from that of {}.",
        quote(&rename.to),
        quote(&rename.from)
    );
    Error::invalid(why).hint(Hint::SettlePropertiesFirst)
}
