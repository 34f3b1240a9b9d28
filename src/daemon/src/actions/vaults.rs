//! `vaults`: every vault, and whether it can be reached.

use protocol::{Audience, Result, Vaults};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<ListVaults>("vaults", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct ListVaults {}

impl Admin for ListVaults {
    type Reply = Vaults;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(Vaults {
            vaults: context.loaded.hosts().map(|host| host.entry()).collect(),
        })
    }
}
