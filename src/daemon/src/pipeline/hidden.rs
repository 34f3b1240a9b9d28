//! A request is withdrawn once its assistant could no longer make it, because a note or the whole
//! vault is now hidden from that assistant.

use std::sync::Arc;

use consent::{Request, RequestDetails};
use protocol::{ErrorKind, Result, VaultPath};
use vault::{View, chains};

use crate::service::{Service, Work};

pub fn withdraw_hidden(service: &Service) {
    for request in service.broker.requests() {
        // A request stays while that can't be told. Showing it and allowing it both look again.
        let _ = withdraw_if_hidden(service, &request);
    }
}

/// The open request with this id, unless it is hidden by now. Fails while the rules can't be read.
pub fn still_visible(service: &Service, id: &str) -> Result<Arc<Request<Work>>> {
    withdraw_if_hidden(service, &service.broker.request(id)?)?;
    service.broker.request(id)
}

fn withdraw_if_hidden(service: &Service, request: &Arc<Request<Work>>) -> Result<()> {
    if is_hidden(service, request)? {
        service.broker.withdraw(&request.id);
    }
    Ok(())
}

fn is_hidden(service: &Service, request: &Arc<Request<Work>>) -> Result<bool> {
    let Ok(caller) = service.assistants.caller_of(&request.call) else {
        return Ok(true);
    };
    let Some(vault) = &request.details.vault else {
        return Ok(false);
    };
    let loaded = service.loaded();
    let Ok(host) = loaded.host(&caller.principal, Some(&vault.name)) else {
        return Ok(true);
    };
    let source = host.source.clone();
    let share = caller.shares.in_vault(&host.name);
    let request = request.clone();
    let look = move || Ok(is_hidden_in(&source.open()?.view(share), &request.details));
    match disk::unless_stalled(host.source.location(), look) {
        Some(is_hidden) => is_hidden,
        None => Err(ErrorKind::Busy.because("the disk of this request's vault does not answer.")),
    }
}

fn is_hidden_in(view: &View, details: &RequestDetails<Work>) -> bool {
    let Some(plan) = &details.work.plan else {
        return details.paths.iter().any(|path| is_out_of_sight(view, path));
    };
    // The assistant never saw the files that are implied or unseen, so they don't count.
    chains(plan.steps())
        .iter()
        .any(|chain| !chain.is_implied && !chain.is_unseen && chain.is_hidden(view))
}

fn is_out_of_sight(view: &View, path: &VaultPath) -> bool {
    let is_ruled_out = view.hides(path, false) || view.hides(path, true);
    is_ruled_out && matches!(view.locate(path), Ok(None))
}
