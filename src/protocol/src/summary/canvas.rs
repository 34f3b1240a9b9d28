//! A change to a card or an arrow of a canvas.

use std::fmt;

use serde::{Deserialize, Serialize};
use translation::tr;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CanvasChange {
    Remove(CanvasItem),
    Add(CanvasItem),
    Change {
        old: CanvasItem,
        new: CanvasItem,
    },
    /// The difference lies far into a long card.
    ChangeWithin {
        item: CanvasItem,
        old: String,
        new: String,
    },
    Place(CanvasItem),
    /// `keys` names what else differs, such as its colour.
    Restyle {
        item: CanvasItem,
        keys: String,
    },
}

/// Each has the start of the text that Obsidian shows. A text that was cut ends with `…`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CanvasItem {
    Card(String),
    FileCard(String),
    LinkCard(String),
    Group(String),
    Arrow {
        label: Option<String>,
        from: String,
        to: String,
    },
}

impl CanvasChange {
    /// Whether its words hold all the text that it takes away.
    pub fn tells_all_removed(&self) -> bool {
        match self {
            Self::Add(_) | Self::Place(_) | Self::Restyle { .. } => true,
            Self::Remove(old) | Self::Change { old, .. } => !old.text().ends_with('…'),
            Self::ChangeWithin { old, .. } => !old.ends_with('…'),
        }
    }

    /// One clause, such as `add the card "Milk"`.
    pub fn in_words(&self) -> String {
        match self {
            Self::Remove(item) => tr!("remove {item}", item = item.in_words()),
            Self::Add(item) => tr!("add {item}", item = item.in_words()),
            Self::Change { old, new } => {
                tr!(
                    "change {old} to {new}",
                    old = old.in_words(),
                    new = new.in_words()
                )
            }
            Self::ChangeWithin { item, old, new } => tr!(
                "in {item}, change \"{old}\" to \"{new}\"",
                item = item.in_words(),
                old = old,
                new = new
            ),
            Self::Place(item) => tr!("move or resize {item}", item = item.in_words()),
            Self::Restyle { item, keys } => {
                tr!(
                    "change the {keys} of {item}",
                    keys = keys,
                    item = item.in_words()
                )
            }
        }
    }
}

/// In English.
impl fmt::Display for CanvasChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&translation::in_english(|| self.in_words()))
    }
}

impl CanvasItem {
    fn text(&self) -> &str {
        match self {
            Self::Card(text) | Self::FileCard(text) | Self::LinkCard(text) | Self::Group(text) => {
                text
            }
            Self::Arrow { label, .. } => label.as_deref().unwrap_or_default(),
        }
    }

    fn in_words(&self) -> String {
        match self {
            Self::Card(text) => tr!("the card \"{text}\"", text = text),
            Self::FileCard(text) => tr!("the file card \"{text}\"", text = text),
            Self::LinkCard(text) => tr!("the link card \"{text}\"", text = text),
            Self::Group(text) => tr!("the group \"{text}\"", text = text),
            Self::Arrow {
                label: None,
                from,
                to,
            } => {
                tr!(
                    "the arrow from \"{from}\" to \"{to}\"",
                    from = from,
                    to = to
                )
            }
            Self::Arrow {
                label: Some(label),
                from,
                to,
            } => tr!(
                "the arrow \"{label}\" from \"{from}\" to \"{to}\"",
                label = label,
                from = from,
                to = to
            ),
        }
    }
}
