//! The road of a call that only reads.

use std::sync::Arc;

use consent::{Need, RequestDetails, VaultKey, Verdict};
use itertools::Itertools;
use protocol::calls::{Call as _, Read};
use protocol::{Effect, Result, VaultPath, text};
use serde_json::Value;
use vault::{Vault, steadily};

use super::admit::{admit, admit_anew, policy};
use super::call::Call;
use super::once::{Gives, Progress};
use super::privacy::{context_for, told_to_caller};
use crate::assistants::Caller;
use crate::audit::Record;
use crate::command::Admitted;
use crate::service::{Service, Work};

const PATH_CHARS: usize = 200;

/// The read comes before the consent, so that the user isn't asked for a read that would fail.
pub fn read_or_ask(
    service: &Service,
    call: &Call,
    caller: Caller,
    record: &mut Record,
) -> Result<Progress> {
    let admitted = admit(service, call, caller)?;
    record.entry.vault.clone_from(&admitted.host.name);
    let (reply, vault) = read(&admitted, call)?;
    let found = file_found(call, &reply);
    if let Some(path) = &found {
        record.describe_found(path);
    }

    // A grant for the changing action must not cover what its preview shows.
    let action = if call.is_preview {
        Read::NAME
    } else {
        call.spec.stands_for.unwrap_or(call.spec.name)
    };
    let needs = vec![Need::of(Effect::Read, action)];
    // Most reads don't ask, and are spared a look at the grants file.
    let grants = if admitted.loaded.settings().ask_for_reads {
        service.grants_of(&admitted.caller.principal, &admitted.loaded)
    } else {
        Vec::new()
    };
    if let Verdict::Allow(reason) = policy(&admitted, &vault, &grants).decide(&needs) {
        record.entry.decision = reason;
        admitted.given(&vault.identity).note_reply(&reply);
        return Ok(Progress::Done(reply));
    }

    let path = found.or_else(|| call.path.clone());
    let place = match &path {
        Some(path) => format!("\"{}\"", text::shorten(path.as_str(), PATH_CHARS)),
        None => "the vault".to_owned(),
    };
    Ok(Progress::Asks(Box::new(RequestDetails {
        action: call.spec.name,
        needs,
        summary: call.reader()?.describe(&place),
        paths: path
            .into_iter()
            .chain(notes_read(&reply))
            .unique()
            .collect(),
        warnings: Vec::from_iter(call.warning.clone()),
        vault: Some(vault),
        bytes: call.bytes,
        // The yes itself does nothing. `read_when_collected` makes the read.
        work: Work::new(None, record, |_, _, _| Ok(Value::Null)),
    })))
}

pub fn read_when_collected(call: Arc<Call>) -> Gives {
    Gives::Read(Box::new(move |service| {
        let admitted = admit_anew(service, &call)?;
        let (reply, vault) = read(&admitted, &call)?;
        admitted.given(&vault.identity).note_reply(&reply);
        Ok(reply)
    }))
}

fn read(admitted: &Admitted, call: &Call) -> Result<(Value, VaultKey)> {
    let reply_from = |vault: &Vault| {
        let context = context_for(admitted, vault, call);
        context.warn(call.warning.clone());
        let reply = call.reader()?.reply(&context);
        reply.map_err(|error| told_to_caller(error, &context))
    };
    let reading = || steadily(|| admitted.host.open_for_reading(), reply_from);
    let (vault, mut reply) = admitted.deadline().bound(reading)?;
    if let Some(size) = call.reply_size {
        size.fit(&mut reply, call.reader()?.paging());
    }
    Ok((reply, admitted.host.key(&vault)))
}

/// The files of a `read` with `paths`.
fn notes_read(reply: &Value) -> impl Iterator<Item = VaultPath> {
    let notes = reply["notes"].as_array().into_iter().flatten();
    notes.filter_map(|note| VaultPath::parse(note["path"].as_str()?).ok())
}

/// The file that the call turned out to mean. A path may lack its extension, and a simple tool
/// takes a loose name.
fn file_found(call: &Call, reply: &Value) -> Option<VaultPath> {
    let field = if call.path.is_some() {
        "path"
    } else {
        "note_read"
    };
    VaultPath::parse(reply[field].as_str()?).ok()
}
