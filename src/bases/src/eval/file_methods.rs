//! The methods of files and links.

use std::rc::Rc;

use protocol::text::fold_name;

use super::arguments::Arguments;
use super::equality::{any, is_within_tag};
use super::evaluator::{Evaluator, Scope};
use crate::failure::Outcome;
use crate::files::FileId;
use crate::syntax::Method;
use crate::value::{Link, Value};

/// For making a link, and finding its file.
const STEPS_PER_LINK: usize = 20;

fn is_in_folder(path: &str, folder: &str) -> bool {
    let folder = fold_name(folder.trim_matches('/'));
    folder.is_empty() || fold_name(path).starts_with(&format!("{folder}/"))
}

impl Evaluator<'_> {
    pub(super) fn file_method(
        &self,
        on: &Value,
        file: FileId,
        method: Method,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let holds = match method {
            Method::AsFile => return Ok(on.clone()),
            Method::AsLink => {
                return self.link_with_display(on, arguments.get(0), arguments, scope);
            }
            Method::HasLink => self.has_link(file, arguments)?,
            Method::HasProperty => self.files.property(file, &arguments.text(0)?).is_some(),
            Method::HasTag => self.has_tag(file, arguments)?,
            Method::InFolder => is_in_folder(&arguments.as_text(on)?, &arguments.text(0)?),
            _ => return arguments.not_a_method_of(on),
        };
        Ok(Value::Boolean(holds))
    }

    fn has_tag(&self, file: FileId, arguments: &Arguments) -> Outcome<bool> {
        let tags = self.tags(file)?;
        any(arguments.spread(), |wanted| {
            let bytes_compared = tags.weight() + wanted.weight() * (1 + tags.elements().len());
            self.budget.bytes(bytes_compared)?;
            let wanted = arguments.as_text(wanted)?;
            let mut names = tags.elements().iter().filter_map(Value::as_str);
            Ok(names.any(|tag| is_within_tag(tag, &wanted)))
        })
    }

    pub(super) fn link_method(
        &self,
        on: &Value,
        method: Method,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        match (method, self.target_of(on, arguments, scope)?) {
            (Method::AsFile, file) => self.file(file),
            (_, None) => Ok(Value::Boolean(false)),
            (_, Some(file)) => self.has_link(file, arguments).map(Value::Boolean),
        }
    }

    pub(super) fn target_of(
        &self,
        link: &Value,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Option<FileId>> {
        match self.link(link, arguments, scope.row)?.file(self.files) {
            Some(file) if self.may_name(file)? => Ok(Some(file)),
            _ => Ok(None),
        }
    }

    fn has_link(&self, file: FileId, arguments: &Arguments) -> Outcome<bool> {
        let wanted = Value::Link(self.link(arguments.get(0), arguments, Some(file))?);
        any(self.links(file)?.elements(), |link| {
            self.equals(link, &wanted)
        })
    }

    pub(super) fn link_with_display(
        &self,
        target: &Value,
        display: &Value,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        let link = self.link(target, arguments, scope.row)?;
        if display.is_empty() {
            return Ok(Value::Link(link));
        }
        let display = self.written(display)?;
        Ok(Value::Link(link.with_display(display).into()))
    }

    /// `target` is a link, a file or a link's text.
    fn link(
        &self,
        target: &Value,
        arguments: &Arguments,
        source: Option<FileId>,
    ) -> Outcome<Rc<Link>> {
        self.budget
            .steps(STEPS_PER_LINK + target.as_str().map_or(0, str::len) / 4)?;
        Ok(match target {
            Value::Link(link) => link.clone(),
            Value::File(file, path) => Link::to_file(*file, path, None).into(),
            _ => Link::from_text(&arguments.as_text(target)?, source.or(self.this)).into(),
        })
    }
}
