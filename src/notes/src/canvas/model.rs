//! The nodes and edges of a canvas, with every key that they have.

use protocol::text::without_bom;
use serde_json::{Map, Value};

#[derive(Debug, Default)]
pub struct Canvas {
    pub nodes: Vec<Item>,
    pub edges: Vec<Item>,
}

/// A node or an edge.
#[derive(Debug, PartialEq)]
pub struct Item(pub Map<String, Value>);

impl Canvas {
    /// Asks only for two lists of objects. The error is a clause, such as `"nodes" is not a list`.
    pub fn parse(text: &str) -> Result<Self, String> {
        // Obsidian makes a new canvas as an empty file.
        if without_bom(text).trim().is_empty() {
            return Ok(Self::default());
        }
        let root = serde_json::from_str(without_bom(text))
            .map_err(|cause| format!("it is not JSON: {cause}"))?;
        let Value::Object(mut root) = root else {
            return Err("it is not a JSON object".to_owned());
        };
        let mut items = |list: &str| match root.remove(list) {
            None => Ok(Vec::new()),
            Some(Value::Array(values)) => {
                let item = |(index, value)| match value {
                    Value::Object(fields) => Ok(Item(fields)),
                    _ => Err(format!("{list}[{index}] is not an object")),
                };
                values.into_iter().enumerate().map(item).collect()
            }
            Some(_) => Err(format!("\"{list}\" is not a list")),
        };
        Ok(Self {
            nodes: items("nodes")?,
            edges: items("edges")?,
        })
    }
}

impl Item {
    pub(super) fn string(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.0.get(key)?.as_f64()
    }

    pub(super) fn id(&self) -> &str {
        self.string("id").unwrap_or_default()
    }
}
