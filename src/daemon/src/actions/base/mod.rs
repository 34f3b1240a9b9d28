//! `base`: one view of an Obsidian base, from a file or from the call itself.

mod indexed;
mod source;

use bases::{Query, Table};
use notes::PropertyTypes;
use protocol::{Audience, Error, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::indexed::Indexed;
use crate::command::{Action, Context, EntryPath, Reader};

pub const ACTION: Action = Action::reader::<EvaluateBase>(
    "base",
    Audience::Models,
    "table of a .base, or of Obsidian Bases YAML in content: filters, formulas, views",
)
.off_with("search");

#[derive(Deserialize, JsonSchema)]
struct EvaluateBase {
    path: Option<EntryPath>,
    content: Option<String>,
    view: Option<String>,
    this: Option<EntryPath>,
    offset: Option<u64>,
    limit: Option<u64>,
}

#[derive(Serialize)]
struct Evaluated {
    /// Only where the call spelled it otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<VaultPath>,
    #[serde(flatten)]
    table: Table,
}

impl Reader for EvaluateBase {
    type Reply = Evaluated;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let (path, bases) = match (&self.path, &self.content) {
            (Some(path), None) => {
                source::read(context, path).map(|(path, bases)| (Some(path), bases))?
            }
            (None, Some(content)) => (None, vec![content.clone()]),
            _ => {
                return Err(Error::invalid(
                    "send either \"path\" of a base, or its YAML as \"content\".",
                ));
            }
        };
        let this = self
            .this
            .as_ref()
            .map(|this| source::this(context, this))
            .transpose()?
            .or_else(|| path.clone());
        let types = context
            .view
            .obsidian_settings::<PropertyTypes>("types.json")
            .unwrap_or_else(|error| {
                context.warn([format!(
                    "The types of properties are guessed from their values: {}",
                    error.message
                )]);
                None
            });
        let types = types.unwrap_or_default();
        let path = path.filter(|path| self.path.as_deref() != Some(path));
        let page = context.page(self.offset, self.limit)?.beside(&path);
        let table = context.searcher().with_files(|files| {
            let this = this
                .as_ref()
                .map(|this| files.id(this).ok_or_else(|| Error::not_found(this)))
                .transpose()?;
            let query = Query {
                view: self.view.as_deref(),
                this,
                now: context.now,
                page,
            };
            bases::table(&bases, &Indexed::new(files, &types), &query)
        })?;
        Ok(Evaluated { path, table })
    }

    /// A base is not limited to its own path.
    fn summary(&self, place: &str) -> String {
        match self.path {
            Some(_) => {
                format!("Read the properties of the vault's notes, as the base {place} lists them")
            }
            None => "Read the properties of the vault's notes".to_owned(),
        }
    }
}
