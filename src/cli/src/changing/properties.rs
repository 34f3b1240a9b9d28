//! `properties`.

use clap::{ArgGroup, Args};
use protocol::VaultPath;
use protocol::calls::SetProperties;
use serde_json::Value;

use super::many::{self, Many};
use super::{Expected, change};
use crate::lookup::Occupant;
use crate::{Context, Problem, Result, lookup, reading};

#[derive(Args)]
#[command(group = ArgGroup::new("notes").args(["path", "query"]).multiple(true))]
pub struct Properties {
    /// The note, relative to the vault. With a folder or nothing, the properties in use there are
    /// listed
    path: Option<String>,
    /// Set one. A JSON number, boolean, list or quoted string keeps its type; anything else is text
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "notes")]
    set: Vec<(String, Value)>,
    /// Add an item to a list, such as tags, and keep the items that it has
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "notes")]
    add: Vec<(String, Value)>,
    /// Remove one
    #[arg(long, value_name = "NAME", requires = "notes")]
    remove: Vec<String>,
    /// Give one a new name. Bases and queries follow once no note keeps the old name
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming, requires = "notes")]
    rename: Vec<(String, Value)>,
    /// List the values of this property, with how many notes have each
    #[arg(long, conflicts_with_all = ["set", "add", "remove", "rename", "query"])]
    name: Option<String>,
    #[command(flatten)]
    many: Many,
    #[command(flatten)]
    expected: Expected,
}

impl Properties {
    pub async fn run(self, context: &Context) -> Result<()> {
        if let Some(name) = self.name {
            let scope = lookup::scope(context, self.path).await?;
            return reading::values_in_use(context, scope, name).await;
        }
        let mut call = SetProperties::new(many::any_note());
        call.set = self.set.into_iter().collect();
        call.remove = self.remove;
        call.rename = self.rename.into_iter().collect();
        for (name, value) in self.add {
            let list = call.add.entry(name).or_insert(Value::Array(Vec::new()));
            match (list, value) {
                (Value::Array(list), Value::Array(items)) => list.extend(items),
                (Value::Array(list), item) => list.push(item),
                _ => {}
            }
        }
        let only_shows = call.names_no_property();
        if self.many.is_asked() {
            if only_shows {
                return Err(Problem::bad_input("--query needs a property to change."));
            }
            let folder = self.path.as_deref();
            let verb = "Changed the properties of";
            return self.many.change(context, folder, &call, verb).await;
        }
        let Some(typed) = &self.path else {
            return reading::properties_in_use(context, VaultPath::root()).await;
        };
        let path = lookup::note(context, typed).await?;
        if only_shows {
            return show(context, &path).await;
        }
        let note = lookup::file(context, &path).await?;
        call.path = note.path.into();
        call.revision = self.expected.or(Some(note.revision));
        change(context, call, |changed| {
            format!("Changed the properties of {}", changed.done.path)
        })
        .await
    }
}

/// A note's own properties, or the properties in use in a folder.
async fn show(context: &Context, path: &str) -> Result<()> {
    let located = lookup::existing(context, path).await?;
    let path = VaultPath::parse(&located.path)?;
    if located.occupant == Occupant::Folder {
        reading::properties_in_use(context, path).await
    } else {
        reading::show_properties(context, path).await
    }
}

fn renaming(typed: &str) -> std::result::Result<(String, Value), &'static str> {
    let (old, new) = typed
        .split_once('=')
        .ok_or("write it as OLD=NEW, like state=status")?;
    Ok((old.trim().to_owned(), new.trim().into()))
}

pub fn assignment(typed: &str) -> std::result::Result<(String, Value), &'static str> {
    let (name, text) = typed
        .split_once('=')
        .ok_or("write it as NAME=VALUE, like status=done")?;
    let value = match serde_json::from_str(text) {
        // As a number, 1.10 would lose its last digit, and a long id most of them.
        Ok(Value::Number(number)) if number.to_string() != text => text.into(),
        // [[2031]] is a link.
        Ok(value) if !text.starts_with("[[") => value,
        _ => text.into(),
    };
    Ok((name.trim().to_owned(), value))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_keeps_what_was_typed() {
        let cases = [
            ("7", json!(7)),
            ("true", json!(true)),
            ("[\"a\"]", json!(["a"])),
            ("\"7\"", json!("7")),
            ("1.10", json!("1.10")),
            ("007", json!("007")),
            (
                "123456789012345678901234",
                json!("123456789012345678901234"),
            ),
            ("[[2031]]", json!("[[2031]]")),
            ("a=b", json!("a=b")),
        ];
        for (typed, value) in cases {
            assert_eq!(
                assignment(&format!("key={typed}")),
                Ok(("key".to_owned(), value))
            );
        }
    }
}
