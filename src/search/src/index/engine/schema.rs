//! A [`Document`] in tantivy's terms.

use tantivy::TantivyDocument;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::index::content::Document;

pub const TOKENIZER: &str = "counted";
pub const KEY_NAME: &str = "key";
pub const LENGTH_NAME: &str = "length";

// In the order that `schema` adds them.
pub const WORDS: [Field; 3] = [
    Field::from_field_id(0),
    Field::from_field_id(1),
    Field::from_field_id(2),
];
pub const RECALL: Field = Field::from_field_id(3);
pub const LABELS: Field = Field::from_field_id(4);
pub const KEY: Field = Field::from_field_id(5);
const LENGTH: Field = Field::from_field_id(6);
pub const FACTS: Field = Field::from_field_id(7);
pub const METADATA: Field = Field::from_field_id(8);

pub fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(TOKENIZER)
        .set_fieldnorms(false);
    let counted = TextOptions::default()
        .set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqs));
    let mut builder = Schema::builder();
    for name in ["text", "heading", "name", "recall", "labels"] {
        builder.add_text_field(name, counted.clone());
    }
    builder.add_u64_field(KEY_NAME, INDEXED | FAST);
    builder.add_u64_field(LENGTH_NAME, FAST);
    builder.add_bytes_field("facts", STORED);
    builder.add_bytes_field("metadata", STORED);
    builder.build()
}

pub fn row(key: u64, document: &Document) -> TantivyDocument {
    let mut row = TantivyDocument::new();
    let mut buffer = String::with_capacity(4 << 10);
    for (field, counts) in WORDS.into_iter().zip(&document.words) {
        // A search keeps each weight in one byte, so a higher count would change nothing.
        let capped = counts
            .iter()
            .map(|(term, count)| (term, count.min(u8::MAX.into())));
        row.add_text(field, lines(capped, &mut buffer));
    }
    row.add_text(RECALL, lines(document.recall.iter(), &mut buffer));

    let parsed = &document.parsed;
    let labels = parsed.labels.iter().map(|label| (label.as_str(), 1));
    row.add_text(LABELS, lines(labels, &mut buffer));
    row.add_u64(KEY, key);
    row.add_u64(LENGTH, document.length.into());
    let facts = postcard::to_stdvec(&parsed.facts).unwrap_or_default();
    row.add_bytes(FACTS, &facts);
    let metadata = postcard::to_stdvec(&parsed.metadata).unwrap_or_default();
    row.add_bytes(METADATA, &metadata);
    row
}

/// A line for each term: how often it occurs, a space, and the term.
fn lines<'a, 'b>(terms: impl Iterator<Item = (&'a str, u32)>, lines: &'b mut String) -> &'b str {
    lines.clear();
    for (term, count) in terms {
        match char::from_digit(count, 10) {
            Some(digit) => lines.push(digit),
            None => lines.push_str(&count.to_string()),
        }
        lines.push(' ');
        lines.push_str(term);
        lines.push('\n');
    }
    lines
}

/// Reads [`lines`], so that a huge note needn't be handed over word by word.
#[derive(Clone, Default)]
pub struct Counted(Token);

pub struct Repeats<'a> {
    rest: &'a str,
    left: u32,
    token: &'a mut Token,
}

impl Tokenizer for Counted {
    type TokenStream<'a> = Repeats<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Repeats<'a> {
        self.0.position = 0;
        Repeats {
            rest: text,
            left: 0,
            token: &mut self.0,
        }
    }
}

impl Repeats<'_> {
    /// Makes the next line's term the token. Returns how many more times that token is to follow.
    fn next_line(&mut self) -> Option<u32> {
        let space = self.rest.bytes().position(|byte| byte == b' ')?;
        let count = &self.rest[..space];
        let from_term = &self.rest[space + 1..];
        let line_end = from_term.bytes().position(|byte| byte == b'\n')?;
        self.token.text.clear();
        self.token.text.push_str(&from_term[..line_end]);
        self.rest = &from_term[line_end + 1..];
        count.parse::<u32>().ok()?.checked_sub(1)
    }
}

impl TokenStream for Repeats<'_> {
    fn advance(&mut self) -> bool {
        if self.left > 0 {
            self.left -= 1;
            return true;
        }
        let Some(left) = self.next_line() else {
            return false;
        };
        self.left = left;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
