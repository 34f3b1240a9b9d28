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

/// Making one, and finding its file.
const STEPS_PER_LINK: usize = 20;

impl Evaluator<'_> {
    pub(super) fn file_method(
        &self,
        on: &Value,
        file: FileId,
        method: Method,
        arguments: &Arguments,
        scope: &Scope<'_>,
    ) -> Outcome<Value> {
        Ok(Value::Boolean(match method {
            Method::AsFile => return Ok(on.clone()),
            Method::AsLink => {
                return self.link_with_display(on, arguments.get(0), arguments, scope);
            }
            Method::HasLink => self.has_link(file, arguments)?,
            Method::HasProperty => self.files.property(file, &arguments.text(0)?).is_some(),
            Method::HasTag => {
                let tags = self.tags(file)?;
                any(arguments.spread(), |wanted| {
                    self.budget
                        .bytes(tags.weight() + wanted.weight() * (1 + tags.elements().len()))?;
                    let wanted = arguments.as_text(wanted)?;
                    Ok(tags
                        .elements()
                        .iter()
                        .filter_map(Value::as_str)
                        .any(|tag| is_within_tag(tag, &wanted)))
                })?
            }
            Method::InFolder => {
                let path = fold_name(&arguments.as_text(on)?);
                let folder = fold_name(arguments.text(0)?.trim_matches('/'));
                folder.is_empty()
                    || path
                        .strip_prefix(&folder)
                        .is_some_and(|rest| rest.starts_with('/'))
            }
            _ => return arguments.not_a_method_of(on),
        }))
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
        Ok(Value::Link(if display.is_empty() {
            link
        } else {
            link.with_display(self.written(display)?).into()
        }))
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
