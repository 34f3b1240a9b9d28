//! `search`: the notes that match a query, or that changed of late, in any order.

use protocol::limits::QUERY_BYTES;
use protocol::{Audience, Error, ErrorKind, Matches, Result, VaultPath, text};
use schemars::JsonSchema;
use search::{SearchOptions, Sort};
use serde::Deserialize;

use crate::command::{Action, Context, Reader};
use crate::since::parse_since;

const MOST_FIELDS: usize = 50;

pub const ACTION: Action = Action::reader::<Search>(
    "search",
    Audience::Models,
    r#"all words; "phrase" -word OR tag: path: line:(a b) [key:value] [key:<5] /regex/; since 7d; sort -modified or a property"#,
);

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: Option<String>,
    path: Option<VaultPath>,
    since: Option<String>,
    sort: Option<String>,
    #[serde(default)]
    fields: Vec<String>,
    #[serde(default)]
    literal: bool,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for Search {
    type Reply = Matches;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        if self.query.is_none()
            && self.path.is_none()
            && self.since.is_none()
            && self.sort.is_none()
        {
            let advice = "Give the words to look for, or \"since\", \"sort\" or \"path\".";
            return Err(Error::invalid(format!(
                "\"query\" is missing or empty. {advice}"
            )));
        }
        if self.fields.len() > MOST_FIELDS
            || self.fields.iter().map(String::len).sum::<usize>() > QUERY_BYTES
        {
            let why = format!(
                "\"fields\" holds at most {MOST_FIELDS} names, of {QUERY_BYTES} bytes in all."
            );
            return Err(ErrorKind::TooLarge.because(why));
        }
        context.searcher().search(&SearchOptions {
            query: self.query.clone(),
            literal: self.literal,
            scope: context.scope_to_read(self.path.as_ref().unwrap_or(&VaultPath::root()))?,
            since: self.since.as_deref().map(parse_since).transpose()?,
            sort: self.sort.as_deref().map(Sort::parse).transpose()?,
            fields: self.fields.clone(),
            paging: context.paging(self.offset, self.limit, self.count)?,
        })
    }

    fn summary(&self, place: &str) -> String {
        match &self.query {
            Some(query) => format!("Search {place} for \"{}\"", text::shorten(query, 200)),
            None if self.fields.is_empty() => format!("List the notes of {place}"),
            None => format!("List the notes of {place}, with their properties"),
        }
    }
}
