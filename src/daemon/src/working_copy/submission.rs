//! One call of `submit`, from its first plan until its commit.

use std::collections::HashSet;

use consent::AssistantId;
use parking_lot::Mutex;
use protocol::calls::{Call, Submit};
use protocol::{ErrorKind, Hint, Result, Submitted, VaultPath, words};
use vault::{Draft, Vault, View};

use super::differences::Differences;
use super::failed;
use super::handover::Update;
use super::planning::{Planned, plan};
use super::record::{Record, Seen};
use super::store::{Copies, Location, WorkingCopy};
use super::texts::Texts;
use crate::command::{Admitted, AnyPlanner, ChangeReply, Context, Stage};
use crate::service::Service;

const CUT_LISTS: &[&str] = &["leftOut", "skipped", "warnings"];
const FILES_NAMED: usize = 10;

#[derive(Default)]
pub struct Submission(Mutex<State>);

#[derive(Default)]
struct State {
    frozen: Option<Frozen>,
    /// Of the latest plan.
    planned: Vec<Planned>,
    /// Open from before the commit until its outcome is in the record.
    copy: Option<WorkingCopy>,
}

/// The copy as it was when the call came. The assistant may work on while the user decides, and a
/// yes is to what was shown.
pub(super) struct Frozen {
    location: Location,
    pub differences: Differences,
    pub record: Record,
    pub texts: Texts,
    pub folders_in_copy: HashSet<VaultPath>,
}

/// One assistant's copy of one vault.
pub struct OwnCopy<'a> {
    service: &'a Service,
    assistant: &'a AssistantId,
    /// The vault's id.
    vault: &'a str,
}

impl<'a> OwnCopy<'a> {
    pub fn new(service: &'a Service, assistant: &'a AssistantId, vault: &'a str) -> Self {
        Self {
            service,
            assistant,
            vault,
        }
    }

    pub fn location(&self) -> Location {
        Copies::in_folder(&self.service.hosting.places.state).of(self.assistant, self.vault)
    }

    /// The copy still has all that the open submissions hold.
    pub fn withdraw_submissions(&self) {
        self.service.broker.end_where(
            |_| false,
            |request| {
                let key = request.details.vault.as_ref();
                request.details.action == Submit::NAME
                    && request.call.assistant == *self.assistant
                    && key.is_some_and(|key| key.identity == self.vault)
            },
        );
    }

    fn freeze(&self) -> Result<Frozen> {
        let location = self.location();
        let Some(copy) = location.open(&self.service.hosting.checkpoints)? else {
            let name = &self.assistant.name;
            let fact = format!("\"{name}\" has no working copy of this vault.");
            return Err(ErrorKind::NotFound.because(fact));
        };
        Ok(Frozen {
            location,
            differences: Differences::of(&copy)?,
            record: copy.record,
            texts: copy.texts,
            folders_in_copy: copy.scan.folders.into_keys().collect(),
        })
    }
}

impl AnyPlanner for Submission {
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply> {
        let mut state = self.0.lock();
        let frozen = match state.frozen.take() {
            Some(frozen) => frozen,
            None => context.own_copy().freeze()?,
        };
        let frozen = state.frozen.insert(frozen);
        if context.stage == Stage::First {
            context.own_copy().withdraw_submissions();
        }
        let (planned, left_out) = plan(frozen, draft, context)?;
        let named = left_out.iter().take(FILES_NAMED);
        draft
            .tell_user(named.map(|file| format!("\"{}\" is left out: {}", file.path, file.reason)));
        if let Some(more @ 1..) = left_out.len().checked_sub(FILES_NAMED) {
            draft.tell_user([format!(
                "Also left out: {}.",
                words::count(more, "more file")
            )]);
        }
        let updates = planned.iter().map(|planned| &planned.update);
        let changed: HashSet<_> = updates.filter_map(Update::changed_path).cloned().collect();
        let submitted = Submitted {
            changed: changed.len(),
            left_out,
        };
        state.planned = planned;
        let mut reply = ChangeReply::new(&submitted, CUT_LISTS);
        reply.count_as_changed(changed);
        reply.gather_warnings(draft, context);
        Ok(reply)
    }

    fn before_commit(&self, admitted: &Admitted, run: &str) -> Result<()> {
        let mut state = self.0.lock();
        let mut copy = state.reopen(admitted)?;
        let updates = state.updates(&copy)?;
        copy.begin_handover(updates, run, &admitted.service.hosting.checkpoints)?;
        state.copy = Some(copy);
        Ok(())
    }

    /// What fails here is made up for when the copy is next opened.
    fn conclude(&self, admitted: &Admitted, vault: &Vault) {
        let view = Context::new(admitted, vault).view;
        if let Err(error) = self.0.lock().conclude(admitted, &view) {
            tracing::warn!("a working copy is not tidied yet: {}", error.kind);
        }
    }
}

impl State {
    /// Fails unless the base is still the one that the plan was made from.
    fn reopen(&self, admitted: &Admitted) -> Result<WorkingCopy> {
        if let Some(frozen) = &self.frozen
            && let Some(copy) = frozen
                .location
                .open(&admitted.service.hosting.checkpoints)?
            && copy.record.generation == frozen.record.generation
        {
            return Ok(copy);
        }
        let fact = "the working copy was handed in, renewed or dropped meanwhile.";
        Err(ErrorKind::Conflict.because(fact).hint(Hint::SendAgain))
    }

    /// The assistant's text becomes the base, whatever the merge or the user has made of it. The
    /// difference then counts as typed in the vault, and the copy's files need not change.
    fn updates(&self, copy: &WorkingCopy) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        for planned in &self.planned {
            let mut update = planned.update.clone();
            if let Some(file) = &mut update.new_file
                && let Some(text) = &planned.text
            {
                let stored = copy.texts.add(&file.path, text).map_err(failed)?;
                file.base.text_at = stored.text_at;
            }
            updates.push(update);
        }
        copy.texts.sync().map_err(failed)?;
        Ok(updates)
    }

    fn conclude(&mut self, admitted: &Admitted, view: &View) -> Result<()> {
        let mut copy = match self.copy.take() {
            Some(mut copy) => {
                copy.finish_handover(&admitted.service.hosting.checkpoints)?;
                copy
            }
            None if self.planned.is_empty() => return Ok(()),
            // There was nothing to commit, since the vault agrees with the copy already.
            None => {
                let mut copy = self.reopen(admitted)?;
                copy.record.update(self.updates(&copy)?, &HashSet::new());
                copy
            }
        };
        note_identities(&mut copy.record, &std::mem::take(&mut self.planned), view);
        copy.save()?;
        copy.close_if_idle()
    }
}

/// The assistant may go on with a file that it has handed in, and the user may rename that file.
fn note_identities(record: &mut Record, planned: &[Planned], view: &View) {
    for (path, place) in planned.iter().filter_map(Planned::places) {
        if let Some(base) = record.files.get_mut(path)
            && base.in_vault.identity.is_none()
            && let Ok(Some(entry)) = view.locate_exactly(place)
        {
            base.in_vault = Seen::changed(&entry.stamp);
        }
    }
}
