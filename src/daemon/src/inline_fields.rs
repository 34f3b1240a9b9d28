//! The part of `set_properties` that goes to Dataview's inline fields.

use std::collections::HashSet;

use notes::{Frontmatter, InlineFields, PropertyRename, has_dataview, list_with};
use protocol::Result;
use protocol::text::fold_name;
use serde_json::{Map, Value};

use crate::command::Context;
use crate::obsidian_settings::{property_types, reader};

/// A note's text, and the changes that its frontmatter is still to get.
pub struct PropertyChanges {
    pub text: String,
    pub set: Map<String, Value>,
    pub remove: Vec<String>,
    pub add: Map<String, Value>,
}

impl PropertyChanges {
    /// Makes the changes to the fields that the note has. A property that is in the frontmatter too
    /// is still to be changed there.
    pub fn apply_inline(&mut self, context: &Context) -> Result<()> {
        let fields = InlineFields::of(&self.text);
        let mut set = self.set.clone();
        set.retain(|name, _| fields.takes(name));
        let mut remove = self.remove.clone();
        remove.retain(|name| fields.has(name));
        let adds_any = self.add.keys().any(|name| fields.takes(name));
        if (set.is_empty() && remove.is_empty() && !adds_any) || !has_dataview(&reader(context)) {
            return Ok(());
        }
        let frontmatter = Frontmatter::parse(&self.text);
        let properties = frontmatter.iter().flat_map(Frontmatter::properties);
        let in_frontmatter: HashSet<String> = properties
            .flat_map(Map::keys)
            .map(|key| fold_name(key))
            .collect();

        let replaced = |name: &str, value: &Value| fields.replaced_by(name, value);
        let mut set = property_types(context).conform_to(&set, replaced, context.now.date())?;
        for (name, more) in std::mem::take(&mut self.add) {
            if !fields.takes(&name) || in_frontmatter.contains(&fold_name(&name)) {
                self.add.insert(name, more);
                continue;
            }
            let whole = fields.replaced_by(&name, &Value::Array(Vec::new()));
            if let Some(list) = list_with(&name, set.get(&name).unwrap_or(&whole), &more)? {
                set.insert(name, list);
            }
        }
        let text = fields.changed(&set, &remove)?;

        self.set
            .retain(|name, _| !fields.takes(name) || in_frontmatter.contains(&fold_name(name)));
        self.remove
            .retain(|name| !fields.has(name) || in_frontmatter.contains(&fold_name(name)));
        self.text = text;
        Ok(())
    }
}

/// Renames the fields in `text`. Returns the renames whose old name a field had.
pub fn rename_inline<'a>(
    context: &Context,
    text: &mut String,
    renames: &'a [PropertyRename],
) -> Result<Vec<&'a PropertyRename>> {
    let fields = InlineFields::of(text);
    let own: Vec<_> = renames.iter().filter(|it| fields.has(&it.from)).collect();
    if own.is_empty() || !has_dataview(&reader(context)) {
        return Ok(Vec::new());
    }
    *text = fields.renamed(&own)?;
    Ok(own)
}
