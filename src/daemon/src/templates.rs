//! Finding a template, and starting a note from it.

#![expect(
    clippy::disallowed_methods,
    reason = "the template that the user's settings name serves every assistant"
)]

use itertools::Itertools;
use notes::{Note, NoteDate, PeriodicNote, Templates, quote};
use protocol::{Error, ErrorKind, Hint, Result, VaultPath};
use serde_json::{Map, Value};
use vault::Draft;

use crate::command::{Context, Stage};
use crate::note_text::as_text;
use crate::obsidian_settings::{in_vaults_types, reader, system_locale};

const LEFT_SHOWN: usize = 3;

/// A template that the vault's settings name.
struct UsersTemplate {
    path: VaultPath,
    text: String,
}

/// The text of a note made from `template`, with the properties of `set` and with `content` at its
/// end.
pub fn new_note(
    draft: &mut Draft,
    context: &Context,
    template: &str,
    path: &VaultPath,
    set: &Map<String, Value>,
    content: &str,
) -> Result<String> {
    let templates = Templates::read(&reader(context), &system_locale())?;
    let found =
        find_visible(draft, context, &templates, template)?.ok_or_else(|| not_found(template))?;
    let source = draft.read(&found)?;
    let source = as_text(&found, &source)?;
    let mut text = fill(context, &templates, source, path, None)?;
    // The caller chooses the note's path, so the text that is made of that path is not the user's
    // own.
    if let Ok(neutral) = templates.fill(source, &found, context.now, None) {
        draft.trust_template(&found, &neutral.text);
    }
    if !set.is_empty() {
        let set = in_vaults_types(context, set, &text)?;
        text = notes::set_properties(&text, &set, &[])
            .map_err(|error| error.at("in the filled template"))?
            .text;
    }
    let edited = notes::append(&text, None, content)?;
    context.warn(edited.warnings);
    Ok(edited.text)
}

/// What Obsidian would start the note with.
pub fn new_periodic_note(
    draft: &mut Draft,
    context: &Context,
    note: &PeriodicNote,
) -> Result<String> {
    let templates = Templates::read(&reader(context), &system_locale())?;
    let names = note
        .templates
        .iter()
        .cloned()
        .chain(templates.for_new_note(&note.path))
        .collect_vec();
    let mut source = None;
    for name in &names {
        source = read_users_template(draft, context, &templates, name)?;
        if source.is_some() {
            break;
        }
    }
    if source.is_none() && !names.is_empty() {
        context.warn([
            "The template in the vault's settings was not found, so the note starts without it."
                .to_owned(),
        ]);
    }
    if context.stage == Stage::Preview {
        // A preview would show a hidden template's text, with no note made and nobody asked.
        source.take_if(|source| context.view.hides(&source.path, false));
    }
    let template = source.as_ref().map_or("", |source| &source.text);
    let text = fill(context, &templates, template, &note.path, Some(&note.date))?;
    if let Some(source) = &source {
        draft.trust_template(&source.path, &text);
    }
    Ok(notes::set_properties(&text, &note.properties, &[])?.text)
}

fn not_found(template: &str) -> Error {
    let error = ErrorKind::NotFound
        .because(format!("there is no template {}.", quote(template)))
        .hint(Hint::FindTemplate);
    match Templates::path_of(template) {
        Some(path) => error.about_missing(&path),
        None => error,
    }
}

fn fill(
    context: &Context,
    templates: &Templates,
    source: &str,
    path: &VaultPath,
    date: Option<&NoteDate>,
) -> Result<String> {
    let filled = templates.fill(source, path, context.now, date)?;
    if let Some(error) = Note::parse(&filled.text).frontmatter_error() {
        let why = "the template's frontmatter is not valid YAML once it is filled in.";
        return Err(Error::invalid(why)
            .hint(Hint::MendTemplate)
            .with_excerpts(format!("See {error}.")));
    }
    if !filled.left.is_empty() {
        let shown = filled
            .left
            .iter()
            .unique()
            .take(LEFT_SHOWN)
            .map(|left| quote(left))
            .join(", ");
        let examples = if context.reads_freely() {
            format!(": {shown}")
        } else {
            String::new()
        };
        context.warn([format!(
            "No Templater code is run, and only dates and the title are filled in. {} of the \
             template's commands or placeholders stayed as written{examples}.",
            filled.left.len()
        )]);
    }
    Ok(filled.text)
}

/// A template that the caller names.
fn find_visible(
    draft: &Draft,
    context: &Context,
    templates: &Templates,
    name: &str,
) -> Result<Option<VaultPath>> {
    let Some(wanted) = Templates::path_of(name) else {
        return Ok(None);
    };
    let namesakes = context.searcher().namesakes(&wanted, true)?;
    let mut files = Vec::new();
    for path in templates
        .places_of(&wanted)
        .into_iter()
        .chain(namesakes)
        .unique()
    {
        if let Some(found) = draft.find(&path)?
            && !found.is_folder
        {
            files.push(found.path);
        }
    }
    Ok(templates.choose(&wanted, &files))
}

/// A template that the user's settings name. People exclude their templates to keep them out of
/// search, so it is read even where the caller can't see it. No message may name it.
fn read_users_template(
    draft: &mut Draft,
    context: &Context,
    templates: &Templates,
    name: &str,
) -> Result<Option<UsersTemplate>> {
    let Some(wanted) = Templates::path_of(name) else {
        return Ok(None);
    };
    let Some(path) = find_users_template(draft, context, templates, &wanted)? else {
        return Ok(None);
    };
    let content = match draft.find(&path)? {
        Some(found) => draft
            .read(&found.path)
            .map(|content| (found.path, content.to_vec())),
        None => context.view.with_excluded().read(&path),
    };
    if let Ok((path, content)) = content
        && let Ok(text) = String::from_utf8(content)
    {
        return Ok(Some(UsersTemplate { path, text }));
    }
    Err(
        Error::invalid("the template in the vault's settings can't be read as text.")
            .hint(Hint::TellUser),
    )
}

fn find_users_template(
    draft: &Draft,
    context: &Context,
    templates: &Templates,
    wanted: &VaultPath,
) -> Result<Option<VaultPath>> {
    let private = || {
        ErrorKind::Forbidden
            .because("the note doesn't exist yet, and its template is private.")
            .hint(Hint::StartNoteInObsidian)
    };
    if context.view.is_private(wanted) {
        return Err(private());
    }
    // Obsidian saves a template's whole path, so the walk below is for settings that were typed by
    // hand.
    let view = context.view.with_excluded();
    if draft.find(wanted)?.is_some() || view.locate(wanted).is_ok_and(|found| found.is_some()) {
        return Ok(Some(wanted.clone()));
    }
    let ending = format!("/{}", wanted.folded());
    let is_namesake = |path: &VaultPath| format!("/{}", path.folded()).ends_with(&ending);
    let mut files = Vec::new();
    view.walk(&VaultPath::root(), |entry| {
        if !entry.is_folder() && is_namesake(&entry.path) {
            files.push(entry.path);
        }
    })?;
    if files.is_empty() && context.view.hidden_files().iter().any(is_namesake) {
        return Err(private());
    }
    Ok(templates.choose(wanted, &files))
}
