//! `add_to_note`, `add_to_journal` and `remember`.

use itertools::Itertools;
use jiff::civil::Date;
use notes::{Heading, ListPlace, Marker, Note, item_aloud, list_items, quote, without_list_marker};
use protocol::calls::{AddToDaily, AddToJournal, AddToNote, Append, Call, Remember, Spoken};
use protocol::limits::LABEL_BYTES;
use protocol::text::fold_name;
use protocol::{Error, ErrorKind, Result, VaultPath};
use search::{Leaning, Name, NameFit, named_days};
use vault::Draft;

use super::finding::{Purpose, Target, find, headings_named, is_a_folder, journal_day};
use super::plan_as_itself;
use super::speech::{all_of, day_aloud, name_aloud, one_of};
use super::tasks::is_an_open_task;
use crate::command::{Context, Planner};
use crate::note_text::as_text;

const FACTS_NOTE: &str = "facts.md";
/// The parts between commas are items only while each is this short.
const ITEM_WORDS: usize = 3;
/// A part that starts with one of these goes on with the part before it.
const CONTINUATIONS: [&str; 12] = [
    "then", "but", "if", "or", "not", "no", "please", "for", "with", "from", "at", "by",
];

impl Planner for AddToNote {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let (path, section) = match target_of(self, context)? {
            Target::Note(path) => (path, self.section.clone()),
            Target::Section(path, heading) => (path, Some(heading)),
            Target::Folder(folder) => return Err(is_a_folder(&folder)),
            Target::Day(day) => {
                context.require_action("daily")?;
                // A model may send the day or the word "journal" again as the section.
                let mut heading = self.section.clone();
                heading.take_if(|heading| journal_day(heading, day).is_some());
                return add_to_day(draft, context, day, &self.text, heading);
            }
        };
        let path = draft.existing(&path)?.path;
        let addition = Addition {
            path: &path,
            text: without_the_request(&self.text, &self.note),
            section: section.as_deref(),
            said_name: &self.note,
        };
        let heading = addition.plan(draft, context)?;
        let name = name_aloud(&path, context.now.date());
        let place = match heading {
            Some(heading) if context.reads_freely() && !is_title(&heading, &path) => {
                format!("{name}, under {}", item_aloud(&heading))
            }
            _ => name,
        };
        let added = addition.text.lines().map(without_list_marker).join(", ");
        Ok(format!("Added {} to {place}.", quote(&added)).into())
    }
}

/// A model may part the words between its two fields wrongly: "packing list" and "Lisbon".
fn target_of(sent: &AddToNote, context: &Context) -> Result<Target> {
    let by_note = find(context, &sent.note, Purpose::Edit);
    if let Err(error) = &by_note
        && error.kind == ErrorKind::NotFound
        && let Some(section) = &sent.section
        && let Ok(target @ Target::Section(..)) =
            find(context, &format!("{} {section}", sent.note), Purpose::Edit)
    {
        return Ok(target);
    }
    by_note
}

/// A model may send the whole request as the text: "Add salt to the shopping list."
fn without_the_request<'a>(text: &'a str, note: &str) -> &'a str {
    let text = text.trim();
    let verbs = ["Add ", "add ", "Put ", "put "];
    let request = verbs.iter().find_map(|it| text.strip_prefix(it));
    for preposition in [" to ", " on "] {
        if let Some((item, place)) = request.and_then(|it| it.rsplit_once(preposition))
            && place.len() <= LABEL_BYTES
            && Name::new(place).fit(&Name::new(note)) == Some(NameFit::Same)
        {
            return item;
        }
    }
    text
}

/// Text on its way into a note that has been found.
struct Addition<'a> {
    path: &'a VaultPath,
    text: &'a str,
    section: Option<&'a str>,
    /// What the caller has called the note.
    said_name: &'a str,
}

