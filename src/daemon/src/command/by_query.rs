//! A change to every note that a query finds. An action takes part with [`Action::by_query`].
//!
//! [`Action::by_query`]: super::Action::by_query

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use parking_lot::Mutex;
use protocol::calls::{Call, Search, Selection};
use protocol::{
    ActionEffect, Effect, Error, ErrorKind, Fact, Hint, Page, Result, Revision, VaultPath, limits,
    text, words,
};
use search::{Paging, SearchOptions};
use serde_json::{Map, Value, json};
use vault::Draft;

use super::{AnyPlanner, ChangeReply, Command, Context, Fields, Stage};
use crate::arguments::{refuse_beside, too_large};
use crate::obsidian_settings::settings_places;

/// These say something of one note alone.
const FOR_ONE_NOTE: [&str; 3] = ["revision", "heading", "merge"];
/// Thousands of notes may each have something to warn of.
const WARNINGS_TOLD: usize = 5;
const QUERY_CHARS: usize = 200;
const OWNER_MAY_WRITE: u32 = 0o200;

/// Sentences on one note. The reply says of how many notes each is true.
pub type Remarks = Vec<String>;

/// A change that can be made to many notes. Its own `path` then means nothing.
pub trait ForEachNote: Fields {
    /// It asks each time, whatever was granted.
    const IS_HIGH_RISK: bool = false;

    /// The same action can take an attachment, so the caller may expect the query to do so too.
    const TAKES_ANY_FILE: bool = false;

    /// Refuses a call that could fit no note. It runs also if the query finds nothing.
    fn check(&self, _draft: &Draft) -> Result<()> {
        Ok(())
    }

    /// It may leave the note alone. If it fails, it has not changed the note.
    fn plan_for(&self, note: &VaultPath, draft: &mut Draft, context: &Context) -> Result<Remarks>;
}

struct ByQuery<T> {
    selection: Selection,
    change: T,
    /// What the planning before the user's request came to. The yes is for just that.
    shown: Mutex<Choice>,
}

/// What became of the notes that were found.
#[derive(Default)]
struct Choice {
    changed: Vec<Chosen>,
    skipped: Vec<VaultPath>,
    warnings: Vec<String>,
}

struct Chosen {
    path: VaultPath,
    revision: Revision,
}

enum Fate {
    Changed(Revision),
    LeftAlone,
    /// With the reason.
    Skipped(String),
}

pub fn parse<T: ForEachNote>(mut fields: Map<String, Value>) -> Result<Command> {
    refuse_beside("query", &FOR_ONE_NOTE, &fields)?;
    let selection: Selection = protocol::from_object(fields.clone())?;
    if selection.query.len() > limits::QUERY_BYTES {
        return Err(too_large("query", limits::QUERY_BYTES));
    }
    if selection.query.trim() == "*" {
        let expected = r#""query": "file:.md" for every note"#.to_owned();
        let error = Error::invalid("* is no wildcard, and finds only notes that have a star.");
        return Err(error.hint(Hint::SendValueLike { expected }));
    }
    // The struct for one note needs some path.
    fields.insert("path".to_owned(), json!("each note"));
    fields.shift_remove("query");
    Ok(Command::Change(Box::new(ByQuery::<T> {
        selection,
        change: protocol::from_object(fields)?,
        shown: Mutex::default(),
    })))
}

impl<T: ForEachNote> AnyPlanner for ByQuery<T> {
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply> {
        context.scope.check_action(ActionEffect::Changes)?;
        context.require_action(Search::NAME)?;
        self.change.check(draft)?;
        if context.must_ask_to_read() {
            // Even a count of 0 tells what the notes hold.
            draft.need_also(Effect::Read, Search::NAME);
            let query = text::shorten(&self.selection.query, QUERY_CHARS);
            draft.tell_user([format!("The assistant learns what \"{query}\" finds.")]);
        }

        let mut choice = self.shown.lock();
        if context.stage == Stage::AfterYes {
            self.plan_again(&choice.changed, draft, context)?;
        } else {
            *choice = self.choose(draft, context)?;
        }
        if T::IS_HIGH_RISK && !choice.changed.is_empty() {
            draft.need_also(Effect::HighRisk, T::NAME);
        }
        let changed = choice.changed.iter().map(|note| note.path.clone());
        let mut reply = ChangeReply::of_many(changed.collect(), &choice.skipped);
        reply.warn(choice.warnings.clone());
        reply.gather_warnings(draft, context);
        Ok(reply)
    }
}

