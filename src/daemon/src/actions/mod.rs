//! Every action. The tool's schema and text, and what each call may carry, all come from this
//! table. A reader or planner has a file of its own, and `admin` has a file a topic.

mod admin;
mod append;
mod append_items;
mod base;
mod batch;
mod changes;
mod check;
mod daily;
mod delete;
mod describe_changes;
mod each_note;
mod edit;
mod history;
mod leftovers;
mod links;
mod list;
mod memory_search;
mod mkdir;
mod move_path;
mod move_text;
mod outline;
mod properties;
mod read;
mod read_notes;
mod related;
mod rename_heading;
mod rename_tag;
mod restore;
mod revert;
mod search;
mod set_properties;
mod set_rule;
mod set_task;
mod submit;
mod tags;
mod tasks;
mod trash;
mod undo;
mod undo_changes;
mod write;

use std::sync::LazyLock;

use protocol::{Error, Result};

use crate::arguments::Arguments;
use crate::catalog::Catalog;
use crate::command::{Action, Command, Preview};
use crate::simple;

/// Models see the actions in this order.
const ACTIONS: &[Action] = &[
    admin::vaults::STATUS,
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
    admin::runs::BEGIN_RUN,
    admin::runs::END_RUN,
    changes::ACTION,
    undo::ACTION,
    admin::runs::CANCEL,
    submit::ACTION,
    admin::vaults::INITIALIZE,
    admin::vaults::VERIFY,
    admin::vaults::ADOPT,
    admin::settings::CONFIGURE,
    admin::settings::SETTINGS,
    admin::vaults::RUNTIME_STATUS,
    admin::permissions::GRANTS,
    admin::permissions::GRANT,
    admin::permissions::REVOKE,
    admin::permissions::ENROLL,
    admin::permissions::RESET_PERMISSIONS,
    admin::runs::RUNS,
    admin::runs::KEEP,
    describe_changes::ACTION,
    undo_changes::ACTION,
    history::ACTION,
    revert::ACTION,
    admin::privacy::DIAGNOSE,
    admin::log::LOG,
    admin::assistants::SET_ASSISTANT,
    admin::assistants::ASSISTANTS,
    admin::assistants::REMOVE_ASSISTANT,
    admin::assistants::STOP,
    admin::assistants::RESUME,
    admin::assistants::CONFINE,
    admin::working_copies::OPEN_COPY,
    admin::working_copies::CLOSE_COPY,
    admin::tokens::NEW_TOKEN,
    admin::tokens::END_TOKEN,
    admin::vaults::ADD_VAULT,
    admin::vaults::VAULTS,
    admin::vaults::REMOVE_VAULT,
    admin::privacy::RULES,
    set_rule::ACTION,
    admin::privacy::FOLDERS,
    admin::privacy::VIEW_AS,
];

fn all() -> impl Iterator<Item = &'static Action> {
    ACTIONS.iter().chain(simple::ACTIONS)
}

pub static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::new(all().map(|action| action.spec)));

pub fn parse(arguments: Arguments) -> Result<Command> {
    arguments.check()?;
    let name = arguments.action.spec.name;
    let Some(action) = all().find(|action| action.spec.name == name) else {
        return Err(Error::invalid(format!("the action {name} is unknown.")));
    };
    match action.parse(arguments.fields)? {
        Command::Change(planner) if arguments.is_preview => Ok(Command::Read(Box::new(Preview {
            action: name,
            planner,
        }))),
        command => Ok(command),
    }
}