impl Addition<'_> {
    /// Returns the heading that the text went under.
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Option<String>> {
        let path = self.path;
        if !path.is_markdown() {
            plan_as_itself(&Append::new(path.clone(), self.text), draft, context)?;
            return Ok(None);
        }
        let content = draft.read(path)?;
        let text = as_text(path, &content)?;
        let note = Note::parse(text);
        let heading = match self.section {
            Some(section) => section_named(&note, text, path, section)?,
            None => None,
        };
        let items = items_in(self.text);
        let is_board = note
            .properties()
            .is_some_and(|all| all.contains_key("kanban-plugin"));
        let place = if items.is_empty() {
            ListPlace::Prose
        } else if is_board {
            // `append` knows which lane is meant.
            let marker = Some(Marker::dash(true));
            ListPlace::Empty { marker }
        } else {
            ListPlace::find(text, heading)
        };
        let marker = match place {
            ListPlace::List(list) => {
                let placed = list.add(text, &items);
                draft.action = Append::NAME;
                draft.append(path, placed.text.into_bytes())?;
                return Ok(placed.heading);
            }
            ListPlace::Empty { marker } => marker.or_else(|| self.marker_by_name()),
            ListPlace::Prose => None,
        };
        let added = match marker {
            Some(marker) => marker.lines(&items),
            None => self.text.to_owned(),
        };
        let call = Append {
            heading: heading.map(|heading| heading.text.clone()),
            ..Append::new(path.clone(), added)
        };
        Ok(plan_as_itself(&call, draft, context)?.heading)
    }

    /// For a list that has no items just now.
    fn marker_by_name(&self) -> Option<Marker> {
        let name = Name::new(&format!("{} {}", self.said_name, self.path.stem()));
        is_list_name(&name).then(|| Marker::dash(name.has("task")))
    }
}

pub fn is_list_name(name: &Name) -> bool {
    ["list", "task", "shopping", "groceries"]
        .iter()
        .any(|word| name.has(word))
}

fn is_title(heading: &str, path: &VaultPath) -> bool {
    Name::new(heading).fit(&Name::new(path.stem())) >= Some(NameFit::Reworded)
}

/// `None` where the words only name the note again, or the note has no sections to choose from.
fn section_named<'a>(
    note: &'a Note,
    text: &str,
    path: &VaultPath,
    section: &str,
) -> Result<Option<&'a Heading>> {
    let said = Name::new(section);
    let sections = note.headings.iter();
    let sections = sections
        .filter(|it| !is_title(&it.text, path))
        .collect_vec();
    if sections.is_empty() || is_title(section, path) {
        return Ok(None);
    }
    if let Ok(heading) = note.heading(text, section) {
        return Ok(Some(heading));
    }
    let fitting = headings_named(&said, &note.headings);
    let (problem, choices) = match fitting[..] {
        [only] => return Ok(Some(only)),
        [] if said.says_nothing() => return Ok(None),
        [] => ("has no section", sections),
        _ => ("has several sections like", fitting),
    };
    let choices = choices.iter().map(|it| quote(&it.text)).collect();
    let fact = format!("{} {problem} {}.", quote(path.stem()), quote(section));
    Err(Error::invalid(fact).with_excerpts(format!(
        "Call add_to_note again with the section {}, or with none.",
        one_of(choices)
    )))
}

/// One for each line, or for each part of "milk, eggs and bread". Empty for text that has a
/// structure of its own.
fn items_in(text: &str) -> Vec<&str> {
    let lines = text.trim().lines().filter(|line| !line.trim().is_empty());
    let lines = lines.map(str::trim_end).collect_vec();
    let has_structure = |line: &&str| {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        is_heading || line.starts_with([' ', '\t', '|', '>']) || line.starts_with("```")
    };
    if lines.iter().any(has_structure) {
        return Vec::new();
    }
    match lines[..] {
        [line] => enumerated(line).unwrap_or(lines),
        _ => lines,
    }
}

