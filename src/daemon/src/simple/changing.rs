//! `change_note`, and the note that it and `set_property` change.

use std::cmp::Reverse;

use itertools::Itertools;
use jiff::civil::Date;
use notes::{Note, body_start, nearest, quote, value_aloud, without_list_marker};
use protocol::calls::{ChangeNote, Edit, EditNote, SetProperties, Spoken};
use protocol::text::{fold_name, shorten};
use protocol::{Error, Result, VaultPath};
use search::{Name, NameFit, Wording};
use serde_json::{Map, Value};
use vault::Draft;

use super::correction::Correction;
use super::finding::{Purpose, find_note, headings_named};
use super::plan_as_itself;
use super::reading::with_passages;
use super::speech::{all_of, name_aloud};
use crate::command::{Context, Planner};
use crate::note_text::as_text;
use crate::word_edges::is_whole_at;

const LINES_QUOTED: usize = 3;
/// The most lines that are compared to find the nearest.
const LINES_COMPARED: usize = 5_000;

/// Of a long text, this much is compared word by word.
const CHARS_COMPARED: usize = 300;
/// Words that stand in a note this often are looked for no further.
const MOST_PLACES: usize = 100;

/// A note that is about to be changed.
pub struct Opened {
    pub path: VaultPath,
    text: String,
    pub note: Note,
}

impl Opened {
    pub fn named(draft: &mut Draft, context: &Context, said: &str) -> Result<Self> {
        let path = find_note(context, said, Purpose::Edit)?;
        let path = draft.existing(&path)?.path;
        let text = as_text(&path, &draft.read(&path)?)?.to_owned();
        let note = Note::parse(&text);
        Ok(Self { path, text, note })
    }

    pub fn body(&self) -> &str {
        &self.text[body_start(&self.text)..]
    }

    fn properties(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.note.properties().into_iter().flatten()
    }

    /// The one property whose name the words are.
    pub fn property_named(&self, said: &str) -> Option<(&String, &Value)> {
        // British and American spelling.
        let name_of = |text: &str| Name::new(&text.to_lowercase().replace("our", "or"));
        let name = name_of(said);
        let fit = |(key, value): &(&String, &Value)| {
            let key = name_of(key);
            let says_its_kind = name.besides(&key).is_some_and(|it| is_kind_of(&it, value));
            name.fit(&key)
                .or(says_its_kind.then_some(NameFit::Reworded))
        };
        let fitting = self
            .properties()
            .filter(|it| fit(it) >= Some(NameFit::Reworded));
        fitting.max_set_by_key(fit).into_iter().exactly_one().ok()
    }

    /// The lines that share most words with `words`, or stand under a heading that they name.
    pub fn lines_about(&self, words: &str, other_words: &str) -> Vec<&str> {
        let words = &*shorten(words, CHARS_COMPARED);
        let other_words = shorten(other_words, CHARS_COMPARED);
        let filled = |line: &&str| !line.is_empty() && *line != "---";
        if let [heading] = headings_named(&Name::new(words), &self.note.headings)[..] {
            let section = self.text.get(heading.body_start..heading.section.end);
            let lines = section.unwrap_or_default().lines().map(str::trim);
            let lines = lines.filter(filled).take(LINES_QUOTED).collect_vec();
            if !lines.is_empty() {
                return lines;
            }
        }
        let lines = self.text.trim_start_matches('\u{feff}').lines();
        let lines = lines.map(str::trim).filter(filled).take(LINES_COMPARED);
        let mut lines = lines.collect_vec();
        let alike = nearest(words, lines.iter().copied(), |line| line);
        let said = Wording::new(&format!("{words} {other_words}"));
        let is_title = |line: &str| line.starts_with("# ");
        let shared_words = |line: &str| said.words_shared_with(&Wording::new(line));
        let is_near =
            |line: &&str| !is_title(line) && (alike.contains(line) || shared_words(line) > 0);
        if lines.iter().any(is_near) {
            lines.retain(is_near);
        }
        lines.sort_by_cached_key(|line| {
            Reverse((!is_title(line), shared_words(line), alike.contains(line)))
        });
        lines.truncate(LINES_QUOTED);
        lines
    }

    pub fn edit(&self, draft: &mut Draft, context: &Context, edit: Edit) -> Result<()> {
        let call = EditNote {
            revision: Some(draft.revision(&self.path)?.to_string()),
            ..EditNote::new(self.path.clone(), vec![edit])
        };
        plan_as_itself(&call, draft, context).map(drop)
    }

