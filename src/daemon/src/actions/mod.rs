//! Every action, one file each. The tool's schema and text, and what each call may carry, all come
//! from this table.

mod add_vault;
mod adopt;
mod append;
mod assistants;
mod base;
mod batch;
mod begin_run;
mod cancel;
mod changes;
mod check;
mod configure;
mod confine;
mod daily;
mod delete;
mod diagnose;
mod edit;
mod end_run;
mod enroll;
mod folders;
mod grants;
mod history;
mod initialize;
mod keep;
mod links;
mod list;
mod log;
mod memory_search;
mod mkdir;
mod move_path;
mod outline;
mod properties;
mod read;
mod related;
mod remove_assistant;
mod remove_vault;
mod rename_heading;
mod rename_tag;
mod reset_permissions;
mod restore;
mod revert;
mod revoke;
mod rules;
mod runs;
mod runtime_status;
mod search;
mod set_assistant;
mod set_properties;
mod set_rule;
mod set_task;
mod settings;
mod status;
mod tags;
mod tasks;
mod trash;
mod undo;
mod vaults;
mod verify;
mod view_as;
mod write;

use std::sync::LazyLock;

use protocol::{Error, Result};

use crate::arguments::Arguments;
use crate::catalog::Catalog;
use crate::command::{Action, Command};

/// Models see the actions in this order.
const ACTIONS: &[Action] = &[
    status::ACTION,
    list::ACTION,
    read::ACTION,
    search::ACTION,
    memory_search::ACTION,
    outline::ACTION,
    links::ACTION,
    related::ACTION,
    tags::ACTION,
    properties::ACTION,
    tasks::ACTION,
    base::ACTION,
    check::ACTION,
    daily::ACTION,
    write::ACTION,
    append::ACTION,
    edit::ACTION,
    set_properties::ACTION,
    set_task::ACTION,
    rename_tag::ACTION,
    rename_heading::ACTION,
    mkdir::ACTION,
    move_path::ACTION,
    delete::ACTION,
    trash::ACTION,
    restore::ACTION,
    batch::ACTION,
    begin_run::ACTION,
    end_run::ACTION,
    changes::ACTION,
    undo::ACTION,
    cancel::ACTION,
    initialize::ACTION,
    verify::ACTION,
    adopt::ACTION,
    configure::ACTION,
    settings::ACTION,
    runtime_status::ACTION,
    grants::ACTION,
    revoke::ACTION,
    enroll::ACTION,
    reset_permissions::ACTION,
    runs::ACTION,
    keep::ACTION,
    history::ACTION,
    revert::ACTION,
    diagnose::ACTION,
    log::ACTION,
    set_assistant::ACTION,
    assistants::ACTION,
    remove_assistant::ACTION,
    confine::ACTION,
    add_vault::ACTION,
    vaults::ACTION,
    remove_vault::ACTION,
    rules::ACTION,
    set_rule::ACTION,
    folders::ACTION,
    view_as::ACTION,
];

pub static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::new(ACTIONS.iter().map(|action| action.spec)));

pub fn parse(arguments: Arguments) -> Result<Command> {
    arguments.check()?;
    let name = arguments.action.spec.name;
    let action = ACTIONS.iter().find(|action| action.spec.name == name);
    (action
        .ok_or_else(|| Error::invalid(format!("the action {name} is unknown.")))?
        .parse)(arguments.fields)
}
