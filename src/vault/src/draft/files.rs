//! Reading, writing and moving files in a draft.

use bytes::Bytes;
use protocol::{
    Deadline, Effect, Error, ErrorKind, Fact, Hint, Result, Revision, VaultPath, limits,
};

use super::names::Past;
use super::{Draft, Edit, File, Node, Origin};
use crate::plan::Step;
use crate::view::{Digest, VisibleFile};

/// Paths are spelled as [`Draft::find`] gave them. Only the path of a new file is spelled as the
/// caller sent it.
impl Draft<'_> {
    pub fn read(&mut self, path: &VaultPath) -> Result<Bytes> {
        Deadline::current().check()?;
        let mut file = self.file(path)?;
        if let Some(content) = file
            .edit
            .as_ref()
            .map(|edit| &edit.content)
            .or(file.first_content.as_ref())
        {
            return Ok(content.clone());
        }
        let opened = self.open(path, &file)?;
        self.hold(opened.stamp.bytes.min(limits::WHOLE_FILE_BYTES))?;
        let content = Bytes::from(opened.read_all()?);
        let revision = Revision::of(&content);
        if *file.first.get_or_insert(revision) != revision {
            return Err(Error::stale(path));
        }
        file.first_content = Some(content.clone());
        self.nodes.insert(path.clone(), Node::File(file));
        Ok(content)
    }

    /// Hashed now, with no cache, and in constant memory.
    pub fn revision(&mut self, path: &VaultPath) -> Result<Revision> {
        let mut file = self.file(path)?;
        if let Some(revision) = file.edit.as_ref().map(|edit| edit.revision).or(file.first) {
            return Ok(revision);
        }
        let digest = Digest::of_file(&self.open(path, &file)?.file);
        let revision = digest
            .map_err(|cause| Error::io(format!("read \"{path}\""), cause))?
            .revision;
        file.first = Some(revision);
        self.nodes.insert(path.clone(), Node::File(file));
        Ok(revision)
    }

    /// `Conflict` unless `given` is the file's revision from before the draft, or needs none.
    pub fn require_revision(&mut self, path: &VaultPath, given: Option<&str>) -> Result<()> {
        self.revision(path)?;
        let mut file = self.file(path)?;
        let needs_one = matches!(&file.origin, Origin::Disk(own) if own == path || !file.vouched);
        if needs_one && given.is_none() {
            let path = path.to_string();
            let error = ErrorKind::Conflict.of(Fact::NeedsRevision { path });
            return Err(error.hint(Hint::ReadForRevision));
        }
        file.first
            .map_or(Ok(()), |first| first.check(path, given))?;
        file.vouched = true;
        self.nodes.insert(path.clone(), Node::File(file));
        Ok(())
    }

    /// Makes a new file, and the folders above it. Returns its path as it will be spelled.
    pub fn create(&mut self, path: &VaultPath, content: Vec<u8>) -> Result<VaultPath> {
        self.create_with_mode(path, content, None)
            .inspect(|path| self.created.push(path.clone()))
    }

    pub fn create_with_mode(
        &mut self,
        path: &VaultPath,
        content: Vec<u8>,
        mode: Option<u32>,
    ) -> Result<VaultPath> {
        let path = self.claim(path, false, Past::None)?;
        let revision = Revision::of(&content);
        let edit = Some(Edit {
            step: self.steps.len(),
            content: held(content),
            revision,
            only_appends: true,
        });
        self.steps.push(Some(Step::Create {
            path: path.clone(),
            after: revision,
            mode,
        }));
        self.need(Effect::NoteEdit, &path, true);
        self.changes.note_arrival(&path);
        self.changes.written.insert(path.clone(), None);
        self.add(
            &path,
            Node::File(File {
                origin: Origin::New,
                first: None,
                first_content: None,
                edit,
                vouched: true,
            }),
        )?;
        Ok(path)
    }

    pub fn replace(&mut self, path: &VaultPath, content: Vec<u8>) -> Result<Revision> {
        self.rewrite(path, content, false)
    }

    /// Like [`Self::replace`], for `content` that only adds to the note, whatever the note holds by
    /// then.
    pub fn append(&mut self, path: &VaultPath, content: Vec<u8>) -> Result<Revision> {
        self.rewrite(path, content, true)
    }

    /// Gives the file its content on disk back.
    pub fn discard_edits(&mut self, path: &VaultPath) {
        if let Some(Node::File(file)) = self.nodes.get_mut(path)
            && !matches!(file.origin, Origin::New)
            && let Some(edit) = file.edit.take()
        {
            self.steps[edit.step] = None;
            self.touched.push(path.clone());
        }
    }

    /// Drops the file's edits if, taken together, they change nothing.
    pub fn discard_idle_edits(&mut self, path: &VaultPath) {
        if self
            .file(path)
            .is_ok_and(|file| file.first == file.edit.map(|edit| edit.revision))
        {
            self.discard_edits(path);
        }
    }

    /// Returns the new path as it will be spelled.
    pub fn move_file(&mut self, from: &VaultPath, to: &VaultPath) -> Result<VaultPath> {
        self.check_change(from, false)?;
        let file = self.file(from)?;
        let to = self.claim(to, false, Past::Leaves(from))?;
        self.remove(from)?;
        self.add(&to, Node::File(file))?;
        self.need(Effect::VaultChange, from, false);
        self.need(Effect::VaultChange, &to, false);
        self.steps.push(Some(Step::Move {
            from: from.clone(),
            to: to.clone(),
        }));
        self.changes.note_move(from, &to);
        self.mends.note_move(from, &to);
        Ok(to)
    }

    fn rewrite(&mut self, path: &VaultPath, content: Vec<u8>, appends: bool) -> Result<Revision> {
        self.check_change(path, false)?;
        let old = self.read(path)?;
        self.hold(content.len().saturating_sub(old.len()) as u64)?;
        let before = self.revision(path)?;
        let after = Revision::of(&content);
        let mut file = self.file(path)?;
        let (step, only_appends) = match &file.edit {
            Some(edit) => (edit.step, edit.only_appends && appends),
            None => {
                if self.open(path, &file)?.stamp.mode & 0o200 == 0 {
                    return Err(Error::io(
                        format!("change \"{path}\""),
                        "the file is marked read-only",
                    ));
                }
                self.steps.push(Some(Step::Replace {
                    path: path.clone(),
                    before,
                    after,
                    unseen: false,
                }));
                (self.steps.len() - 1, appends)
            }
        };
        if let Some(written) = self.steps[step].as_mut().and_then(Step::after_mut) {
            *written = after;
        }
        file.edit = Some(Edit {
            step,
            content: held(content),
            revision: after,
            only_appends,
        });
        self.need(
            Effect::NoteEdit,
            path,
            appends || matches!(file.origin, Origin::New),
        );
        self.nodes.insert(path.clone(), Node::File(file));
        self.touched.push(path.clone());
        self.changes
            .written
            .entry(path.clone())
            .or_insert(Some(old));
        self.mends.note_edit(path);
        Ok(after)
    }

    fn hold(&mut self, bytes: u64) -> Result<()> {
        if self.held_bytes + bytes > limits::PLAN_BYTES {
            return Err(ErrorKind::TooLarge
                .because("this change takes in over 320 MiB of files.")
                .hint(Hint::Split));
        }
        self.held_bytes += bytes;
        Ok(())
    }

    pub(super) fn file(&self, path: &VaultPath) -> Result<File> {
        if let Some(Node::File(file)) = self.nodes.get(path) {
            return Ok(file.clone());
        }
        match self.find(path)?.filter(|found| found.path == *path) {
            None => Err(Error::not_found(path)),
            Some(found) if found.is_folder => Err(Error::is_a_folder(path)),
            Some(found) => Ok(File::from(Origin::Disk(found.path))),
        }
    }

    pub(super) fn open(&self, path: &VaultPath, file: &File) -> Result<VisibleFile> {
        match &file.origin {
            Origin::Disk(own) => self.view.open_file(own),
            Origin::Trash(id) => self.view.trash().open(id),
            Origin::New => Err(Error::not_found(path)),
        }
    }
}

/// Takes the buffer over with no copy, and gives back the room that it had to grow in.
fn held(content: Vec<u8>) -> Bytes {
    content.into_boxed_slice().into()
}

impl From<Origin> for File {
    fn from(origin: Origin) -> Self {
        Self {
            origin,
            first: None,
            first_content: None,
            edit: None,
            vouched: false,
        }
    }
}
