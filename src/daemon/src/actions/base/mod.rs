//! `base`: one view of an Obsidian base, from a file or from the call itself.

mod indexed;
mod source;

use bases::Query;
use notes::PropertyTypes;
use protocol::calls::{EvaluateBase, Search};
use protocol::{Audience, BaseTable, Error, Result, limits};

use self::indexed::Indexed;
use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<EvaluateBase>(Audience::Models)
    .described("table of a .base, or of Obsidian Bases YAML in content: filters, formulas, views")
    .limiting(&[("content", limits::CONTENT_BYTES)])
    .off_with::<Search>();

impl Reader for EvaluateBase {
    const PAGING: Paging = Paging::Lists(&["rows"]);

    fn read(&self, context: &Context) -> Result<BaseTable> {
        let (base_path, bases) = match (&self.path, &self.content) {
            (Some(path), None) => {
                let (path, bases) = source::read(context, path)?;
                (Some(path), bases)
            }
            (None, Some(content)) => (None, vec![content.clone()]),
            _ => {
                return Err(Error::invalid(
                    "send either \"path\" of a base, or its YAML as \"content\".",
                ));
            }
        };
        let this_path = match &self.this {
            Some(this) => Some(source::this(context, this)?),
            None => base_path.clone(),
        };
        let types = property_types(context);

        // The reply names the base only if the call spelled its path otherwise.
        let path = base_path.filter(|path| self.path.as_deref() != Some(path));
        let page = context.page(self.offset, self.limit)?.beside(&path);
        let table = context.searcher().with_files(|files| {
            // A stored base gives what Obsidian shows for it.
            if self.content.is_none() {
                files.leave_out_inline_fields();
            }
            let this = match &this_path {
                Some(this) => Some(files.id(this).ok_or_else(|| Error::not_found(this))?),
                None => None,
            };
            let query = Query {
                view: self.view.as_deref(),
                this,
                now: context.now,
                page,
            };
            bases::table(&bases, &Indexed::new(files, &types), &query)
        })?;
        Ok(BaseTable { path, table })
    }

    /// A base is not limited to its own path.
    fn summary(&self, place: &str) -> String {
        if self.path.is_some() {
            format!("Read the properties of the vault's notes, as the base {place} lists them")
        } else {
            "Read the properties of the vault's notes".to_owned()
        }
    }
}

fn property_types(context: &Context) -> PropertyTypes {
    match context.view.obsidian_settings("types.json") {
        Ok(types) => types.unwrap_or_default(),
        Err(error) => {
            context.warn([format!(
                "The types of properties are guessed from their values: {}",
                error.message
            )]);
            PropertyTypes::default()
        }
    }
}
