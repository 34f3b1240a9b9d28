//! The vault as it would be after a plan. Planners read and change it; the disk stays as it is.
//! Every change passes the rules, the mode and the run's scope here, so no planner can forget them.

mod changes;
mod files;
mod folder_names;
mod folders;
mod many;
mod mends;
mod names;
mod origins;
mod transfers;
mod trash;

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use consent::{Need, Scope};
use itertools::Itertools;
use jiff::ZonedDateTime;
use protocol::{Deadline, Effect, Error, Result, Revision, VaultPath, limits};

pub use self::changes::{Changes, Handling};
use self::folder_names::FolderNames;
use self::mends::Mends;
use crate::plan::{Contents, Plan, Step, Tie, Undoing, chains};
use crate::rules::plain_name;
use crate::view::View;

pub struct Draft<'a> {
    view: &'a View,
    scope: &'a Scope,
    now: &'a ZonedDateTime,
    /// The action that the next changes are made for. A batch sets it for each of its actions.
    pub action: &'static str,
    /// Set for an undo.
    pub(crate) undoing: Option<Undoing>,
    /// New files, until the planner has looked at them.
    created: Vec<VaultPath>,
    /// What the draft has read or changed, by its exact spelling.
    nodes: HashMap<VaultPath, Node>,
    /// Each path again, whenever what is there changes.
    touched: Vec<VaultPath>,
    /// The spelling of each path that the draft has added, by its [`plain_name`].
    spellings: HashMap<String, VaultPath>,
    /// The entries of the folders that change, invisible ones too.
    names: HashMap<VaultPath, FolderNames>,
    /// Files that the draft has put into the trash, or taken from it (`None`).
    trashed: HashMap<String, Option<(VaultPath, File)>>,
    /// `None` where a step was taken back.
    steps: Vec<Option<Step>>,
    contents: Contents,
    /// What has been read, and what the edits have added to that.
    held_bytes: u64,
    /// The size of `contents`, which holds the deleted and restored files.
    copied_bytes: usize,
    needs: Vec<Need>,
    templates: HashSet<String>,
    warnings: Vec<String>,
    pub(crate) changes: Changes,
    mends: Mends,
    ties: Vec<Tie>,
}

#[derive(Debug)]
enum Node {
    Gone,
    Folder,
    File(File),
}

#[derive(Debug, Clone)]
struct File {
    origin: Origin,
    /// The revision on disk, once it has been looked at.
    first: Option<Revision>,
    /// The text on disk, once it has been read.
    first_content: Option<Bytes>,
    edit: Option<Edit>,
    /// The caller has shown that it knows the content.
    vouched: bool,
}

#[derive(Debug, Clone)]
enum Origin {
    Disk(VaultPath),
    Trash(String),
    New,
}

/// However often a file is edited, one step writes it.
#[derive(Debug, Clone)]
struct Edit {
    step: usize,
    content: Bytes,
    revision: Revision,
    only_appends: bool,
}

/// A visible file or folder, with its path as it is spelled in the draft.
#[derive(Debug, Clone)]
pub struct Found {
    pub path: VaultPath,
    pub is_folder: bool,
}

impl<'a> Draft<'a> {
    pub fn new(
        view: &'a View,
        scope: &'a Scope,
        now: &'a ZonedDateTime,
        action: &'static str,
    ) -> Self {
        Self {
            view,
            scope,
            now,
            action,
            undoing: None,
            created: Vec::new(),
            nodes: HashMap::new(),
            touched: Vec::new(),
            spellings: HashMap::new(),
            names: HashMap::new(),
            trashed: HashMap::new(),
            steps: Vec::new(),
            contents: Contents::new(),
            held_bytes: 0,
            copied_bytes: 0,
            needs: Vec::new(),
            templates: HashSet::new(),
            warnings: Vec::new(),
            changes: Changes::default(),
            mends: Mends::default(),
            ties: Vec::new(),
        }
    }

    /// An empty draft for an undo, on the same view.
    pub(crate) fn for_undo(&self) -> Self {
        let changes = Changes {
            handling: Handling::AsGiven,
            ..Changes::default()
        };
        Self {
            undoing: Some(Undoing::default()),
            changes,
            ..Self::new(self.view, self.scope, self.now, self.action)
        }
    }

    /// Forgets all changes.
    pub fn start_over(&mut self) {
        *self = Self::new(self.view, self.scope, self.now, self.action);
    }