    pub fn set(&self, draft: &mut Draft, context: &Context, key: &str, value: Value) -> Result<()> {
        let call = SetProperties {
            revision: Some(draft.revision(&self.path)?.to_string()),
            set: Map::from_iter([(key.to_owned(), value)]),
            ..SetProperties::new(self.path.clone())
        };
        plan_as_itself(&call, draft, context).map(drop)
    }
}

/// "The due date" is `due` if that holds a date, and "the phone number" is `phone`.
fn is_kind_of(word: &Name, value: &Value) -> bool {
    let text = value_aloud(value);
    if date_in(value).is_some() {
        word.has_only(&["date"])
    } else if text.contains('@') {
        word.has_only(&["address"])
    } else {
        word.has_only(&["number"]) && !text.contains(char::is_alphabetic)
    }
}

pub fn date_in(value: &Value) -> Option<Date> {
    Date::strptime("%Y-%m-%d", value.as_str()?).ok()
}

pub fn quoted(lines: &[&str]) -> String {
    all_of(lines.iter().map(|line| quote(line)).collect())
}

impl Planner for ChangeNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let opened = Opened::named(draft, context, &self.note)
            .map_err(|error| with_passages(error, context, &self.note))?;
        let name = name_aloud(&opened.path, context.now.date());
        match edit_of_words(self, &opened)? {
            Some(edit) => opened.edit(draft, context, edit)?,
            None => {
                let (key, value) = property_with_words(self, &opened).ok_or_else(|| {
                    let fact = format!("{} is not in {name}.", quote(&self.old));
                    refusal_with_lines(self, fact, &opened)
                })?;
                context.require_action("set_properties")?;
                opened.set(draft, context, key, value)?;
            }
        }
        let old = quote(&self.old);
        if self.new.is_empty() {
            return Ok(format!("Removed {old} from {name}.").into());
        }
        Ok(format!("Changed {old} to {} in {name}.", quote(&self.new)).into())
    }
}

/// `None` if the body doesn't have `old` as whole words.
fn edit_of_words(sent: &ChangeNote, opened: &Opened) -> Result<Option<Edit>> {
    let body = opened.body();
    let mut old = sent.old.as_str();
    let mut new = sent.new.as_str();
    let mut places = whole_words_in(body, old);
    if places.is_empty() {
        old = old.trim().trim_end_matches('.');
        new = new.trim().trim_end_matches('.');
        // A topic such as "plan" is no request to rename the heading "Plan".
        places = whole_words_in(&body.to_ascii_lowercase(), &old.to_ascii_lowercase());
        places.retain(|at| !line_at(body, *at).starts_with('#'));
    }
    places.retain(|at| is_spoken_text(body, *at, old));
    let at = match places[..] {
        [] => return Ok(as_the_edit_action_finds(sent, opened)),
        [at] => at,
        _ => {
            let lines = places.iter().map(|at| line_at(body, *at)).unique();
            let lines = lines.take(LINES_QUOTED).collect_vec();
            let fact = format!("{} is there more than once.", quote(old));
            let advice = "Send more of the words around it.";
            return Err(Error::invalid(format!("{fact} {advice}"))
                .with_excerpts(format!("The lines are {}.", quoted(&lines))));
        }
    };
    check_is_no_label(sent, opened, &body[at + old.len()..])?;
    let line = line_at(body, at);
    let item = without_list_marker(line);
    if new.is_empty() && item.len() < line.len() && item.eq_ignore_ascii_case(old) {
        let fact = format!("{} is a whole item. Call remove_item.", quote(old));
        return Err(Error::invalid(fact));
    }

    // The edit must not also match inside a longer word.
    let found = &body[at..at + old.len()];
    let mut before = String::new();
    let mut after = String::new();
    if body.matches(found).nth(1).is_some() {
        before.extend(body[..at].chars().next_back().filter(|c| !c.is_control()));
        after.extend(body[at + old.len()..].chars().next().filter(|c| *c != '\r'));
    }
    Ok(Some(Edit {
        find: Some(format!("{before}{found}{after}")),
        replace: format!("{before}{new}{after}"),
        ..Edit::default()
    }))
}

