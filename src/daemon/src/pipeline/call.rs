//! A parsed call to `ObsidianAction` or `ControlAction`.

use consent::{CallId, CallParts, InRun};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use protocol::{Error, Result, VaultPath};
use serde_json::{Value, json};

use super::once::{Gives, Wanted};
use crate::actions;
use crate::arguments::Arguments;
use crate::assistants::Caller;
use crate::catalog::Spec;
use crate::command::{AnyAdmin, AnyPlanner, AnyReader, Command};
use crate::reply_size::ReplySize;

pub struct Call {
    pub id: CallId,
    pub spec: Spec,
    /// What is wrong with the arguments is told only to a call that could otherwise go ahead.
    command: Result<Command>,
    pub vault: Option<String>,
    /// The run that the call names as its target.
    pub target_run: Option<String>,
    pub path: Option<VaultPath>,
    /// Names the fields that the call ignores.
    pub warning: Option<String>,
    pub reply_size: Option<ReplySize>,
    pub is_preview: bool,
    /// When the call came.
    pub at: ZonedDateTime,
    /// The size of the call's JSON.
    pub bytes: usize,
    wait_ms: Option<u64>,
}

impl Call {
    pub fn parse(
        arguments: Arguments,
        caller: &Caller,
        run: Option<InRun>,
        at: Timestamp,
        bytes: usize,
    ) -> Self {
        let spec = arguments.action.spec;
        let fields = &arguments.fields;
        let mut other_fields = arguments.foreign.clone();
        if arguments.is_preview {
            // The change itself is no repeat of its preview.
            other_fields.insert("preview".to_owned(), true.into());
        }
        let id = CallId::new(CallParts {
            connection: caller.connection.clone(),
            assistant: caller.principal.id.clone(),
            run,
            request_id: arguments.request_id.as_deref(),
            fields: json!([spec.name, arguments.vault, fields, other_fields]),
        });
        let text_of = |field: &str| fields.get(field).and_then(Value::as_str);
        let path = text_of("path").and_then(|path| VaultPath::parse(path).ok());
        Self {
            id,
            spec,
            vault: arguments.vault.clone(),
            target_run: text_of("run").map(str::to_owned),
            path: path.filter(|path| !path.is_root()),
            warning: arguments.warning(),
            reply_size: reply_size(&arguments),
            is_preview: arguments.is_preview,
            at: at.to_zoned_datetime(TimeZone::system()),
            bytes,
            wait_ms: arguments.wait_ms,
            command: actions::parse(arguments),
        }
    }

    pub fn waits_for(&self, gives: Gives) -> Wanted<'_> {
        Wanted {
            call: &self.id,
            wait_ms: self.wait_ms,
            gives,
        }
    }

    pub fn reader(&self) -> Result<&dyn AnyReader> {
        match &self.command {
            Ok(Command::Read(reader)) => Ok(&**reader),
            _ => Err(self.refusal()),
        }
    }

    pub fn planner(&self) -> Result<&dyn AnyPlanner> {
        match &self.command {
            Ok(Command::Change(planner)) => Ok(&**planner),
            _ => Err(self.refusal()),
        }
    }

    pub fn admin(&self) -> Result<&dyn AnyAdmin> {
        match &self.command {
            Ok(Command::Admin(admin)) => Ok(&**admin),
            _ => Err(self.refusal()),
        }
    }

    fn refusal(&self) -> Error {
        match &self.command {
            Err(error) => error.clone(),
            Ok(_) => Error::invalid(format!("{} can't be used in this way.", self.spec.name)),
        }
    }
}

fn reply_size(arguments: &Arguments) -> Option<ReplySize> {
    let most_bytes = arguments.reply_bytes.filter(|bytes| *bytes > 0)?;
    let offset = arguments.fields.get("offset").and_then(Value::as_u64);
    Some(ReplySize {
        most_bytes,
        offset: offset.unwrap_or_default(),
    })
}
