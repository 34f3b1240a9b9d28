//! The words and tags that a task's text must have.

use std::sync::LazyLock;

use itertools::Itertools;
use notes::{Note, quote};
use protocol::{Error, Hint, Result};
use regex::Regex;

use crate::text::fold;

const EXAMPLE_CALL: &str = "{\"action\": \"tasks\", \"done\": false, \
                            \"due\": \"today..2031-02-09\", \"path\": \"Work\", \"sort\": \"due\"}";

/// Syntax that `search`, Dataview or the Tasks plugin has, and a query of tasks lacks. Taken as
/// plain words, it would find nothing.
const FOREIGN_SYNTAX: &str = r#"(?xi)
    (?:^|[\s(-]) (?:
        (?:done|completed|due|scheduled|starts?|created|cancelled|happens) \s+ (?:
            before|after|today|tomorrow|yesterday
            | (?:on|in) \s+ (?:or|\d\S*|today|tomorrow|yesterday|this|next|last)
            | (?:this|next|last) \s+ (?:week|month|quarter|year) | date \s+ is | \d{4}-\S+ )
        | not \s+ done
        | (?:has|no) \s+ (?: \w+ \s+ date | tags? | id )
        | (?:path|root|folder|filename|heading|description|tags?|recurrence|id
            |status\.\w+) \s+
            (?: includes? | do(?:es)? \s+ not | regex )
        | (?:priority|status|status\.\w+) \s+ is
        | is \s+ (?:not \s+)? (?:recurring|blocked|blocking)
        | (?:sort|group|filter) \s+ by | limit \s+ (?:to \s+)? \d+ | exclude \s+ sub-items
        | (?:path|file|folder|content|line|block|section|heading|task|task-todo|task-done
            |match-case|ignore-case
            |due|done|completed|scheduled|start|priority|status|is|tags) :[^\s:]\S*
        | (?:due|done|completed|scheduled|start|priority) \s* [<>=]+ \s* \S+
        | \| \|? | && | /\S.*/ | [\w\#]+\*
    ) (?:$|[\s)])
    | ^ \s* done \s* $
"#;

/// Words, `"phrases"` and `#tags`, each of which `-` or `NOT` negates. `OR` stands between
/// alternatives.
#[derive(Debug)]
pub struct TaskQuery {
    alternatives: Vec<Vec<Term>>,
    /// Holds for every alternative.
    tag: Option<Term>,
}

#[derive(Debug)]
struct Term {
    folded: String,
    is_tag: bool,
    is_negated: bool,
}

impl TaskQuery {
    pub fn parse(query: &str, tag: Option<&str>) -> Result<Self> {
        let query = query.replace(['“', '”'], "\"");
        refuse_foreign_syntax(&query)?;
        let mut alternatives = Vec::new();
        let mut terms = Vec::new();
        let mut follows_not = false;
        let mut rest = query.trim();
        while !rest.is_empty() {
            let (mut term, after) = Term::first_of(rest);
            match rest.split_whitespace().next() {
                Some("AND") => {}
                Some("NOT") => follows_not = !follows_not,
                Some("OR") => alternatives.push(std::mem::take(&mut terms)),
                _ => {
                    if follows_not {
                        term.is_negated = !term.is_negated;
                    }
                    follows_not = false;
                    terms.push(term);
                }
            }
            rest = after.trim_start();
        }
        alternatives.push(terms);
        if follows_not || (!query.trim().is_empty() && alternatives.iter().any(Vec::is_empty)) {
            return Err(
                Error::invalid("OR, AND or NOT lacks a word beside it.").hint(Hint::QuoteWord)
            );
        }
        Ok(Self {
            alternatives,
            tag: tag.map(Term::of_tag).transpose()?,
        })
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        if self.tag.is_none() && self.alternatives.iter().all(Vec::is_empty) {
            return true;
        }
        let folded = fold(text);
        let holds = |term: &Term| {
            let is_there =
                folded.contains(&term.folded) && (!term.is_tag || has_tag(text, &term.folded));
            is_there != term.is_negated
        };
        self.tag.iter().all(holds)
            && self
                .alternatives
                .iter()
                .any(|terms| terms.iter().all(holds))
    }
}

impl Term {
    /// The first term of `query`, and the text after that term.
    fn first_of(query: &str) -> (Self, &str) {
        let starts_term = |c: char| c.is_alphanumeric() || matches!(c, '#' | '"');
        let negated = query
            .strip_prefix('-')
            .filter(|term| term.starts_with(starts_term));
        let term = negated.unwrap_or(query);
        let is_negated = negated.is_some();
        if let Some((phrase, after)) = term.strip_prefix('"').and_then(|term| term.split_once('"'))
        {
            let term = Self {
                folded: fold(phrase),
                is_tag: false,
                is_negated,
            };
            return (term, after);
        }
        let (word, after) = term.split_once(char::is_whitespace).unwrap_or((term, ""));
        let word = fold(word);
        let tag = ["tag:#", "tag:", "#"]
            .into_iter()
            .find_map(|mark| word.strip_prefix(mark));
        // `#12` is no tag.
        let tag = tag.filter(|tag| !tag.chars().all(char::is_numeric));
        let term = Self {
            folded: tag.unwrap_or(&word).to_owned(),
            is_tag: tag.is_some(),
            is_negated,
        };
        (term, after)
    }

    fn of_tag(tag: &str) -> Result<Self> {
        let name = tag.trim().trim_start_matches('#');
        let folded = fold(name);
        if !has_tag(&format!("#{name}"), &folded) {
            let why = format!("{} is not one tag.", quote(tag));
            return Err(Error::invalid(why).hint(Hint::SendOneTag));
        }
        Ok(Self {
            folded,
            is_tag: true,
            is_negated: false,
        })
    }
}

fn refuse_foreign_syntax(query: &str) -> Result<()> {
    if query.is_empty() {
        return Ok(());
    }
    static FOREIGN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(FOREIGN_SYNTAX).ok());
    let unquoted = query.split('"').step_by(2).join("\"\"");
    let mut words = unquoted.split(|c: char| c.is_whitespace() || matches!(c, '(' | ')'));
    let has_operator =
        words.any(|word| matches!(word, "OR" | "AND" | "NOT")) || unquoted.contains("-(");
    let found = match FOREIGN.as_ref().and_then(|foreign| foreign.find(&unquoted)) {
        Some(found) => quote(found.as_str().trim_matches([' ', '\n', '(', ')'])),
        None if has_operator && unquoted.contains('(') => "brackets".to_owned(),
        None => return Ok(()),
    };
    let why = format!(
        "a query of tasks has only words, \"phrases\", #tags, -word and OR, and no {found}."
    );
    let example = EXAMPLE_CALL.to_owned();
    Err(Error::invalid(why).hint(Hint::UseTaskFields { example }))
}

/// Whether a task's text has this tag, or a tag nested in it.
fn has_tag(text: &str, folded_tag: &str) -> bool {
    let is_within = |name: String| {
        name.strip_prefix(folded_tag)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    Note::parse_body(&format!("- [ ] {text}"), 0)
        .tags
        .iter()
        .any(|tag| is_within(fold(&tag.name)))
}
