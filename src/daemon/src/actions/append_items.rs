//! `append` with `items`: adds to a list, in that list's own style.

use notes::Marker;
use protocol::calls::{Append, AppendItems};
use protocol::{Appended, Error, Hint, Result, limits};
use serde_json::{Map, Value};
use vault::Draft;

use crate::arguments::{refuse_beside, too_large};
use crate::command::{Command, Context, Planner};
use crate::note_text::add_placed;

pub fn parse(fields: Map<String, Value>) -> Result<Command> {
    refuse_beside("items", &["content"], &fields)?;
    Command::planner::<AppendItems>(fields)
}

impl Planner for AppendItems {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Appended> {
        let mut items: Vec<&str> = self.items.iter().map(|item| item.trim()).collect();
        items.retain(|item| !item.is_empty());
        if items.is_empty() {
            let expected = r#"some like ["milk", "eggs"]"#.to_owned();
            let error = Error::invalid("\"items\" holds no text.");
            return Err(error.hint(Hint::SendValueLike { expected }));
        }
        if items.iter().map(|item| item.len()).sum::<usize>() > limits::CONTENT_BYTES {
            return Err(too_large("items", limits::CONTENT_BYTES));
        }

        let path = context.note_to_add_to(draft, &self.path)?;
        if path.is_markdown()
            && let Some(found) = draft.find_to_change(&path)?
        {
            let heading = self.heading.as_deref();
            let place = |text: &str| notes::add_items(text, heading, &items);
            return add_placed(draft, context, found.path, heading, place);
        }
        // A new note, or a file that is no note, has no list to follow.
        let call = Append {
            heading: self.heading.clone(),
            create: self.create,
            ..Append::new(path, Marker::dash(false).lines(&items) + "\n")
        };
        call.plan(draft, context)
    }
}
