//! Obsidian's own settings. They are in `.obsidian`, or in any other dot-named folder of the root
//! that the user chose.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use disk::{Folder, Kind, Stamp, is_absence};
use parking_lot::Mutex;
use protocol::{Error, Result, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::known_vaults::{ExcludedLists, USUAL_CONFIG_FOLDER};
use crate::rules::Excluded;

pub const SETTINGS_BYTES: u64 = 4 << 20;
pub const APP_SETTINGS: &str = "app.json";
/// Obsidian saves it all the time, in the config folder that it uses on a desktop.
const WORKSPACE: &str = "workspace.json";
/// Obsidian's trash is flat, so a deleted `app.json` would lie right in it.
const OTHER_FOLDERS: [&str; 2] = [".git", ".trash"];

/// The dot-named folders of the root. Listing a large root for each call would be slow.
#[derive(Debug, Default)]
pub struct ConfigFolders(Mutex<Option<(Stamp, Arc<[String]>)>>);

/// What is excluded now.
#[derive(Debug, Default)]
pub struct Exclusions {
    pub entries: Vec<String>,
    /// What is to hold the next time that a list can't be read.
    pub last_good: ExcludedLists,
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AppSettings {
    user_ignore_filters: Option<Vec<String>>,
}

impl ConfigFolders {
    /// A JSON file like `daily-notes.json`, from the config folder that has it and was used last.
    pub fn settings<T: DeserializeOwned>(&self, root: &Folder, name: &str) -> Result<Option<T>> {
        let stamp = |folder: &str, file: &str| root.linked_stamp(&format!("{folder}/{file}"));
        let is_config = |folder: &&String| {
            is_named_like_one(folder)
                || [APP_SETTINGS, WORKSPACE]
                    .iter()
                    .any(|file| stamp(folder, file).is_some())
        };
        let candidates = self.candidates(root)?;
        let mut folders: Vec<&String> = candidates.iter().filter(is_config).collect();
        folders.sort_by_cached_key(|folder| {
            (
                Reverse(stamp(folder, WORKSPACE).map(|it| it.modified)),
                *folder != USUAL_CONFIG_FOLDER,
            )
        });
        let from = |folder| {
            read(root, folder, name)
                .map_err(|cause| Error::io(format!("read {folder}/{name}"), cause))
        };
        folders
            .into_iter()
            .find_map(|folder: &String| from(folder.as_str()).transpose())
            .transpose()
    }

    /// The excluded files of every config folder. Where a list is missing or can't be read, the
    /// last good one holds.
    pub fn exclusions(&self, root: &Folder, last_good: &ExcludedLists) -> Result<Exclusions> {
        let candidates = self.candidates(root)?;
        let mut now = Exclusions::default();
        let mut missing = Vec::new();
        for folder in candidates
            .iter()
            .chain(last_good.keys())
            .collect::<BTreeSet<_>>()
        {
            let last = last_good.get(folder);
            match read::<AppSettings>(root, folder, APP_SETTINGS) {
                Ok(Some(app)) => {
                    now.take(folder, app.user_ignore_filters.unwrap_or_default(), last)
                }
                Ok(None) => {
                    if let Some(last) = last
                        && !last.is_empty()
                    {
                        missing.push((folder, last));
                    }
                }
                Err(cause) if last.is_some() => {
                    let warning = format!(
                        "{folder}/{APP_SETTINGS} can't be read: {cause}. The last good excluded \
                         files hold."
                    );
                    now.keep(folder, last, warning);
                }
                Err(cause) if is_named_like_one(folder) => {
                    let doing = format!("read {folder}/{APP_SETTINGS}, so all access is stopped");
                    return Err(Error::io(doing, cause));
                }
                Err(_) => {}
            }
        }
        for (folder, last) in missing {
            // After a config folder was renamed, the list lives on under the new name.
            if !now
                .last_good
                .values()
                .any(|list| last.iter().all(|entry| list.contains(entry)))
            {
                let warning = format!(
                    "{folder}/{APP_SETTINGS} is missing. Its last good excluded files hold \
                     until it is back. To be rid of them, the user can save {{}} as that file."
                );
                now.keep(folder, Some(last), warning);
            }
        }
        Ok(now)
    }

    fn candidates(&self, root: &Folder) -> Result<Arc<[String]>> {
        let failed = |cause| Error::io("look for Obsidian's settings", cause);
        let moment = SystemTime::now();
        let stamp = Stamp::of(root).map_err(failed)?;
        if let Some((_, names)) = self
            .0
            .lock()
            .as_ref()
            .filter(|(listed, _)| *listed == stamp)
        {
            return Ok(names.clone());
        }
        let mut names = root.names().map_err(failed)?;
        names.retain(|name| name.starts_with('.') && !OTHER_FOLDERS.contains(&name.as_str()));
        names.retain(|name| {
            !matches!(
                root.stamp(name),
                Ok(Some(Stamp {
                    kind: Kind::File,
                    ..
                }))
            )
        });
        names.sort();
        let names: Arc<[String]> = names.into();
        *self.0.lock() = stamp.is_settled(moment).then(|| (stamp, names.clone()));
        Ok(names)
    }
}

impl Exclusions {
    fn take(&mut self, folder: &str, entries: Vec<String>, last: Option<&Vec<String>>) {
        let is_new = Some(&entries) != last;
        self.entries.extend(entries.iter().cloned());
        if is_new && let Some(number) = Excluded::compile(&entries).first_broken {
            let warning = format!(
                "Entry {number} of Obsidian's excluded files in {folder} is not a valid regex, and \
                 hides nothing. The other entries hold, and so does the last good list."
            );
            self.keep(folder, last, warning);
        } else {
            self.last_good.insert(folder.to_owned(), entries);
        }
    }

    fn keep(&mut self, folder: &str, last: Option<&Vec<String>>, warning: String) {
        self.entries.extend(last.into_iter().flatten().cloned());
        self.last_good
            .extend(last.map(|last| (folder.to_owned(), last.clone())));
        self.warnings.push(warning);
    }
}

fn is_named_like_one(folder: &str) -> bool {
    folder.starts_with(USUAL_CONFIG_FOLDER)
}

/// The excluded files in the `app.json` at `path`.
pub fn excluded_entries(root: &Folder, path: &str) -> io::Result<Vec<String>> {
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    Ok(read::<AppSettings>(root, folder, name)?
        .and_then(|app| app.user_ignore_filters)
        .unwrap_or_default())
}

/// Follows symlinks, since people share one config folder between vaults. Errors quote nothing of
/// the file.
fn read<T: DeserializeOwned>(root: &Folder, folder: &str, name: &str) -> io::Result<Option<T>> {
    let text = match root.linked_text(&format!("{folder}/{name}"), SETTINGS_BYTES) {
        Err(cause) if is_absence(&cause) => None,
        text => text?,
    };
    let parsed = text
        .map(|text| serde_json::from_str(text::without_bom(&text)))
        .transpose();
    parsed.map_err(|cause| {
        io::Error::other(format!(
            "its JSON is empty or wrong at line {}",
            cause.line()
        ))
    })
}
