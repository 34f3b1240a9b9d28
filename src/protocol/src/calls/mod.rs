//! Every call of `ObsidianAction` and `ControlAction` as a type, a file a topic.
//!
//! A client fills in the struct and gets the call's reply type back. The daemon parses the same
//! struct, and takes the action's part of the tool's schema from it. The order of the fields is
//! therefore the order in which a model sees them.

mod assistants;
mod editing;
mod files;
mod finding;
mod many;
mod organizing;
mod permissions;
mod privacy;
mod runs;
mod settings;
mod simple;
mod vaults;
mod working_copy;

use std::fmt::Debug;

pub use assistants::*;
pub use editing::*;
pub use files::*;
pub use finding::*;
pub use many::*;
pub use organizing::*;
pub use permissions::*;
pub use privacy::*;
pub use runs::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
pub use settings::*;
pub use simple::*;
pub use vaults::*;
pub use working_copy::*;

use crate::{Changed, ListPage, to_json};

/// The arguments of one action.
pub trait Call: Serialize + Debug + Clone + Send + Sync + 'static {
    /// The value of `action` on the wire.
    const NAME: &'static str;

    type Reply: Serialize + DeserializeOwned + Send + 'static;

    /// Addresses the call to a vault. `None` leaves the choice to the daemon.
    fn in_vault(self, vault: impl Into<Option<String>>) -> Envelope<Self> {
        Envelope {
            vault: vault.into(),
            ..Envelope::from(self)
        }
    }
}

/// A call that changes a vault. Every call whose reply is a [`Changed`] is one.
pub trait Change: Call<Reply = Changed<<Self as Change>::Done>> {
    /// The action's own part of the reply.
    type Done: Serialize;
}

impl<C: Call<Reply = Changed<Done>>, Done: Serialize> Change for C {
    type Done = Done;
}

/// A call whose reply is one page of a list.
pub trait Paged: Call<Reply: ListPage> {
    fn set_page(&mut self, offset: usize, limit: usize);
}

/// Implements [`Paged`] for a call that has the fields `offset` and `limit`.
macro_rules! paged {
    ($call:ty) => {
        impl $crate::calls::Paged for $call {
            fn set_page(&mut self, offset: usize, limit: usize) {
                self.offset = Some(offset as u64);
                self.limit = Some(limit as u64);
            }
        }
    };
}
use paged;

/// A call with the fields that every action takes. It serializes to the whole request.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<C> {
    action: &'static str,
    #[serde(flatten)]
    pub call: C,
    pub vault: Option<String>,
    /// The run that the call acts in. A call with a `run` field of its own leaves this empty.
    pub run: Option<String>,
    pub request_id: Option<String>,
    pub wait_ms: Option<u64>,
}

impl<C: Call> From<C> for Envelope<C> {
    fn from(call: C) -> Self {
        Self {
            action: C::NAME,
            call,
            vault: None,
            run: None,
            request_id: None,
            wait_ms: None,
        }
    }
}

impl<C: Call> Envelope<C> {
    pub fn to_object(&self) -> Map<String, Value> {
        match to_json(self) {
            Value::Object(object) => object,
            _ => Map::new(),
        }
    }

    pub fn to_json_text(&self) -> String {
        to_json(self).to_string()
    }
}