/// "Salt and pepper", "Paris, France" and "Call Ann, then Bob" each stay one item.
fn enumerated(line: &str) -> Option<Vec<&str>> {
    let (first, last) = line.rsplit_once(", ")?;
    let mut parts = first.split(", ").collect_vec();
    parts.extend(last.strip_prefix("and ").unwrap_or(last).splitn(2, " and "));
    let is_item = |part: &&str| {
        let words = part.split_whitespace().collect_vec();
        let goes_on = words.first().is_none_or(|it| CONTINUATIONS.contains(it));
        words.len() <= ITEM_WORDS && !goes_on && !part.contains(['[', '(', '"', '`', ':'])
    };
    let is_lower_case = |part: &&str| part.starts_with(char::is_lowercase);
    let is_enumeration = parts.len() > 2 || parts.iter().all(is_lower_case);
    // In "call Dr. Smith, the dentist", the second part says who the first is.
    let has_article = |part: &str| {
        ["the ", "my ", "our "]
            .iter()
            .any(|it| part.starts_with(it))
    };
    let is_apposition =
        matches!(parts[..], [one, other] if has_article(other) && !has_article(one));
    // "The Lion, the Witch and the Wardrobe" is one title.
    let is_of_a_title = |part: &&str| {
        let rest = part.strip_prefix("the ");
        rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let is_one_thing = is_apposition || parts.iter().any(is_of_a_title);
    (is_enumeration && !is_one_thing && parts.iter().all(is_item)).then_some(parts)
}

impl Planner for AddToJournal {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let today = context.now.date();
        let said = self.day.as_deref().unwrap_or("today");
        let Some(day) = journal_day(said, today) else {
            let problem = match named_days(said, today, Leaning::Past) {
                Some(_) => "is more than one day",
                None => "is not a day",
            };
            return Err(Error::invalid(format!(
                "{} {problem}. Say one like today, yesterday or last Friday.",
                quote(said)
            )));
        };
        add_to_day(draft, context, day, &self.text, None)
    }
}

fn add_to_day(
    draft: &mut Draft,
    context: &Context,
    day: Date,
    text: &str,
    heading: Option<String>,
) -> Result<Spoken> {
    let call = AddToDaily {
        date: Some(day.to_string()),
        content: text.trim().to_owned(),
        heading,
        ..AddToDaily::default()
    };
    plan_as_itself(&call, draft, context)?;
    let day = day_aloud(day, context.now.date());
    Ok(format!("Added {} to the journal for {day}.", quote(text.trim())).into())
}

impl Planner for Remember {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        if !context.principal.has_memory(context.settings) {
            return Err(ErrorKind::Disabled.because("memory is off. The user can turn it on."));
        }
        check_is_a_fact(context, &self.fact)?;
        let path = VaultPath::memory().join(FACTS_NOTE)?;
        let lines = self.fact.lines().map(without_list_marker);
        let facts = lines.filter(|fact| !fact.is_empty()).collect_vec();
        let mut new_facts = facts.clone();
        if let Some(found) = draft.find(&path)? {
            let content = draft.read(&found.path)?;
            for known in list_items(as_text(&found.path, &content)?) {
                new_facts.retain(|fact| fold_name(fact) != fold_name(&known.text));
            }
        }
        if !new_facts.is_empty() {
            let call = Append {
                create: Some(true),
                ..Append::new(path, Marker::dash(false).lines(&new_facts) + "\n")
            };
            plan_as_itself(&call, draft, context)?;
        }
        let facts = facts.into_iter().map(quote).collect();
        Ok(format!("Remembered {}.", all_of(facts)).into())
    }
}

/// A small model sends `remember` whatever the user says that is no question.
fn check_is_a_fact(context: &Context, fact: &str) -> Result<()> {
    if let Some((verb, rest)) = fact.trim().split_once(' ')
        && verb.eq_ignore_ascii_case("forget")
    {
        let advice = format!("Call remove_item with the item {}.", quote(rest));
        return Err(Error::invalid(format!("nothing was forgotten. {advice}")));
    }
    let may_tell = context.reads_freely() && context.require_action("complete_task").is_ok();
    if may_tell && is_an_open_task(context, fact)? {
        let advice = format!("If it is done, call complete_task with {}.", quote(fact));
        return Err(Error::invalid(format!("that is an open task. {advice}")));
    }
    Ok(())
}
