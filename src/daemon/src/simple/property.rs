//! `set_property`.

use std::ops::Range;

use itertools::Itertools;
use jiff::civil::Date;
use notes::{quote, value_aloud};
use protocol::calls::{Edit, SetProperty, Spoken};
use protocol::text::fold_name;
use protocol::{Error, ErrorKind, Result};
use search::{Leaning, Name, named_days};
use serde_json::Value;
use vault::Draft;

use super::changing::{Opened, date_in, in_place_of, quoted, value_after, whole_words_in};
use super::speech::{day_aloud, name_aloud};
use crate::command::{Context, Planner};

/// A longer rest of a sentence is more than a value.
const VALUE_WORDS: usize = 3;
/// A new property with one of these words in its name takes "tomorrow" as a date.
const DATE_NAMES: [&str; 3] = ["due", "deadline", "scheduled"];
/// The date of such a property keeps its year, unless another is said.
const YEARLY_NAMES: [&str; 4] = ["birthday", "birth", "born", "anniversary"];

impl Planner for SetProperty {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let opened = note_with_property(self, draft, context)?;
        let name = name_aloud(&opened.path, context.now.date());
        let said = self.property.trim();
        let words = quote(self.value.trim());
        let existing = opened.property_named(said);
        if Name::new(said).has_only(&["tag"]) {
            let key = existing.map_or("tags", |(key, _)| key);
            let tags = with_tags(self, existing.map(|(_, tags)| tags));
            opened.set(draft, context, key, tags)?;
            return Ok(format!("Tagged {name} with {words}.").into());
        }
        let done = format!("Set {said} to {words} in {name}.");
        if existing.is_none() && is_only_in_the_text(self, context, &opened)? {
            let edit = edit_of_value(self, &opened)?;
            context.require_action("edit")?;
            opened.edit(draft, context, edit)?;
            return Ok(done.into());
        }
        let key = existing.map_or(said, |(key, _)| key);
        let old = existing.map(|(_, value)| value);
        if let Some(items) = with_one_more(key, old, self.value.trim()) {
            opened.set(draft, context, key, items)?;
            return Ok(format!("Added {words} to {said} in {name}.").into());
        }

        let day = spoken_day(self, old, context.now.date());
        let is_a_new_date = old.is_none() && has_one_of(said, &DATE_NAMES);
        let is_a_date = is_a_new_date || old.and_then(date_in).is_some();
        let day = match day {
            Some(day) if is_a_date => day,
            // The vault's types may say that it is a date.
            _ => match opened.set(draft, context, key, typed_value(self, old)) {
                Ok(()) => return Ok(done.into()),
                Err(refusal) => day.ok_or(refusal)?,
            },
        };
        opened.set(draft, context, key, day.to_string().into())?;
        let day = day_aloud(day, context.now.date());
        Ok(format!("Set {said} to {day} in {name}.").into())
    }
}

fn has_one_of(said: &str, words: &[&str]) -> bool {
    let name = Name::new(said);
    words.iter().any(|word| name.has(word))
}

/// For a value like "next Friday".
fn spoken_day(sent: &SetProperty, old: Option<&Value>, today: Date) -> Option<Date> {
    let (day, last_day) = named_days(&sent.value, today, Leaning::Future)?.into_inner();
    if day != last_day {
        return None;
    }
    let says_its_year = sent.value.contains(&day.year().to_string());
    match old.and_then(date_in) {
        Some(old) if !says_its_year && has_one_of(&sent.property, &YEARLY_NAMES) => {
            day.with().year(old.year()).build().ok()
        }
        _ => Some(day),
    }
}

/// One new item doesn't replace several others, or an alias.
fn with_one_more(key: &str, old: Option<&Value>, item: &str) -> Option<Value> {
    let items = old?.as_array()?;
    let keeps_others = items.len() > 1 || fold_name(key) == "aliases";
    let is_there = |own: &Value| fold_name(&value_aloud(own)) == fold_name(item);
    if !keeps_others || item.contains(',') || items.iter().any(is_there) {
        return None;
    }
    let new = in_place_of(items.first()?, item);
    Some(items.iter().cloned().chain([new]).collect())
}

