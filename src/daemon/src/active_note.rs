//! The note that is open in Obsidian, as `workspace.json` has it.

use protocol::VaultPath;
use serde::Deserialize;
use serde_json::Value;
use vault::View;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Workspace {
    main: Pane,
    /// The windows that were popped out.
    floating: Pane,
    /// The id of the leaf that has the focus.
    active: String,
    /// The latest comes first.
    last_open_files: Vec<String>,
}

/// A split, a window, a group of tabs or a leaf.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pane {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    children: Vec<Pane>,
    current_tab: usize,
    state: Value,
}

/// `None` also if the file is hidden from `view`. No other file then takes its place.
pub fn active_note(view: &View) -> Option<VaultPath> {
    let workspace: Workspace = view.obsidian_settings("workspace.json").ok()??;
    let path = VaultPath::parse(workspace.open_file()?).ok()?;
    let entry = view.locate(&path).ok()??;
    if entry.is_folder() {
        return None;
    }
    Some(entry.path)
}

impl Workspace {
    fn open_file(&self) -> Option<&str> {
        let mut areas = [&self.main, &self.floating].into_iter();
        if let Some(focused) = areas.find_map(|area| area.leaf(&self.active)) {
            return focused.file();
        }
        // A side panel has the focus, so the user looks at what the main area shows.
        let age = |file: &&str| {
            let position = self.last_open_files.iter().position(|last| last == file);
            position.unwrap_or(usize::MAX)
        };
        self.main.shown_files().into_iter().min_by_key(age)
    }
}

impl Pane {
    fn leaf(&self, id: &str) -> Option<&Self> {
        if self.kind == "leaf" && self.id == id {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.leaf(id))
    }

    fn file(&self) -> Option<&str> {
        self.state["state"]["file"].as_str()
    }

    fn shown_files(&self) -> Vec<&str> {
        match self.kind.as_str() {
            "leaf" => Vec::from_iter(self.file()),
            "tabs" => {
                let shown = self.children.get(self.current_tab);
                shown.map(Self::shown_files).unwrap_or_default()
            }
            _ => self.children.iter().flat_map(Self::shown_files).collect(),
        }
    }
}
