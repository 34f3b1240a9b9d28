//! A template whose blanks are known but not yet put in, so that the YAML around them can still be
//! read.

use itertools::Itertools;
use protocol::{ErrorKind, Hint, Result, limits};
use serde_json::{Map, Value};

use super::templater;
use crate::frontmatter::{Frontmatter, is_fence};
use crate::lines::{line_end_at, line_start, lines, slice};
use crate::properties::set_properties;
use crate::yaml::{self, plain_value};

/// A blank's number stands between two of these. Unicode keeps this code for a program's own use.
const MARK: char = '\u{fdd0}';

#[derive(Default)]
pub struct Skeleton {
    pub text: String,
    blanks: Vec<String>,
    bytes: usize,
}

impl Skeleton {
    pub fn add_text(&mut self, text: &str) -> Result<()> {
        self.count(text)?;
        for piece in text.split_inclusive(MARK) {
            self.text.push_str(piece.trim_end_matches(MARK));
            if piece.ends_with(MARK) {
                self.add_blank(&MARK.to_string())?;
            }
        }
        Ok(())
    }

    pub fn add_blank(&mut self, value: &str) -> Result<()> {
        self.count(value)?;
        self.text
            .push_str(&format!("{MARK}{}{MARK}", self.blanks.len()));
        self.blanks.push(value.to_owned());
        Ok(())
    }

    pub fn finish(self) -> String {
        let text = self
            .with_scripts_below_frontmatter()
            .unwrap_or_else(|| self.text.clone());
        let needing_quotes = self.properties_that_need_quotes(&text);
        let text = set_properties(&text, &needing_quotes, &[]).map_or(text, |quoted| quoted.text);
        self.filled(&text)
    }

    fn count(&mut self, text: &str) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > limits::REQUEST_BYTES {
            return Err(ErrorKind::TooLarge
                .because("the template comes to more than 16 MiB.")
                .hint(Hint::UseShorterOne));
        }
        Ok(())
    }

    fn blank(&self, number: &str) -> Option<&str> {
        self.blanks
            .get(number.parse::<usize>().ok()?)
            .map(String::as_str)
    }

    fn filled(&self, text: &str) -> String {
        let mut filled = String::with_capacity(text.len());
        for (index, piece) in text.split(MARK).enumerate() {
            let is_number_of_blank = index % 2 == 1;
            if is_number_of_blank {
                filled.push_str(self.blank(piece).unwrap_or_default());
            } else {
                filled.push_str(piece);
            }
        }
        filled
    }

    /// Templater's scripts vanish when they run. Ours stay, and in or before the frontmatter they
    /// would ruin it. None if there is nothing to move.
    fn with_scripts_below_frontmatter(&self) -> Option<String> {
        let line_end = line_end_at(&self.text, 0)?;
        let mut frontmatter = String::new();
        let mut scripts = String::new();
        let mut all_lines = lines(&self.text);
        for line in all_lines.by_ref() {
            let (leading, rest) = line.split_at(line.len() - self.after_scripts(line).len());
            if !leading.is_empty() {
                scripts.extend([leading, line_end]);
            }
            let is_above = frontmatter.is_empty();
            if rest.trim().is_empty() && (is_above || !leading.is_empty()) {
                continue;
            }
            if is_above && !is_fence(rest) {
                return None;
            }
            frontmatter.push_str(rest);
            if !is_above && is_fence(rest) {
                if scripts.is_empty() {
                    return None;
                }
                if !rest.ends_with(line_end) {
                    frontmatter.push_str(line_end);
                }
                return Some(frontmatter + &scripts + &all_lines.join(""));
            }
        }
        None
    }

    fn after_scripts<'a>(&self, line: &'a str) -> &'a str {
        let mut rest = line;
        while let Some(blank) = rest.trim_start().strip_prefix(MARK)
            && let Some((number, after)) = blank.split_once(MARK)
            && self.blank(number).is_some_and(templater::is_script)
        {
            rest = after;
        }
        rest
    }

    /// The filled values of the properties that would be read as something else if their blanks
    /// were put in as they are.
    fn properties_that_need_quotes(&self, text: &str) -> Map<String, Value> {
        let mut needing = Map::new();
        let Some(Frontmatter {
            yaml,
            document: Ok(document),
            ..
        }) = Frontmatter::parse(text)
        else {
            return needing;
        };
        let source = slice(text, yaml);
        let starts = document
            .keys
            .iter()
            .map(|&key| line_start(source, key))
            .chain([source.len()]);
        for ((key, value), (start, end)) in document.properties.iter().zip(starts.tuple_windows()) {
            let meant = self.filled_value(value);
            if meant == *value {
                continue;
            }
            let as_it_is = yaml::load(&self.filled(slice(source, start..end))).unwrap_or_default();
            let read = as_it_is.properties.values().exactly_one();
            if !read.is_ok_and(|read| says_the_same(read, &meant)) {
                needing.insert(key.clone(), meant);
            }
        }
        needing
    }

    fn filled_value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.filled(text).into(),
            Value::Array(items) => items.iter().map(|item| self.filled_value(item)).collect(),
            Value::Object(map) => map
                .iter()
                .map(|(key, item)| (self.filled(key), self.filled_value(item)))
                .collect(),
            _ => value.clone(),
        }
    }
}

/// `year: {{date:YYYY}}` is meant as a number.
fn says_the_same(read: &Value, meant: &Value) -> bool {
    match (read, meant) {
        (Value::Array(read), Value::Array(meant)) => {
            read.len() == meant.len()
                && read
                    .iter()
                    .zip(meant)
                    .all(|(read, meant)| says_the_same(read, meant))
        }
        (Value::Object(read), Value::Object(meant)) => {
            read.keys().eq(meant.keys())
                && read
                    .values()
                    .zip(meant.values())
                    .all(|(a, b)| says_the_same(a, b))
        }
        (Value::Null, Value::String(text)) => text.trim().is_empty(),
        (Value::Number(_), Value::String(text)) => plain_value(text) == *read,
        _ => read == meant,
    }
}
