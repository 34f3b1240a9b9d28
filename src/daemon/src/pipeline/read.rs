//! The road of a call that only reads.

use std::sync::Arc;

use consent::{Need, RequestDetails, VaultKey, Verdict};
use protocol::{Effect, Result, VaultPath, text};
use serde_json::Value;
use vault::{Vault, steadily};

use super::admit::{Call, admit, admit_again, as_told, policy};
use super::privacy::context_for;
use super::serve::{Progress, Yields};
use crate::assistants::Caller;
use crate::audit::Record;
use crate::command::AdminContext;
use crate::service::{Service, Work};

/// Reads before it asks, since a request that would fail anyway must not.
pub fn read_or_ask(
    service: &Service,
    call: &Call,
    caller: Caller,
    record: &mut Record,
) -> Result<Progress> {
    let admitted = admit(service, call, caller)?;
    record.entry.vault.clone_from(&admitted.host.name);
    let (reply, vault) = admitted.deadline().bound(|| read(&admitted, call))?;
    let found = reply["path"]
        .as_str()
        .filter(|_| call.path.is_some())
        .and_then(|path| VaultPath::parse(path).ok());
    record.describe_found(found.as_ref());
    let needs = vec![Need::of(Effect::Read, call.spec.name)];
    // Spares each read a look at the grants file.
    let grants = if admitted.loaded.settings().ask_for_reads {
        service.grants.all()
    } else {
        Vec::new()
    };
    if let Verdict::Allow(reason) = policy(&admitted, &vault, &grants).decide(&needs) {
        record.entry.decision = reason;
        admitted.given(&vault.identity).note_reply(&reply);
        return Ok(Progress::Done(reply));
    }
    let path = found.or_else(|| call.path.clone());
    let place = path.as_ref().map_or("the vault".to_owned(), |path| {
        format!("\"{}\"", text::shorten(path.as_str(), 200))
    });
    Ok(Progress::Asks(Box::new(RequestDetails {
        action: call.spec.name,
        needs,
        summary: call.reader()?.describe(&place),
        paths: Vec::from_iter(path),
        warnings: Vec::from_iter(call.warning.clone()),
        vault: Some(vault),
        bytes: call.bytes,
        work: Work {
            plan: None,
            on_yes: Box::new(|_, _| Ok(Value::Null)),
        },
    })))
}

pub fn when_collected(call: Arc<Call>) -> Yields {
    Yields::Read(Box::new(move |service| {
        let admitted = admit_again(service, &call)?;
        let (reply, vault) = admitted.deadline().bound(|| read(&admitted, &call))?;
        admitted.given(&vault.identity).note_reply(&reply);
        Ok(reply)
    }))
}

fn read(admitted: &AdminContext, call: &Call) -> Result<(Value, VaultKey)> {
    let reply_from = |vault: &Vault| {
        let context = context_for(admitted, vault, call);
        context.warn(call.warning.clone());
        call.reader()?
            .reply(&context)
            .map_err(|error| as_told(error, &context))
    };
    let (vault, mut reply) = steadily(|| admitted.host.open_for_reading(), reply_from)?;
    if let Some(size) = call.reply_size {
        reply = size.fit(reply);
    }
    Ok((reply, admitted.host.key(&vault)))
}
