//! `search`: the notes that match a query, answer a question or changed of late.

use protocol::calls::Search;
use protocol::limits::QUERY_BYTES;
use protocol::{Audience, Error, ErrorKind, Hint, Matches, Result, text, to_json};
use search::{Asked, SearchOptions, Sort};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;
use crate::since::parse_since;

const MOST_FIELDS: usize = 50;

pub const ACTION: Action = Action::reader::<Search>(Audience::Models)
    .described(DESCRIPTION)
    .not_listing(&["literal"])
    .limiting(&[("query", QUERY_BYTES), ("question", QUERY_BYTES)]);

const DESCRIPTION: &str = "all words; \"phrase\" -word OR tag: path: line:(a b) [key:value] \
    [key:<5] /regex/; since 7d; sort -modified or a property. Or question, in plain words";

impl Reader for Search {
    const PAGING: Paging = Paging::Lists(&["matches"]);

    fn read(&self, context: &Context) -> Result<Matches> {
        if let Some(question) = question_of(self) {
            return answer(self, question, context);
        }
        let asks_nothing = self.query.is_none()
            && self.path.is_none()
            && self.since.is_none()
            && self.sort.is_none();
        if asks_nothing {
            return Err(
                Error::invalid("\"query\" is missing or empty.").hint(Hint::GiveWordsOrFilter)
            );
        }
        let field_bytes: usize = self.fields.iter().map(String::len).sum();
        if self.fields.len() > MOST_FIELDS || field_bytes > QUERY_BYTES {
            return Err(ErrorKind::TooLarge.because(format!(
                "\"fields\" holds at most {MOST_FIELDS} names, of {QUERY_BYTES} bytes in all."
            )));
        }
        let path = self.path.clone().unwrap_or_default();
        context.searcher().search(&SearchOptions {
            query: self.query.clone(),
            literal: self.literal,
            scope: context.scope_to_read(&path)?,
            since: self.since.as_deref().map(parse_since).transpose()?,
            sort: self.sort.as_deref().map(Sort::parse).transpose()?,
            fields: self.fields.clone(),
            hits: self.hits,
            paging: context.paging(self.offset, self.limit, self.count)?,
        })
    }

    fn summary(&self, place: &str) -> String {
        match question_of(self).or(self.query.as_deref()) {
            Some(query) => format!("Search {place} for \"{}\"", text::shorten(query, 200)),
            None if self.fields.is_empty() => format!("List the notes of {place}"),
            None => format!("List the notes of {place}, with their properties"),
        }
    }
}

fn question_of(search: &Search) -> Option<&str> {
    let question = search.question.as_deref();
    question.filter(|question| !question.trim().is_empty())
}

fn answer(search: &Search, question: &str, context: &Context) -> Result<Matches> {
    let is_plain = search.query.is_none()
        && search.sort.is_none()
        && search.fields.is_empty()
        && !search.hits
        && !search.count;
    if !is_plain {
        let mut instead = to_json(search);
        if let Some(fields) = instead.as_object_mut() {
            fields.retain(|field, _| ["question", "path", "since"].contains(&field.as_str()));
            fields.shift_insert(0, "action".to_owned(), "search".into());
        }
        let why = "\"question\" gives the best passages, and takes no \"query\", \"sort\", \
                   \"fields\", \"hits\" or \"count\".";
        let call = instead.to_string();
        return Err(Error::invalid(why).hint(Hint::LeaveOutOrSend { call }));
    }
    let path = search.path.clone().unwrap_or_default();
    context.searcher().answer(&Asked {
        question,
        scope: &context.scope_to_read(&path)?,
        since: search.since.as_deref().map(parse_since).transpose()?,
        page: context.page(search.offset, search.limit)?,
    })
}
