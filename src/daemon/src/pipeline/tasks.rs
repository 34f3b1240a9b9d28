//! A caller that begins no run can send `"run": "task"`. The daemon then puts the call into the
//! caller's current task, so that one answer and one undo can cover all of its changes.

use consent::{InRun, Run, Scope, new_plan_folder};
use jiff::tz::TimeZone;
use protocol::{Result, TASK_RUN, random_token};
use serde_json::Value;

use crate::arguments::Arguments;
use crate::assistants::Caller;
use crate::audit::Record;
use crate::service::Service;

/// Gives the run that the call acts in. Where `run` is the action's target, as for `changes`, it
/// puts the task's id there.
pub fn choose_run(
    service: &Service,
    caller: &Caller,
    arguments: &mut Arguments,
    record: &mut Record,
) -> Result<Option<InRun>> {
    let acts_in_task = arguments.run.as_deref() == Some(TASK_RUN);
    let targets_task = arguments.fields.get("run").and_then(Value::as_str) == Some(TASK_RUN);
    if !acts_in_task && !targets_task {
        return Ok(arguments.run.clone().map(InRun::Named));
    }

    let loaded = service.loaded();
    loaded.check_enabled()?;
    let host = loaded.host(&caller.principal, arguments.vault.as_deref())?;
    let today = TimeZone::system().to_datetime(record.entry.time).date();
    let mut scope = Scope::default();
    scope.plan_folder = Some(new_plan_folder(today)?);
    let new_task = Run {
        id: random_token(16)?,
        // Without a title, `runs` says what the task did.
        title: String::new(),
        scope,
        assistant: caller.principal.id.clone(),
        vault: host.name.clone(),
    };
    let task = service
        .broker
        .join_or_begin_task(new_task, &caller.connection);
    record.describe_run(Some(&task));
    // The user may choose another default vault, where an equal call would be no repeat.
    arguments.vault = Some(host.name.clone());
    if targets_task {
        arguments.fields.insert("run".to_owned(), task.into());
        return Ok(None);
    }
    Ok(Some(InRun::Task(task)))
}
