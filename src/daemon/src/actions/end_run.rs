//! `end_run`: ends a run, with its requests and grants.

use protocol::{Audience, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<EndRun>("end_run", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct EndRun {
    run: String,
}

#[derive(Serialize)]
struct Ended {
    run: String,
    ended: bool,
}

impl Admin for EndRun {
    type Reply = Ended;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let run = service
            .broker
            .act_in(&self.run, &context.caller.principal.id)?
            .id;
        service.broker.end_where(|open| open.id == run, |_| false);
        service.end_grants_of_ended_runs();
        Ok(Ended { run, ended: true })
    }
}
