//! The notes that have tasks in them, or are tasks.

use notes::{ListedTask, TaskNotes, TaskPlugins};
use protocol::{Result, Revision, VaultPath};
use serde_json::Map;

use crate::index::catalog::{Id, IdSet};
use crate::index::content::Label;
use crate::index::engine::Terms;
use crate::index::lookup::Lookup;
use crate::text::{fold, folds_to};

pub struct TaskHolders<'a> {
    lookup: &'a Lookup<'a>,
    plugins: &'a TaskPlugins,
    /// They may have a line with a box.
    pub with_lines: IdSet,
    /// They may be tasks to TaskNotes.
    task_notes: IdSet,
}

#[derive(Default)]
pub struct HeldTasks {
    pub tasks: Vec<ListedTask>,
    /// If the index has it.
    pub revision: Option<Revision>,
}

impl<'a> TaskHolders<'a> {
    /// A note's lines count only if one may have a box with a `wanted` status.
    pub fn find(
        lookup: &'a Lookup<'a>,
        scope: &VaultPath,
        plugins: &'a TaskPlugins,
        wanted: impl Fn(char) -> bool,
    ) -> Result<Self> {
        // TaskNotes reads only the frontmatter.
        lookup.leave_out_inline_fields();
        let in_scope = lookup.notes_under(&lookup.scope(scope)?);
        let mut with_lines = lookup.catalog.unindexed.clone();
        let prefix = Label::TaskStatus.with("");
        let mut is_wanted = |label: &str| label.chars().next_back().is_some_and(&wanted);
        lookup.terms(Terms::Labels, &prefix, &mut is_wanted, |_, id, _| {
            with_lines.insert(id)
        });
        with_lines.intersect_with(&in_scope);
        let task_notes = match &plugins.task_notes {
            Some(task_notes) => marked(lookup, task_notes, &in_scope),
            None => lookup.catalog.no_ids(),
        };
        Ok(Self {
            lookup,
            plugins,
            with_lines,
            task_notes,
        })
    }

    pub fn all(&self) -> IdSet {
        &self.with_lines | &self.task_notes
    }

    pub fn tasks_in(&self, id: Id) -> HeldTasks {
        let mut held = HeldTasks::default();
        if self.task_notes.contains(id) && !self.lookup.deadline.has_passed() {
            held.tasks.extend(self.task_note(id));
        }
        if self.with_lines.contains(id) {
            self.lookup.facts(id, |facts| {
                held.tasks.extend(self.plugins.listed(facts.tasks));
                held.revision = facts.revision.map(Revision);
            });
        }
        held
    }

    fn task_note(&self, id: Id) -> Option<ListedTask> {
        let properties: Map<_, _> = self.lookup.metadata(id, |metadata| {
            let all = metadata.properties.iter();
            all.map(|own| (own.name.to_string(), own.value())).collect()
        })?;
        let path = self.lookup.catalog.path(id)?;
        let task_notes = self.plugins.task_notes.as_ref()?;
        let is_tagged_in_text = || {
            let lines = self.lookup.facts(id, |facts| facts.tasks.tasks);
            let is_tagged = self.lookup.metadata(id, |metadata| {
                let tags = metadata.tags.iter().map(|tag| &**tag);
                task_notes.is_tagged_in_text(tags, &lines.unwrap_or_default())
            });
            is_tagged == Some(true)
        };
        if !task_notes.is_task(path, &properties, is_tagged_in_text) {
            return None;
        }
        task_notes.listed(path, &properties, self.plugins.today)
    }
}

fn marked(lookup: &Lookup<'_>, task_notes: &TaskNotes, notes: &IdSet) -> IdSet {
    let name = fold(task_notes.marking_property());
    let is_marked = |id: &Id| {
        let value = lookup.property(*id, |other| folds_to(other, &name));
        value.is_some_and(|value| task_notes.is_mark(&value))
    };
    let with_property = lookup.candidates(Label::Property, &[&name]);
    let mut marked = lookup.catalog.no_ids();
    marked.extend(with_property.intersection(notes).filter(is_marked));
    let is_marking = |tag: &str| task_notes.is_marking_tag(tag);
    lookup.each_label(Label::Tag, notes, is_marking, |_, id| marked.insert(id));
    marked
}
