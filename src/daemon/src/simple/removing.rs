//! `remove_item`: takes one list item or remembered fact out.

use std::collections::BTreeSet;

use itertools::Itertools;
use notes::{ListItem, Note, item_aloud, list_items, quote, without_list_marker};
use protocol::calls::{Call, EditNote, RemoveItem, Search, Spoken};
use protocol::text::decoded;
use protocol::{Deadline, Error, Page, Result, VaultPath};
use search::{Asked, Name, Wording, WordingFit};
use vault::Draft;

use super::adding::is_list_name;
use super::choice::{Candidate, best, none_fits, several_fit};
use super::finding::{Purpose, Target, find, journal_note};
use super::speech::name_aloud;
use crate::command::{Context, Planner, Reader};
use crate::note_text::as_text;
use crate::obsidian_settings::settings_places;

/// Where more notes than this have the words, the caller must name one.
const MOST_NOTES: usize = 200;

type Item = Candidate<ListItem>;

/// Where the item is looked for.
struct Place {
    /// A note, a folder or the root.
    scope: VaultPath,
    is_one_note: bool,
    heading: Option<String>,
    /// As in "take it off the list".
    is_some_list: bool,
}

impl Planner for RemoveItem {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let said = Wording::new(without_list_marker(&self.item));
        let place = place_of(self, context)?;
        let notes = if place.is_one_note {
            BTreeSet::from([place.scope.clone()])
        } else {
            notes_with_words(self, context, &said, &place.scope)?
        };
        let mut items = Vec::new();
        for note in notes.iter().filter(|note| note.is_markdown()) {
            Deadline::current().check()?;
            let content = context.view.open_file(note)?.read_all()?;
            items.extend(items_of(&said, note, &decoded(&content), &place));
        }
        let path = draft.existing(&choose(self, &items, &place)?.note)?.path;

        // The item is chosen again in the very text that will be changed.
        let content = draft.read(&path)?;
        let text = as_text(&path, &content)?;
        let items = items_of(&said, &path, text, &place);
        let chosen = choose(self, &items, &place)?;
        if chosen.item.has_children {
            return Err(Error::invalid(format!(
                "{} has items of its own below it. Remove those first.",
                quote(&self.item)
            )));
        }
        draft.action = EditNote::NAME;
        draft.replace(&path, chosen.item.removed_from(text).into_bytes())?;

        let words = if context.reads_freely() {
            &chosen.text
        } else {
            &self.item
        };
        if path.is_in_memory() {
            return Ok(format!("Forgot {}.", quote(words)).into());
        }
        let name = name_aloud(&path, context.now.date());
        Ok(format!("Removed {} from {name}.", quote(words)).into())
    }
}

fn items_of(said: &Wording, note: &VaultPath, text: &str, place: &Place) -> Vec<Item> {
    let mut items = list_items(text);
    if let Some(name) = &place.heading {
        let headings = Note::parse(text).headings;
        let sections = headings.iter().filter(|it| it.text == *name).collect_vec();
        items.retain(|item| sections.iter().any(|it| item.is_in(it)));
    }
    let candidate = |item: ListItem| {
        let heading = item.heading.clone();
        Candidate::new(said, note, heading, item_aloud(&item.text), item)
    };
    items.into_iter().map(candidate).collect()
}

fn place_of(sent: &RemoveItem, context: &Context) -> Result<Place> {
    let named = sent.note.as_deref().unwrap_or_default();
    let name = Name::new(named);
    let target = match find(context, named, Purpose::Edit) {
        Err(_) if name.says_nothing() => Target::Folder(VaultPath::root()),
        found => found?,
    };
    let is_one_note = !matches!(target, Target::Folder(_));
    let (scope, heading) = match target {
        Target::Note(path) | Target::Folder(path) => (path, None),
        Target::Section(path, heading) => (path, Some(heading)),
        Target::Day(day) => (journal_note(context, day)?, None),
    };
    Ok(Place {
        scope,
        is_one_note,
        heading,
        is_some_list: name.says_nothing() && name.has("list") && !is_one_note,
    })
}

/// The exact search finds every note with the words. The ranked one adds those that have them
/// in an irregular form or with other accents.
fn notes_with_words(
    sent: &RemoveItem,
    context: &Context,
    said: &Wording,
    scope: &VaultPath,
) -> Result<BTreeSet<VaultPath>> {
    let ranked = context.searcher().answer(&Asked {
        question: &sent.item,
        scope,
        since: None,
        page: Page::new(None, None)?,
    })?;
    let mut notes: BTreeSet<_> = ranked.matches.into_iter().map(|it| it.path).collect();
    let starts = said.word_starts();
    let mut call = Search {
        query: Some(starts.iter().map(|start| quote(start)).join(" ")),
        path: Some(scope.clone()),
        limit: Some(MOST_NOTES as u64),
        ..Search::default()
    };
    let mut is_complete = starts.is_empty();
    while !is_complete {
        let page = call.read(context)?;
        notes.extend(page.matches.into_iter().map(|it| it.path));
        if notes.len() > MOST_NOTES {
            let fact = format!("many notes have {}. Say which note.", quote(&sent.item));
            return Err(Error::invalid(fact));
        }
        call.offset = page.next_offset.map(|offset| offset as u64);
        is_complete = call.offset.is_none();
    }
    let places = settings_places(context);
    notes.retain(|note| !places.leaves_out(note, scope));
    Ok(notes)
}

fn choose<'a>(sent: &RemoveItem, items: &'a [Item], place: &Place) -> Result<&'a Item> {
    let mut fitting = best(items);
    let is_of_a_list = |item: &&Item| is_list_name(&Name::new(item.note.stem()));
    if !fitting.iter().any(is_of_a_list) {
        // "Oat milk" on the shopping list is as likely meant as "milk" in a recipe.
        let on_lists = items.iter().filter(is_of_a_list);
        fitting.extend(on_lists.filter(|item| item.fit.is_some()));
    }
    let places = fitting.iter().map(|it| (&it.note, &it.heading, &it.text));
    if !places.clone().all_equal() {
        return Err(several_fit(&sent.item, "items", &fitting));
    }
    // Some words of an item are enough only where its note is named, or it is a fact.
    let is_certain = |item: &&Item| {
        if place.is_some_list {
            return is_of_a_list(item) && item.fit > Some(WordingFit::Part);
        }
        item.fit > Some(WordingFit::Part) || place.is_one_note || item.note.is_in_memory()
    };
    let certain = fitting.into_iter().filter(is_certain);
    certain.min_by_key(|it| it.item.is_ticked).ok_or_else(|| {
        let fact = format!("no list item fits {}.", quote(&sent.item));
        none_fits(fact, items.iter())
    })
}
