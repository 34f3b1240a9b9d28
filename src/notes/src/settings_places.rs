//! The folders and files that the settings of Obsidian and its plugins name.

use std::fmt;

use protocol::VaultPath;
use serde_json::Value;

use self::PlaceKind::{Folder, Template, TemplateFolder};
use crate::obsidian_settings::{
    ReadSettings, core_plugin_settings, entries, given, plugin_settings, tidy_path,
};
use crate::period::Period;
use crate::periodic::Settings;
use crate::template::Templates;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlaceKind {
    Template,
    TemplateFolder,
    /// New notes, attachments or scripts are kept there.
    Folder,
}

#[derive(Debug, Clone)]
pub struct Place {
    /// As the setting spells it. A template's may be a link, which leaves folders out.
    pub path: VaultPath,
    pub kind: PlaceKind,
    /// Whose setting it is, such as "Daily notes".
    pub owner: &'static str,
}

/// A plugin that is off, or whose settings can't be read, names nothing. The vault's root is no
/// place.
#[derive(Debug, Default)]
pub struct SettingsPlaces(Vec<Place>);

impl SettingsPlaces {
    pub fn read(read: ReadSettings<'_>) -> Self {
        let mut places = Self::default();
        for period in Period::ALL {
            for settings in Settings::all(read, period).unwrap_or_default() {
                places.add(settings.owner, Folder, &settings.folder);
                for template in &settings.templates {
                    places.add(settings.owner, Template, template);
                }
            }
        }
        places.add_obsidians(read);
        places.add_plugins(read);
        places
    }

    /// Whether the file is a template, or lies in a folder of them.
    pub fn is_template(&self, path: &VaultPath) -> bool {
        let folded = path.folded();
        self.0.iter().any(|place| match place.kind {
            Template => place.is_file(&folded),
            TemplateFolder => is_within(&folded, &place.path.folded()),
            Folder => false,
        })
    }

    /// Whether a call about the tasks in `scope` passes over this note. A template's tasks are
    /// nobody's to do, so they count only where `scope` is the template, or a folder of them.
    pub fn leaves_out(&self, note: &VaultPath, scope: &VaultPath) -> bool {
        self.is_template(note) && !self.is_template(scope)
    }

    /// A place that would be gone if the file or folder at `path` moved.
    pub fn at_or_below(&self, path: &VaultPath) -> Option<&Place> {
        let folded = path.folded();
        self.0
            .iter()
            .find(|place| place.is_file(&folded) || is_within(&place.path.folded(), &folded))
    }

    fn add_obsidians(&mut self, read: ReadSettings<'_>) {
        let app = read("app.json").unwrap_or_default();
        // `./` stands for the folder of whichever note gets the attachment.
        let attachments = &app["attachmentFolderPath"];
        let is_beside_note = attachments
            .as_str()
            .is_some_and(|folder| folder.starts_with("./"));
        if !is_beside_note {
            self.add_setting("Obsidian's attachments", Folder, attachments);
        }
        if app["newFileLocation"] == "folder" {
            self.add_setting("Obsidian's new notes", Folder, &app["newFileFolderPath"]);
        }
        let core = |id| core_plugin_settings(read, id).unwrap_or_default();
        self.add_setting("Templates", TemplateFolder, &core("templates")["folder"]);
        self.add_setting(
            "Note composer",
            Template,
            &core("note-composer")["template"],
        );
        let unique_notes = core("zk-prefixer");
        self.add_setting("Unique note creator", Folder, &unique_notes["folder"]);
        self.add_setting("Unique note creator", Template, &unique_notes["template"]);
    }

    fn add_plugins(&mut self, read: ReadSettings<'_>) {
        let plugin = |id| plugin_settings(read, id).unwrap_or_default();
        let templater = plugin("templater-obsidian");
        self.add_setting("Templater", TemplateFolder, &templater["templates_folder"]);
        self.add_setting("Templater", Folder, &templater["user_scripts_folder"]);
        let mut rules = entries(&templater["folder_templates"]);
        rules.extend(entries(&templater["file_templates"]));
        for rule in rules {
            self.add_setting("Templater", Folder, &rule["folder"]);
            self.add_setting("Templater", Template, &rule["template"]);
        }
        for key in ["startup_templates", "enabled_templates_hotkeys"] {
            for template in entries(&templater[key]) {
                self.add_setting("Templater", Template, template);
            }
        }
        let kanban = plugin("obsidian-kanban");
        self.add_setting("Kanban", Folder, &kanban["new-note-folder"]);
        self.add_setting("Kanban", Template, &kanban["new-note-template"]);
        self.add_setting(
            "QuickAdd",
            TemplateFolder,
            &plugin("quickadd")["templateFolderPath"],
        );
        self.add_setting(
            "Excalidraw",
            Folder,
            &plugin("obsidian-excalidraw-plugin")["folder"],
        );
        self.add_setting("TaskNotes", Folder, &plugin("tasknotes")["tasksFolder"]);
    }

    fn add_setting(&mut self, owner: &'static str, kind: PlaceKind, setting: &Value) {
        if let Some(name) = given(setting) {
            self.add(owner, kind, &name);
        }
    }

    fn add(&mut self, owner: &'static str, kind: PlaceKind, name: &str) {
        let path = match kind {
            Template => Templates::path_of(name),
            TemplateFolder | Folder => VaultPath::parse(&tidy_path(name)).ok(),
        };
        if let Some(path) = path.filter(|path| !path.is_root()) {
            self.0.push(Place { path, kind, owner });
        }
    }
}

impl Place {
    fn is_file(&self, folded: &str) -> bool {
        let folders = folded.strip_suffix(&self.path.folded());
        self.kind == Template
            && folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
    }
}

/// Leaves the path out, since the reader may not be allowed to see it.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Template => "a template",
            TemplateFolder => "the folder of templates",
            Folder => "a folder",
        };
        write!(f, "{what} in the settings of {}", self.owner)
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
