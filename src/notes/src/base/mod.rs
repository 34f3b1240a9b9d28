//! The YAML of a base, in a `.base` file or a note's `base` code block.

mod blocks;
mod scalars;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};

pub use self::blocks::{BaseBlock, base_blocks};
pub(crate) use self::scalars::{KeyedScalar, keyed_scalars, scalars};
use super::{YamlError, yaml};

/// The keys of a base. An error's line is counted from the start of `text`.
pub fn base_yaml(text: &str) -> Result<Map<String, Value>, YamlError> {
    let source = protocol::text::without_bom(text);
    // YAML would take the `!done` of a filter for a tag, and drop it.
    if let Some(line) = scalars::first_tagged_line(source) {
        return Err(YamlError {
            line,
            cause: "a formula that starts with ! must be in quotes".to_owned(),
        });
    }
    let line_end = if source.ends_with('\n') { "" } else { "\n" };
    let loaded = yaml::load(&format!("{source}{line_end}")).map(|document| document.properties);
    // The loader counts a note's opening `---` too.
    loaded.map_err(|error| YamlError {
        line: error.line - 1,
        cause: error.cause.replace("frontmatter", "base"),
    })
}

/// Maps offsets in a decoded text to its source: pairs of both, from each of which the two run
/// alike.
#[derive(Debug, Default)]
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn align(&mut self, decoded: usize, source: usize) {
        if self.0.is_empty() || self.source(decoded) != source {
            self.0.push((decoded, source));
        }
    }

    fn source(&self, decoded: usize) -> usize {
        let passed = self.0.partition_point(|&(mark, _)| mark <= decoded);
        self.0
            .get(passed.saturating_sub(1))
            .map_or(decoded, |(mark, source)| {
                source + decoded.saturating_sub(*mark)
            })
    }
}
