//! What `set_properties`, `move` and `delete` do to each note that their query finds.

use notes::{lists_that_lose_items, quote};
use protocol::calls::{Delete, Move, SetProperties};
use protocol::{Error, Hint, Result, VaultPath};
use vault::{Draft, Handling};

use crate::command::{Context, ForEachNote, Planner, Remarks, folder_at};
use crate::note_text::as_text;

impl ForEachNote for SetProperties {
    fn plan_for(&self, note: &VaultPath, draft: &mut Draft, context: &Context) -> Result<Remarks> {
        let content = draft.read(note)?;
        let lists = lists_that_lose_items(as_text(note, &content)?, &self.set);
        let call = Self {
            path: note.clone().into(),
            ..self.clone()
        };
        call.plan(draft, context)?;
        let remark = |name: &str| {
            let name = quote(name);
            format!("\"set\" drops other items of {name}. \"add\" would keep them.")
        };
        Ok(lists.into_iter().map(remark).collect())
    }
}

impl ForEachNote for Move {
    const TAKES_ANY_FILE: bool = true;

    fn check(&self, draft: &Draft) -> Result<()> {
        if self.heading.is_some() || self.merge {
            let fact = "\"heading\" and \"merge\" take one note, and \"query\" finds many.";
            return Err(Error::invalid(fact).hint(Hint::SendOneOfThem));
        }
        let destination: &VaultPath = &self.destination;
        let is_a_file = match draft.find(destination)? {
            Some(found) => !found.is_folder,
            None => destination.is_markdown(),
        };
        if is_a_file {
            let fact = format!(
                "beside \"query\", \"destination\" is a folder, and \"{destination}\" names a file."
            );
            return Err(Error::invalid(fact).hint(Hint::ChooseAnotherDestination));
        }
        Ok(())
    }

    fn plan_for(&self, note: &VaultPath, draft: &mut Draft, _: &Context) -> Result<Remarks> {
        if self.update_links == Some(false) {
            draft.handle_as(Handling::LeaveLinks);
        }
        let existing = folder_at(draft, &self.destination)?;
        let folder: &VaultPath = existing.as_ref().unwrap_or(&self.destination);
        if note.parent() != *folder {
            draft.move_file(note, &folder.join(note.name())?)?;
        }
        Ok(Remarks::new())
    }
}

impl ForEachNote for Delete {
    const IS_HIGH_RISK: bool = true;
    const TAKES_ANY_FILE: bool = true;

    fn plan_for(&self, note: &VaultPath, draft: &mut Draft, _: &Context) -> Result<Remarks> {
        draft.trash(note)?;
        Ok(Remarks::new())
    }
}
