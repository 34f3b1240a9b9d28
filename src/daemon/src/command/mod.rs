//! What an action is made of: its arguments as a type, and one of three traits that says what it
//! may touch.

mod context;
mod names;
mod paths;
mod reply;

pub use context::{AdminContext, Context};
pub use names::{file_destination, file_to_write, with_near_names};
pub use paths::{EntryPath, FilePath};
use protocol::{ActionEffect, Audience, Result, to_json};
pub use reply::{ChangeReply, Updates, Written, add_warnings};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use vault::{Draft, Sight};

use crate::catalog::Spec;

/// Sees the caller's view of one vault, and changes nothing.
pub trait Reader {
    type Reply: Serialize;

    fn read(&self, context: &Context) -> Result<Self::Reply>;

    /// For the user, where reads ask. `place` is the quoted path, or "the vault".
    fn summary(&self, place: &str) -> String;
}

/// Changes a draft. It runs again after the user's yes, and must then come to the same steps.
pub trait Planner {
    type Reply: Serialize;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply>;
}

/// Acts on the daemon itself, and never asks.
pub trait Admin {
    type Reply: Serialize;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply>;
}

/// A parsed call.
pub enum Command {
    Read(Box<dyn AnyReader>),
    Change(Box<dyn AnyPlanner>),
    Admin(Box<dyn AnyAdmin>),
}

/// One line of the table of actions. Its constructor gives its effect, and takes its audience.
pub struct Action {
    pub spec: Spec,
    pub parse: fn(Map<String, Value>) -> Result<Command>,
}

/// An action's fields, which are also its part of the tool's schema.
pub trait Fields: DeserializeOwned + JsonSchema + Send + Sync + 'static {}

impl<T: DeserializeOwned + JsonSchema + Send + Sync + 'static> Fields for T {}

type Text = &'static str;

impl Action {
    pub const fn reader<T: Fields + Reader>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        Self::new::<T>(name, audience, ActionEffect::Reads, description, read::<T>)
    }

    pub const fn planner<T: Fields + Planner>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        Self::new::<T>(
            name,
            audience,
            ActionEffect::Changes,
            description,
            change::<T>,
        )
    }

    /// A planner that changes the text of one note.
    pub const fn editor<T: Fields + Planner>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        Self::new::<T>(
            name,
            audience,
            ActionEffect::EditsNote,
            description,
            change::<T>,
        )
    }

    /// A planner where the call has `content`, and otherwise a reader.
    pub const fn reader_or_planner<T: Fields + Reader + Planner>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        let parse = |fields| {
            if ActionEffect::ReadsOrChanges.changes(&fields) {
                change::<T>(fields)
            } else {
                read::<T>(fields)
            }
        };
        Self::new::<T>(
            name,
            audience,
            ActionEffect::ReadsOrChanges,
            description,
            parse,
        )
    }

    pub const fn batch<T: Fields + Planner>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        Self::new::<T>(
            name,
            audience,
            ActionEffect::Batch,
            description,
            change::<T>,
        )
    }

    /// A planner that takes changes back, and so can't be in a batch.
    pub const fn undoer<T: Fields + Planner>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        Self::new::<T>(
            name,
            audience,
            ActionEffect::Undoes,
            description,
            change::<T>,
        )
    }

    pub const fn admin<T: Fields + Admin>(
        name: Text,
        audience: Audience,
        description: Text,
    ) -> Self {
        let parse = |fields| {
            Ok(Command::Admin(Box::new(protocol::from_object::<T>(
                fields,
            )?)))
        };
        Self::new::<T>(
            name,
            audience,
            ActionEffect::Administers,
            description,
            parse,
        )
    }

    /// It is off wherever the user has turned `released` off.
    pub const fn off_with(mut self, released: Text) -> Self {
        self.spec.counterpart = Some(released);
        self
    }

    pub const fn showing_the_user(mut self, sight: Sight) -> Self {
        self.spec.users_sight = sight;
        self
    }

    pub const fn strict(mut self) -> Self {
        self.spec.is_strict = true;
        self
    }

    const fn new<T: Fields>(
        name: Text,
        audience: Audience,
        effect: ActionEffect,
        description: Text,
        parse: fn(Map<String, Value>) -> Result<Command>,
    ) -> Self {
        let spec = Spec {
            name,
            audience,
            effect,
            description,
            counterpart: None,
            is_strict: false,
            users_sight: Sight::Usual,
            schema: T::json_schema,
        };
        Self { spec, parse }
    }
}

fn read<T: Fields + Reader>(fields: Map<String, Value>) -> Result<Command> {
    Ok(Command::Read(Box::new(protocol::from_object::<T>(fields)?)))
}

fn change<T: Fields + Planner>(fields: Map<String, Value>) -> Result<Command> {
    Ok(Command::Change(Box::new(protocol::from_object::<T>(
        fields,
    )?)))
}

/// These three are the traits above with the reply as JSON, so that one pipeline carries every
/// action.
pub trait AnyReader: Send + Sync {
    fn reply(&self, context: &Context) -> Result<Value>;
    fn describe(&self, place: &str) -> String;
}

pub trait AnyPlanner: Send + Sync {
    /// With the warnings that the draft has gathered.
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply>;
}

pub trait AnyAdmin: Send + Sync {
    fn reply(&self, context: &AdminContext) -> Result<Value>;
}

impl<T: Reader + Send + Sync> AnyReader for T {
    fn reply(&self, context: &Context) -> Result<Value> {
        let mut reply = to_json(&self.read(context)?);
        add_warnings(&mut reply, context.take_warnings());
        Ok(reply)
    }

    fn describe(&self, place: &str) -> String {
        self.summary(place)
    }
}

impl<T: Planner + Send + Sync> AnyPlanner for T {
    fn reply(&self, draft: &mut Draft, context: &Context) -> Result<ChangeReply> {
        let mut reply = to_json(&self.plan(draft, context)?);
        names::warn_of_new_files(draft, context);
        add_warnings(
            &mut reply,
            [context.take_warnings(), draft.take_warnings()].concat(),
        );
        Ok(ChangeReply::new(reply))
    }
}

impl<T: Admin + Send + Sync> AnyAdmin for T {
    fn reply(&self, context: &AdminContext) -> Result<Value> {
        Ok(to_json(&self.run(context)?))
    }
}