/// A model may put the property into the note's name too, as in "Shed budget".
fn note_with_property(sent: &SetProperty, draft: &mut Draft, context: &Context) -> Result<Opened> {
    let as_sent = Opened::named(draft, context, &sent.note);
    if let Err(error) = &as_sent
        && error.kind == ErrorKind::NotFound
        && let Some((name, last_word)) = sent.note.trim().rsplit_once(' ')
        && fold_name(last_word) == fold_name(sent.property.trim())
        && let Ok(opened) = Opened::named(draft, context, name)
    {
        return Ok(opened);
    }
    as_sent
}

/// "Tag it as vegan" doesn't ask to drop the other tags.
fn with_tags(sent: &SetProperty, old: Option<&Value>) -> Value {
    let old = old.map(value_aloud).unwrap_or_default();
    let tags = old.split([',', ' ']).chain(sent.value.split(','));
    let tags = tags.map(|tag| tag.trim().trim_start_matches('#'));
    let tags = tags.filter(|tag| !tag.is_empty());
    tags.unique_by(|tag| fold_name(tag)).collect()
}

/// A property that exists keeps its type, and a link stays a link. A new one is a number or a
/// checkbox if it reads so.
fn typed_value(sent: &SetProperty, old: Option<&Value>) -> Value {
    let text = sent.value.trim();
    match (old, serde_json::from_str::<Value>(text)) {
        // A word like "unknown" is no name of a note.
        (Some(_), _) if text.starts_with(char::is_lowercase) => text.into(),
        (Some(Value::Array(items)), _) if items.len() == 1 && !text.contains(',') => {
            in_place_of(&items[0], text)
        }
        (Some(old), _) => in_place_of(old, text),
        (None, Ok(value @ (Value::Number(_) | Value::Bool(_)))) => {
            let spelled = value.to_string();
            if spelled == text { value } else { text.into() }
        }
        (None, _) => text.into(),
    }
}

/// A new property beside a sentence with the old value would make the note contradict itself.
fn is_only_in_the_text(sent: &SetProperty, context: &Context, opened: &Opened) -> Result<bool> {
    let said = sent.property.trim();
    if labels_in(opened.body(), said).is_empty() && !opened.note.has_heading(said) {
        return Ok(false);
    }
    let searcher = context.searcher();
    searcher.with_files(|files| Ok(!files.is_property_used(said)))
}

/// Replaces the value in "The budget is 800 pounds." Anything less plain is refused.
fn edit_of_value(sent: &SetProperty, opened: &Opened) -> Result<Edit> {
    let said = sent.property.trim();
    let body = opened.body();
    if let [at] = labels_in(body, said)[..]
        && let Some(from_value) = value_after(&body[at + said.len()..])
        && let Some(old) = replaced_part(from_value, sent.value.trim())
    {
        let value_start = body.len() - from_value.len();
        let kept = &body[at..value_start + old.start];
        return Ok(Edit {
            find: Some(format!("{kept}{}", &from_value[old])),
            replace: format!("{kept}{}", sent.value.trim()),
            ..Edit::default()
        });
    }
    let fact = format!("{} is no property, but a part of the text.", quote(said));
    let lines = quoted(&opened.lines_about(said, &sent.value));
    Err(Error::invalid(fact).with_excerpts(format!(
        "The note says {lines}. Call change_note with those words as \"old\"."
    )))
}

/// The offsets at which `label` stands before a value, in any letter case.
fn labels_in(text: &str, label: &str) -> Vec<usize> {
    let mut places = whole_words_in(&text.to_ascii_lowercase(), &label.to_ascii_lowercase());
    places.retain(|at| value_after(&text[at + label.len()..]).is_some());
    places
}

/// The few words that end the sentence. A bare number replaces only the number, and keeps the unit.
fn replaced_part(from_value: &str, new: &str) -> Option<Range<usize>> {
    let line = from_value.lines().next()?;
    let sentence = line.split(". ").next()?.trim_end_matches(['.', ' ']);
    let words = sentence.split(' ').collect_vec();
    if sentence.is_empty() || words.len() > VALUE_WORDS || sentence.contains(", ") {
        return None;
    }
    let digit = |c: char| c.is_ascii_digit();
    let numbers = words.iter().filter(|word| word.contains(digit)).count();
    if new.parse::<f64>().is_ok() && numbers == 1 {
        Some(sentence.find(digit)?..sentence.rfind(digit)? + 1)
    } else {
        Some(0..sentence.len())
    }
}