    /// The vault without the draft's changes.
    pub fn view(&self) -> &'a View {
        self.view
    }

    /// When the call came. Planning it again after the user's yes must give the same text.
    pub fn now(&self) -> &'a ZonedDateTime {
        self.now
    }

    pub fn find(&self, path: &VaultPath) -> Result<Option<Found>> {
        Deadline::current().check()?;
        let drafted = |path: &VaultPath| match self.nodes.get(path)? {
            Node::Gone => None,
            node => Some(Found {
                path: path.clone(),
                is_folder: matches!(node, Node::Folder),
            }),
        };
        if let Some(found) = drafted(path) {
            return Ok(Some(found));
        }
        if let Some(entry) = self.locate(path)? {
            if !self.nodes.contains_key(&entry.path) {
                return Ok(Some(Found {
                    is_folder: entry.is_folder(),
                    path: entry.path,
                }));
            }
            if let Some(found) = drafted(&entry.path) {
                return Ok(Some(found));
            }
        }
        // The draft may have made it under another spelling.
        let spelling = self.spellings.get(&*plain_name(path.as_str()));
        Ok(spelling.and_then(drafted))
    }

    /// Finds what is to be changed, if it is there. `Forbidden` if that is not allowed, there or
    /// not.
    pub fn find_to_change(&self, path: &VaultPath) -> Result<Option<Found>> {
        let found = self.find(path)?;
        match &found {
            Some(found) => self.check_change(&found.path, found.is_folder)?,
            None if self.view.forbids_change_by_name(path, false) => {
                return Err(Error::off_limits(path));
            }
            None => self.scope.check_path(path, false)?,
        }
        Ok(found)
    }

    /// Like [`Self::find_to_change`], with `NotFound` for what isn't there.
    pub fn existing(&self, path: &VaultPath) -> Result<Found> {
        match self.find_to_change(path)? {
            None if self.view.forbids_change_by_name(path, true) => Err(Error::off_limits(path)),
            found => found.ok_or_else(|| Error::not_found(path)),
        }
    }

    /// The files that differ from the disk: each path, and whether a file is there in the draft.
    pub fn changed_files(&self) -> impl Iterator<Item = (&VaultPath, bool)> {
        self.nodes.iter().filter_map(|(path, node)| match node {
            Node::File(File {
                origin: Origin::Disk(own),
                edit: None,
                ..
            }) if own == path => None,
            node => Some((path, matches!(node, Node::File(_)))),
        })
    }

    /// The path of each change so far. The list only grows, so an action of a batch can go on from
    /// where the action before it stopped.
    pub fn touched(&self) -> &[VaultPath] {
        &self.touched
    }

    /// Whether it changes anything but folders that only serve files.
    pub fn has_changes(&self) -> bool {
        self.steps.iter().flatten().any(|step| !step.is_implied())
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(warnings);
    }

    /// Takes the warnings for the reply of the action that was just planned.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Takes the files that were made since this was last called.
    pub fn take_created(&mut self) -> Vec<VaultPath> {
        std::mem::take(&mut self.created)
    }

    pub fn finish(self) -> Plan {
        let in_vault = self.nodes.into_values().filter_map(|node| match node {
            Node::File(file) => Some(file),
            Node::Folder | Node::Gone => None,
        });
        let in_trash = self.trashed.into_values().flatten().map(|(_, file)| file);

        let mut contents = self.contents;
        let mut appends = HashSet::new();
        for file in in_vault.chain(in_trash) {
            let Some(edit) = file.edit else { continue };
            if let (Some(revision), Some(content)) = (file.first, file.first_content) {
                contents.insert(revision, content);
            }
            contents.insert(edit.revision, edit.content);
            if edit.only_appends
                && let Some(step) = &self.steps[edit.step]
            {
                appends.extend(step.paths().cloned());
            }
        }

        let steps: Vec<Step> = self.steps.into_iter().flatten().collect();
        let files = chains(&steps)
            .iter()
            .filter(|chain| !chain.is_implied)
            .count();
        let mut needs = self.needs;
        if files > limits::LOW_RISK_FILES || self.undoing.is_some() {
            needs.push(Need::of(Effect::HighRisk, self.action));
        }

        self.mends.add_to(Plan {
            vault: self.view.id().to_owned(),
            steps,
            contents,
            needs: needs.into_iter().unique().collect(),
            appends,
            undoing: self.undoing,
            templates: self.templates,
            mends: HashMap::new(),
            notices: Vec::new(),
            risks: Vec::new(),
            ties: self.ties,
        })
    }

    fn check_change(&self, path: &VaultPath, is_folder: bool) -> Result<()> {
        if self.view.forbids_change(path, is_folder) {
            return Err(Error::off_limits(path));
        }
        self.scope.check_path(path, is_folder)
    }

    fn need(&mut self, effect: Effect, path: &VaultPath, only_adds: bool) {
        self.needs
            .push(Need::at(effect, self.action, path, only_adds));
    }
}
