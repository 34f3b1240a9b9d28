//! Changes to a client's files: all are worked out before the first is saved.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the clients' settings"
)]

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use protocol::{Error, Hint, Result, text};

use crate::Objection;
use crate::home::Home;
use crate::record::{Record, Traces};
use crate::setting::{Part, Setting};

/// One file's text before and after.
#[derive(Debug, Clone)]
pub struct Edit {
    pub file: PathBuf,
    /// Our parts alone, in the file's format. The rest of the file may hold secrets.
    pub shown: String,
    byte_order_mark: String,
    old: String,
    new: String,
    /// A file that is ours alone is removed once it is empty.
    is_own: bool,
}

pub struct Draft<'a> {
    home: &'a Home,
    edits: Vec<Edit>,
    record: Record,
    /// Keeps the app and the command line from changing the same files at once.
    _turn: Option<File>,
}

impl Edit {
    fn of(setting: &Setting) -> Result<Self> {
        let whole = read(&setting.file)?;
        let old = text::without_bom(&whole);
        Ok(Self {
            file: setting.file.clone(),
            shown: String::new(),
            byte_order_mark: whole[..whole.len() - old.len()].to_owned(),
            old: old.to_owned(),
            new: old.to_owned(),
            is_own: matches!(setting.part, Part::OwnFile(_)),
        })
    }

    pub fn is_change(&self) -> bool {
        self.new != self.old
    }

    /// The whole file as it would be saved.
    pub fn new_text(&self) -> String {
        format!("{}{}", self.byte_order_mark, self.new)
    }

    /// Atomic. The file keeps its mode, and a symbolic link stays one.
    fn save(&self) -> io::Result<()> {
        if self.is_own && self.new.is_empty() {
            return fs::remove_file(&self.file);
        }
        if let Some(folder) = self.file.parent() {
            fs::create_dir_all(folder)?;
        }
        storage::save_private(&self.file, self.new_text().as_bytes())
    }
}

impl<'a> Draft<'a> {
    pub fn new(home: &'a Home) -> Self {
        let turn = File::open(&home.state)
            .and_then(|folder| folder.lock().map(|()| folder))
            .ok();
        Self {
            home,
            edits: Vec::new(),
            record: Record::load(&home.state),
            _turn: turn,
        }
    }

    pub fn put(&mut self, setting: &Setting) -> Result<()> {
        let edit = self.change(setting, Part::put_into)?;
        edit.shown = setting
            .part
            .put_into(&edit.shown, &mut Traces::default())
            .unwrap_or_default();
        Ok(())
    }

    pub fn take_out(&mut self, setting: &Setting) -> Result<()> {
        self.change(setting, Part::take_out_of).map(drop)
    }

    /// Without the files that hold nothing of ours, before or after.
    pub fn into_edits(self) -> Vec<Edit> {
        self.edits
            .into_iter()
            .filter(|edit| edit.is_change() || !edit.shown.is_empty())
            .collect()
    }

    /// The record comes last: a rule that it misses stays, as if it were the user's.
    pub fn save(self) -> Result<Vec<Edit>> {
        for edit in self.edits.iter().filter(|edit| edit.is_change()) {
            edit.save()
                .map_err(|cause| Error::io(format!("save {}", edit.file.display()), cause))?;
        }
        self.record.save(&self.home.state)?;
        Ok(self.into_edits())
    }

    fn change(
        &mut self,
        setting: &Setting,
        change: impl Fn(&Part, &str, &mut Traces) -> Result<String, Objection>,
    ) -> Result<&mut Edit> {
        let position = match self.edits.iter().position(|edit| edit.file == setting.file) {
            Some(position) => position,
            None => {
                self.edits.push(Edit::of(setting)?);
                self.edits.len() - 1
            }
        };
        let edit = &mut self.edits[position];
        let mut traces = self.record.traces(&edit.file);
        edit.new = change(&setting.part, &edit.new, &mut traces)
            .map_err(|why| left_alone(&edit.file, &why))?;
        self.record.set_traces(&edit.file, traces);
        Ok(edit)
    }
}

/// What `look` finds in the file's text and in our traces of it.
pub fn inspect<T>(
    home: &Home,
    file: &Path,
    look: impl Fn(&str, &Traces) -> Result<T, Objection>,
) -> Result<T> {
    let traces = Record::load(&home.state).traces(file);
    look(text::without_bom(&read(file)?), &traces).map_err(|why| left_alone(file, &why))
}

fn read(file: &Path) -> Result<String> {
    match fs::read_to_string(file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
            Err(left_alone(file, "it is not UTF-8"))
        }
        read => read.map_err(|cause| Error::io(format!("read {}", file.display()), cause)),
    }
}

fn left_alone(file: &Path, why: &str) -> Error {
    Error::invalid(format!(
        "{} can't be parsed, and is left as it is: {why}.",
        file.display()
    ))
    .hint(Hint::MendItFirst)
}
