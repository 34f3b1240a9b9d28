//! Showing open requests to the user.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use consent::{CallId, Connection, Request};
use protocol::{
    Decision, DescribedRequest, FileDiff, OpenRequest, OpenRequests, Result, display_name, text,
    to_json,
};
use vault::{Detail, Plan, Previewer, chains};

use super::hidden::{still_visible, withdraw_hidden};
use super::once::Begun;
use super::serve::serve;
use super::session::user;
use crate::service::{Service, Work};

/// How long a list waits for the vaults to tell which requests are hidden.
const LIST_PATIENCE: Duration = Duration::from_secs(2);
/// The app asks once itself, to show a new user what a request looks like.
const APP_PROGRAM: &str = "jarvis-vault-settings";

pub async fn list_requests(
    service: &Arc<Service>,
    connection: Arc<Connection>,
) -> Result<OpenRequests> {
    service
        .blocking(move |service| service.assistants.check_user(&connection))
        .await??;
    let _ = tokio::time::timeout(LIST_PATIENCE, service.blocking(withdraw_hidden)).await;
    let listing = service.blocking(|service| {
        let open = service.broker.requests();
        let outlines = open.iter().map(|request| outline(service, request));
        OpenRequests {
            requests: outlines.collect(),
        }
    });
    listing.await
}

/// Unlike the list, it hands out whole notes, so it is logged.
pub async fn describe_request(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    id: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = "describe_request".to_owned();
        user(service, connection, record)?;
        let request = still_visible(service, &id)?;
        record.describe_request(&request);
        let plan = request.details.work.plan.as_ref();
        let described = DescribedRequest {
            request: outline(service, &request),
            files: plan.map(diffs).unwrap_or_default(),
        };
        Ok(Begun::Done(to_json(&described)))
    })
    .await
}

fn diffs(plan: &Plan) -> Vec<FileDiff> {
    let content_of = |revision| plan.contents().get(&revision).cloned();
    let mut previewer = Previewer::new(Detail::Full, content_of);
    let mut files = Vec::new();
    for chain in chains(plan.steps()) {
        if !chain.is_implied {
            files.push(previewer.file(&chain));
        }
    }
    files
}

fn outline(service: &Service, request: &Request<Work>) -> OpenRequest {
    let Request { call, details, .. } = request;
    let loaded = service.loaded();
    let decisions = request.decisions(loaded.settings());
    let folder = if decisions.contains(&Decision::Folder) {
        request.folder_offer()
    } else {
        None
    };
    let effects: BTreeSet<_> = details.needs.iter().map(|need| need.effect).collect();
    let vault = details.vault.as_ref().map(|vault| vault.name.clone());
    let host = loaded
        .hosts()
        .find(|host| Some(&host.name) == vault.as_ref());
    let warnings = details.warnings.iter();
    let meaning = details.work.meaning.as_ref();
    OpenRequest {
        id: request.id.clone(),
        action: details.action.to_owned(),
        effects: Vec::from_iter(effects),
        summary: text::printable_line(&details.summary),
        added: meaning.map_or(0, |meaning| meaning.added),
        removed: meaning.map_or(0, |meaning| meaning.removed),
        meaning: meaning.cloned(),
        paths: details.paths.clone(),
        caller: call.connection.name.clone(),
        program: call.connection.program().to_owned(),
        assistant: call.assistant.name.clone(),
        asker: asker(call),
        vault,
        vault_title: host.map(|host| host.title()),
        warnings: warnings.map(|it| text::printable_line(it)).collect(),
        expires_at: request.expires_at,
        decisions,
        folder,
    }
}

/// The user knows an unnamed caller only by its program.
pub(super) fn asker(call: &CallId) -> String {
    if call.assistant.is_named() {
        return display_name(&call.assistant.name).to_owned();
    }
    match call.connection.program_name() {
        APP_PROGRAM => "Jarvis Vault".to_owned(),
        name => name.to_owned(),
    }
}