impl<T: ForEachNote> ByQuery<T> {
    fn choose(&self, draft: &mut Draft, context: &Context) -> Result<Choice> {
        let found = find_files(&self.selection, draft, context)?;
        let (notes, others): (Vec<_>, Vec<_>) = found.into_iter().partition(VaultPath::is_markdown);
        if notes.is_empty() {
            context.warn(["The query finds no note.".to_owned()]);
        }
        if T::TAKES_ANY_FILE && !others.is_empty() {
            let files = words::count(others.len(), "other file");
            context.warn([format!(
                "A query takes only notes, and leaves {files} that it finds. Name those in a batch."
            )]);
        }
        let mut choice = Choice {
            warnings: context.take_warnings(),
            ..Choice::default()
        };
        let mut counts_by_reason = BTreeMap::<String, usize>::new();
        let mut notes_warnings = Vec::new();
        let mut remarks = Remarks::new();
        for path in notes {
            let fate = self.fate_of(&path, draft, context, &mut remarks);
            let warnings = context.take_warnings();
            match fate.map_err(|error| about(&path, error))? {
                Fate::Changed(revision) => {
                    choice.changed.push(Chosen { path, revision });
                    notes_warnings.extend(warnings);
                }
                Fate::LeftAlone => {}
                Fate::Skipped(reason) => {
                    *counts_by_reason.entry(reason).or_default() += 1;
                    choice.skipped.push(path);
                }
            }
        }
        for (reason, count) in counts_by_reason.into_iter().take(WARNINGS_TOLD) {
            let notes = words::count(count, "note");
            choice.warnings.push(format!("Skipped {notes}: {reason}"));
        }
        choice
            .warnings
            .extend(of_templates(&choice.changed, context));
        let counted = remarks.into_iter().counts().into_iter().sorted();
        for (remark, count) in counted.take(WARNINGS_TOLD) {
            let notes = words::count(count, "note");
            choice.warnings.push(format!("In {notes}, {remark}"));
        }
        let told = notes_warnings.into_iter().unique().take(WARNINGS_TOLD);
        choice.warnings.extend(told);
        Ok(choice)
    }

    /// Fails where another call could do the job for this note too.
    fn fate_of(
        &self,
        note: &VaultPath,
        draft: &mut Draft,
        context: &Context,
        remarks: &mut Remarks,
    ) -> Result<Fate> {
        match draft.find_to_change(note) {
            Ok(Some(found)) if !found.is_folder => {}
            Ok(_) => return Ok(Fate::LeftAlone),
            Err(error) if error.kind == ErrorKind::Forbidden => {
                let reason = "protected, or outside what may be changed.";
                return Ok(Fate::Skipped(reason.to_owned()));
            }
            Err(error) => return Err(error),
        }
        let error = match self.plan_note(note, draft, context, remarks) {
            Ok(fate) => return Ok(fate),
            Err(error) => error,
        };
        if let Some(reason) = reason_to_skip(&error, note, context) {
            return Ok(Fate::Skipped(reason.to_owned()));
        }
        // A refusal would tell of a match before the user was asked.
        if context.must_ask_to_read() && error.kind == ErrorKind::InvalidRequest {
            return Ok(Fate::Skipped(error.without_excerpts().message));
        }
        Err(error)
    }

    fn plan_note(
        &self,
        note: &VaultPath,
        draft: &mut Draft,
        context: &Context,
        remarks: &mut Remarks,
    ) -> Result<Fate> {
        let revision = draft.revision(note)?;
        let change = |draft: &mut Draft| {
            let of_this_note = self.change.plan_for(note, draft, context)?;
            remarks.extend(of_this_note.into_iter().unique());
            Ok(())
        };
        if draft.try_changing(note, change)? {
            Ok(Fate::Changed(revision))
        } else {
            Ok(Fate::LeftAlone)
        }
    }

