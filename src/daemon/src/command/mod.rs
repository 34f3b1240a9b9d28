//! What an action is made of: a call from `protocol::calls`, and one of three traits that says what
//! the action may touch.

mod action;
mod by_query;
mod context;
mod names;
mod preview;
mod reply;

pub use action::Action;
pub use action::Fields;
pub use by_query::{ForEachNote, Remarks};
pub use context::{Admitted, Context, Stage};
pub use names::{file_destination, file_to_write, folder_at, with_near_names};
pub use preview::Preview;
use protocol::calls::{Call, Change};
use protocol::{Result, to_json};
pub use reply::{ChangeReply, Updates, add_warnings};
use serde_json::{Map, Value};
use vault::{Draft, Vault};

use crate::reply_size::Paging;

/// Sees the caller's view of one vault, and changes nothing.
pub trait Reader: Call {
    /// Which part of the reply gets shorter if the caller limits the reply's size.
    const PAGING: Paging;

    fn read(&self, context: &Context) -> Result<Self::Reply>;

    /// What the user is asked, where reads need consent. `place` is the quoted path or "the vault".
    fn summary(&self, place: &str) -> String;
}

/// Changes a draft. It runs again after the user's yes, and must then come to the same steps.
pub trait Planner: Change {
    /// The lists of the reply that are cut if it is too long. The first list gets room first.
    const CUT_LISTS: &[&str] = &["skipped", "warnings"];

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Done>;

    /// Whether the reply has `updated` and `skipped` even if no other file had to follow.
    fn always_tells_updates(&self) -> bool {
        false
    }
}

/// Acts on the daemon itself, and never asks.
pub trait Admin: Call {
    fn run(&self, admitted: &Admitted) -> Result<Self::Reply>;
}

/// A parsed call. Its reply is JSON from here on, so that one pipeline carries every action.
pub enum Command {
    Read(Box<dyn AnyReader>),
    Change(Box<dyn AnyPlanner>),
    Admin(Box<dyn AnyAdmin>),
}

impl Command {
    pub fn reader<T: Fields + Reader>(fields: Map<String, Value>) -> Result<Self> {
        let call: T = protocol::from_object(fields)?;
        Ok(Self::Read(Box::new(call)))
    }

    pub fn planner<T: Fields + Planner>(fields: Map<String, Value>) -> Result<Self> {
        let call: T = protocol::from_object(fields)?;
        Ok(Self::Change(Box::new(call)))
    }

    pub fn admin<T: Fields + Admin>(fields: Map<String, Value>) -> Result<Self> {
        let call: T = protocol::from_object(fields)?;
        Ok(Self::Admin(Box::new(call)))
    }
}

pub trait AnyReader: Send + Sync {
    /// The reply, with the warnings that the context has gathered.
    fn reply(&self, context: &Context) -> Result<Value>;
    fn describe(&self, place: &str) -> String;
    fn paging(&self) -> Paging;
}

pub trait AnyPlanner: Send + Sync {
    /// The reply, with the warnings that the context and the draft have gathered.
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply>;

    /// Runs just before the plan is committed as a part of `run`. This and the next method are for
    /// an action with state of its own, which must stay in step with the vault.
    fn before_commit(&self, _: &Admitted, _run: &str) -> Result<()> {
        Ok(())
    }

    /// Runs after the commit, whether or not that succeeded, and after a plan with no steps.
    fn conclude(&self, _: &Admitted, _: &Vault) {}
}

pub trait AnyAdmin: Send + Sync {
    fn reply(&self, admitted: &Admitted) -> Result<Value>;
}

impl<T: Reader> AnyReader for T {
    fn reply(&self, context: &Context) -> Result<Value> {
        let mut reply = to_json(&self.read(context)?);
        add_warnings(&mut reply, context.take_warnings());
        Ok(reply)
    }

    fn describe(&self, place: &str) -> String {
        self.summary(place)
    }

    fn paging(&self) -> Paging {
        T::PAGING
    }
}

impl<T: Planner> AnyPlanner for T {
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply> {
        let done = self.plan(draft, context)?;
        let mut reply = ChangeReply::new(&done, T::CUT_LISTS);
        if self.always_tells_updates() {
            reply.tell_updates(Updates::default());
        }
        reply.gather_warnings(draft, context);
        Ok(reply)
    }
}

impl<T: Admin> AnyAdmin for T {
    fn reply(&self, admitted: &Admitted) -> Result<Value> {
        Ok(to_json(&self.run(admitted)?))
    }
}