/// Nobody means a list's number or box, or a word inside a web address.
fn is_spoken_text(body: &str, at: usize, words: &str) -> bool {
    let line_start = body[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = body[line_start..]
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end();
    let marker_end = line_start + line.len() - without_list_marker(line).len();
    let ends_an_address = |c: char| c.is_whitespace() || "|)]>,".contains(c);
    let word_before = body[line_start..at].rsplit(ends_an_address).next();
    let is_in_an_address =
        word_before.is_some_and(|it| it.contains("://")) && !words.contains(['.', '/']);
    at + words.len() > marker_end && !is_in_an_address
}

/// `edit` also sees through line ends, Unicode forms and typographic quotes.
fn as_the_edit_action_finds(sent: &ChangeNote, opened: &Opened) -> Option<Edit> {
    let target = notes::Target::Text {
        find: &sent.old,
        all: false,
    };
    let is_part_of_a_word = opened.body().contains(&sent.old);
    let is_found = notes::edit(&opened.path, &opened.text, &[(target, &sent.new)]).is_ok();
    (is_found && !is_part_of_a_word).then(|| Edit {
        find: Some(sent.old.clone()),
        replace: sent.new.clone(),
        ..Edit::default()
    })
}

/// Changing "budget" to "950" would give "The 950 is 800 pounds".
fn check_is_no_label(sent: &ChangeNote, opened: &Opened, text_after: &str) -> Result<()> {
    let wording = |text: &str| Wording::new(&shorten(text, CHARS_COMPARED));
    let has_number = |text: &str| wording(text).has_number();
    let keeps_old = wording(&sent.new).words_shared_with(&wording(&sent.old)) > 0;
    let rest_of_line = text_after.lines().next().unwrap_or_default();
    let is_label = value_after(rest_of_line).is_some_and(has_number);
    if is_label && has_number(&sent.new) && !has_number(&sent.old) && !keeps_old {
        let fact = format!("{} is not the value itself.", quote(&sent.old));
        return Err(refusal_with_lines(sent, fact, opened));
    }
    Ok(())
}

/// The one property that has `old` as its value, as an item or as its name, with its new value.
fn property_with_words<'a>(sent: &ChangeNote, opened: &'a Opened) -> Option<(&'a str, Value)> {
    let old = fold_name(sent.old.trim());
    let mut changed = Vec::new();
    for (key, value) in opened.properties() {
        let is_old = |value: &Value| fold_name(&value_aloud(value)) == old;
        let label = format!("{key}: ");
        let new = sent.new.strip_prefix(&label).unwrap_or(&sent.new);
        if let Value::Array(items) = value {
            if let Some(at) = items.iter().position(is_old) {
                let mut items = items.clone();
                items[at] = in_place_of(&items[at], new);
                items.retain(|item| item != "");
                changed.push((key.as_str(), items.into()));
            }
        } else if is_old(value)
            || fold_name(key) == old
            || fold_name(&(label.clone() + &value_aloud(value))) == old
        {
            changed.push((key.as_str(), in_place_of(value, new)));
        }
    }
    changed.into_iter().exactly_one().ok()
}

/// A link is spoken as its name, so a name that replaces a link is a link too.
pub fn in_place_of(old: &Value, new: &str) -> Value {
    let is_link = old.as_str().is_some_and(|old| old.starts_with("[["));
    if is_link && !new.is_empty() && !new.contains('[') && !new.contains("://") {
        format!("[[{new}]]").into()
    } else {
        new.into()
    }
}

fn refusal_with_lines(sent: &ChangeNote, fact: String, opened: &Opened) -> Error {
    let lines = opened.lines_about(&sent.old, &sent.new);
    let error = Error::invalid(fact);
    if lines.is_empty() {
        return error;
    }
    let error = error.with_excerpts(format!("The note says {}.", quoted(&lines)));
    let guessed = shorten(&sent.old, CHARS_COMPARED);
    let wanted = shorten(&sent.new, CHARS_COMPARED);
    let body = opened.body().lines().take(LINES_COMPARED).collect_vec();
    // A small model makes a second call only if the refusal ends by telling it to.
    match Correction::find(&guessed, &wanted, &body) {
        Some(Correction { old, new }) => error.with_excerpts(format!(
            "Call change_note again with note {}, old {} and new {}.",
            quote(&sent.note),
            quote(&old),
            quote(&new)
        )),
        None => error,
    }
}

/// The offsets at which `words` stand in `text` without being part of a longer word or number.
pub fn whole_words_in(text: &str, words: &str) -> Vec<usize> {
    if words.is_empty() {
        return Vec::new();
    }
    let starts = text.match_indices(words).map(|(at, _)| at);
    let is_whole = |at: &usize| is_whole_at(text, *at, words);
    starts.filter(is_whole).take(MOST_PLACES).collect()
}

fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default().trim()
}

/// The text from the value on, if the words before `text` are a label: "is 800" or ": 800".
pub fn value_after(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['*', ' ']);
    let mut leads = ["::", ":", "=", "is ", "are "].into_iter();
    let rest = leads.find_map(|lead| text.strip_prefix(lead))?;
    Some(
        rest.strip_prefix("**")
            .unwrap_or(rest)
            .trim_start_matches(' '),
    )
}
