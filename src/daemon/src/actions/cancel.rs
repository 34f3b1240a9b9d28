//! `cancel`: withdraws the caller's open requests.

use protocol::{Audience, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action =
    Action::admin::<Cancel>("cancel", Audience::Models, "withdraw what waits");

#[derive(Deserialize, JsonSchema)]
struct Cancel {}

#[derive(Serialize)]
struct Cancelled {
    withdrawn: usize,
}

impl Admin for Cancel {
    type Reply = Cancelled;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(Cancelled {
            withdrawn: context.service.broker.cancel(context.call),
        })
    }
}
