//! `value.name` and `value[index]`.

use protocol::text::nfc;

use super::dates;
use super::evaluator::Evaluator;
use crate::failure::{Outcome, fail, or_fail, quoted, suggestion};
use crate::files::FileId;
use crate::value::{Date, Link, Value};

const FILE_FIELDS: &str = "name basename fullname path folder ext size ctime mtime properties \
                           tags links embeds backlinks file";

impl Evaluator<'_> {
    pub(super) fn field(&self, value: &Value, name: &str) -> Outcome<Value> {
        let found = match (value, name) {
            (Value::Null, _) => Some(Value::Null),
            (Value::File(..), "file") => Some(value.clone()),
            (Value::File(file, path), _) => return self.file_field(*file, path, name),
            (Value::Date(date), _) => dates::field(*date, name).map(Value::Number),
            (Value::Duration(duration), _) => duration.total(name).map(Value::Number),
            (Value::List(list), "length") => Some(list.len().into()),
            (Value::Object(object), _) => {
                self.budget.steps(object.len() * (1 + name.len() / 64))?;
                let exact = object.iter().rfind(|(key, _)| **key == *name);
                let entry = exact.or_else(|| {
                    object
                        .iter()
                        .find(|(key, _)| key.eq_ignore_ascii_case(name))
                });
                Some(entry.map(|(_, value)| value.clone()).unwrap_or_default())
            }
            (_, "length") if let Some(text) = value.as_str() => {
                self.budget.bytes(text.len())?;
                Some(text.encode_utf16().count().into())
            }
            _ => None,
        };
        or_fail(found, || {
            let is_link = matches!(value, Value::Link(_));
            let advice = if is_link {
                ". Its file is asFile()"
            } else {
                ""
            };
            let type_name = value.type_name();
            format!("the type {type_name} has no field {}{advice}", quoted(name))
        })
    }

    pub(super) fn index(&self, value: &Value, index: &Value) -> Outcome<Value> {
        match (value, index) {
            (Value::Null, _) | (_, Value::Null) => Ok(Value::Null),
            (Value::List(list), Value::Number(position)) => {
                let is_a_position = *position >= 0.0 && position.fract() == 0.0;
                if !is_a_position {
                    return Ok(Value::Null);
                }
                Ok(list.get(*position as usize).cloned().unwrap_or_default())
            }
            (Value::Object(_), _) | (_, Value::Text(_)) => self.field(value, &self.written(index)?),
            _ => fail(format!(
                "the type {} has no elements. list() makes a list of any value",
                value.type_name()
            )),
        }
    }

    /// Null for no file.
    pub(super) fn file(&self, file: Option<FileId>) -> Outcome<Value> {
        let Some(file) = file else {
            return Ok(Value::Null);
        };
        let Some(path) = self.files.path(file) else {
            return Ok(Value::Null);
        };
        self.budget.bytes(path.as_str().len())?;
        Ok(Value::File(file, nfc(path.as_str()).into()))
    }

    fn file_field(&self, file: FileId, path: &str, field: &str) -> Outcome<Value> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("/", path));
        let (basename, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let stats = || self.files.stats(file);
        let date = |instant| Value::Date(Date::at(instant, &self.zone));
        match field {
            "name" => self.text(short_name(path)),
            "basename" => self.text(basename),
            "fullname" => self.text(name),
            "path" => self.text(path),
            "folder" => self.text(folder),
            "ext" => self.text(extension.to_lowercase()),
            "size" => Ok(stats()
                .map(|stats| Value::Number(stats.bytes as f64))
                .unwrap_or_default()),
            "ctime" => Ok(stats().map(|stats| date(stats.created)).unwrap_or_default()),
            "mtime" => Ok(stats()
                .map(|stats| date(stats.modified))
                .unwrap_or_default()),
            "properties" => self.properties(file),
            "tags" => self.tags(file),
            "links" => self.links(file),
            "embeds" => self.remembered(file, "embeds", || Ok(self.links_in(file, true))),
            "backlinks" => self.remembered(file, "backlinks", || self.backlinks(file)),
            _ => fail(format!(
                "a file has no field {}{}",
                quoted(field),
                suggestion(field, FILE_FIELDS.split(' '))
            )),
        }
    }

    pub(super) fn tags(&self, file: FileId) -> Outcome<Value> {
        let tag = |name: &String| Value::Tag(format!("#{}", nfc(name)).into());
        self.remembered(file, "tags", || {
            Ok(self.files.tags(file).iter().map(tag).collect())
        })
    }

    pub(super) fn links(&self, file: FileId) -> Outcome<Value> {
        self.remembered(file, "links", || Ok(self.links_in(file, false)))
    }

    /// The embeds come last.
    fn links_in(&self, file: FileId, only_embeds: bool) -> Vec<Value> {
        let mut links = self.files.links(file);
        links.retain(|link| !only_embeds || link.written.starts_with('!'));
        links.sort_by_key(|link| link.written.starts_with('!'));
        links
            .iter()
            .map(|link| Value::Link(Link::in_note(link, file).into()))
            .collect()
    }

    fn backlinks(&self, file: FileId) -> Outcome<Vec<Value>> {
        let mut links = Vec::new();
        for source in self.files.backlinks(file) {
            if self.may_name(source)?
                && let Some(path) = self.files.path(source)
            {
                let path = nfc(path.as_str());
                let display = short_name(&path).to_owned();
                let link = Link::to_file(source, &path, Some(display));
                links.push(Value::Link(link.into()));
            }
        }
        Ok(links)
    }

    fn remembered(
        &self,
        file: FileId,
        field: &'static str,
        make: impl FnOnce() -> Outcome<Vec<Value>>,
    ) -> Outcome<Value> {
        if let Some(known) = self.lists.borrow().get((file, field)) {
            return Ok(known);
        }
        let list = Value::list(make()?)?;
        self.budget.bytes(list.weight())?;
        self.lists.borrow_mut().insert((file, field), list.clone());
        Ok(list)
    }
}

/// As Obsidian shows a name: only a note's is without its extension.
fn short_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("md") => stem,
        _ => name,
    }
}