    /// The query is not asked again, since it may find more by now.
    fn plan_again(&self, shown: &[Chosen], draft: &mut Draft, context: &Context) -> Result<()> {
        for note in shown {
            if draft.revision(&note.path)? != note.revision {
                return Err(Error::stale(&note.path).hint(Hint::SendAgain));
            }
            self.plan_note(&note.path, draft, context, &mut Remarks::new())?;
        }
        // The choice has them already.
        context.take_warnings();
        Ok(())
    }
}

/// By path. The query sees the notes as they are on disk, and each is given where the draft has it.
fn find_files(selection: &Selection, draft: &Draft, context: &Context) -> Result<Vec<VaultPath>> {
    let scope = context.note_to_read(&selection.path)?;
    if !scope.is_root()
        && let Some(entry) = context.view.locate(&scope)?
        && !entry.is_folder()
    {
        let fact = format!("beside \"query\", \"path\" is a folder, and \"{scope}\" is a file.");
        return Err(Error::invalid(fact).hint(Hint::SendWithout {
            field: "query".to_owned(),
            additions: String::new(),
        }));
    }
    let all_at_once = Page {
        offset: 0,
        limit: usize::MAX,
        room: usize::MAX,
    };
    let found = context.searcher().search(&SearchOptions {
        query: Some(selection.query.clone()),
        literal: false,
        scope,
        since: None,
        sort: None,
        fields: Vec::new(),
        hits: false,
        paging: Paging {
            page: all_at_once,
            count: true,
        },
    })?;
    context.note_search();
    context.warn(found.warnings);

    let moved = draft.moved_files();
    let taken_over: HashSet<&VaultPath> = moved.values().collect();
    let mut files = Vec::new();
    for found in found.matches {
        match moved.get(&found.path) {
            Some(now) => files.push(now.clone()),
            None if taken_over.contains(&found.path) => {}
            None => files.push(found.path),
        }
    }
    files.sort();
    Ok(files)
}

/// A template has the properties of the notes that it makes, so a query for those finds it too.
fn of_templates(changed: &[Chosen], context: &Context) -> Option<String> {
    let places = settings_places(context);
    let paths = changed.iter().map(|note| &note.path);
    let templates = paths.filter(|path| places.is_template(path)).collect_vec();
    let first = templates.first()?;
    let folder = first.parent();
    let place = if places.is_template(&folder) {
        folder.as_str()
    } else {
        first.as_str()
    };
    Some(format!(
        "This includes {}. -path:\"{place}\" in the query leaves templates out.",
        words::count(templates.len(), "template")
    ))
}

/// The faults of a note itself, which no other call would get around.
fn reason_to_skip(error: &Error, note: &VaultPath, context: &Context) -> Option<&'static str> {
    let is_read_only = || {
        let file = context.view.open_file(note);
        file.is_ok_and(|file| file.stamp.mode & OWNER_MAY_WRITE == 0)
    };
    if matches!(error.fact(), Fact::NotText { .. }) {
        return Some("not UTF-8 text.");
    }
    match (error.kind, error.given_hint()) {
        (_, Some(Hint::MendFrontmatter)) => Some("the frontmatter is broken."),
        (_, Some(Hint::RewriteFrontmatter)) => Some("the frontmatter can't be rewritten safely."),
        (ErrorKind::Exists, _) => Some("the name is taken at the destination."),
        (ErrorKind::Io, _) if context.view.is_closed(note) => Some("can't be read."),
        (ErrorKind::Io, _) if is_read_only() => Some("marked read-only."),
        _ => None,
    }
}

/// Says which of the notes an error is about.
fn about(note: &VaultPath, error: Error) -> Error {
    if *error.fact() == Fact::TookTooLong {
        return error;
    }
    error.at(format!("in \"{note}\""))
}
