//! The one road for every change: admit, plan, consent, checkpoint, commit.

use std::sync::Arc;

use consent::{Approved, RequestDetails, VaultKey};
use jiff::Timestamp;
use notifier::UnaskedChange;
use protocol::{
    ChangedPart, Deadline, Effect, Error, ErrorKind, Hint, Resolution, Result, Room, VaultPath,
};
use serde_json::Value;
use vault::{Plan, RunLabel, Step, UnseenFiles, Vault, WriteGuard, steadily};

use super::admit::{admit_anew, policy};
use super::call::Call;
use super::once::Progress;
use super::privacy::{ask_before_hiding, context_for, told_to_caller};
use super::requests::asker;
use crate::active_content;
use crate::audit::Record;
use crate::catalog::Catalog;
use crate::command::{Admitted, ChangeReply, Stage};
use crate::given::OwnChange;
use crate::here_grants::{Touched, VaultGrants};
use crate::outcome::{plan_call, warnings_for_amended};
use crate::service::{Service, Work, Yes};

/// A call takes this road once when it comes, with no `yes`. If it must ask, it takes the whole
/// road again after the user's yes, under the rules and the files as they are then.
pub fn change(
    service: &Service,
    call: &Arc<Call>,
    yes: Option<&Yes>,
    record: &mut Record,
) -> Result<Progress> {
    // Changes to one vault take turns. The wait can be long, so the call is admitted again after
    // it.
    let host = admit_anew(service, call)?.host;
    if yes.is_some() {
        // The user's answer must not wait for a silent disk.
        disk::check_answering(host.source.location())?;
    }
    let writer = host.writer_in_turn()?;
    let mut writing = writer.lock()?;
    let admitted = admit_anew(service, call)?;
    record.entry.vault.clone_from(&admitted.host.name);

    // Plan, mend and check. A yes stands whether or not the caller still waits.
    let stage = match yes {
        None => Stage::First,
        Some(_) => Stage::AfterYes,
    };
    let planning = || plan(&mut writing, &admitted, call, stage);
    let (vault, plan, mut reply) = match yes {
        None => admitted.deadline().bound(planning)?,
        Some(_) => Deadline::new(|| false)
            .bound(planning)
            .map_err(missing_as_conflict)?,
    };
    let key = admitted.host.key(&vault);
    let grants = VaultGrants {
        service,
        vault: &vault,
        key: &key,
    };
    let paths = plan.paths();
    record.describe_plan(&paths);

    // Consent: the user's yes to this very plan, or else the grants.
    let tells_of_notes = plan.needs().iter().any(|need| need.effect == Effect::Read);
    let approved = match yes {
        Some(yes) => approve_as_shown(yes, plan, &key, &mut reply)?,
        None if paths.is_empty() && !tells_of_notes => {
            call.planner()?.conclude(&admitted, &vault);
            return change_nothing(&admitted, &vault, &plan, reply);
        }
        None => {
            let in_force = service.grants_of(&admitted.caller.principal, &admitted.loaded);
            let usable = grants.usable_for(&Touched::by(&plan), in_force);
            match policy(&admitted, &key, &usable).approve(plan) {
                Ok(approved) => approved,
                // Returning ends the lock: nothing holds one while a person decides.
                Err(plan) => return Ok(ask(call, plan, key, &reply, record)),
            }
        }
    };
    service.assistants.stops.check(&call.id.assistant)?;
    record.entry.decision = approved.reason().to_owned();
    if paths.is_empty() {
        return change_nothing(&admitted, &vault, approved.plan(), reply);
    }

    // Checkpoint and commit. The receipt is saved with the change, so that no repeat applies it.
    let run = run_label(&admitted, approved.plan(), &mut reply)?;
    vault.expect_moves(approved.plan(), admitted.caller.principal.is_user())?;
    let reply = reply.finish(&run.id);
    let receipt = call.id.receipt(&reply, approved.reason(), yes.is_some());
    let traces = Traces::of(approved.plan(), admitted.service.catalog);
    let planner = call.planner()?;
    planner.before_commit(&admitted, &run.id)?;
    let committed = writing.commit(&vault, approved, &run, receipt.as_ref());
    planner.conclude(&admitted, &vault);
    if let Some(index) = admitted.host.started_index() {
        // A commit that failed may have touched the files too.
        index.note_changed(&traces.paths);
    }
    let number = committed.map_err(|error| traces.unseen.conceal(error))?;

    // Tell all that follows the vault's changes.
    record.entry.change = Some(number);
    let recent = &admitted.caller.recent;
    recent.note_commit(vault.id(), number, Timestamp::now());
    grants.after_commit(&traces.names);
    admitted.given(vault.id()).note_changes(traces.own_changes);
    if yes.is_none() && !admitted.caller.principal.is_user() {
        service.tell_of_unasked(|| UnaskedChange {
            assistant: call.id.assistant.name.clone(),
            asker: asker(&call.id),
            vault: admitted.host.name.clone(),
            vault_title: admitted.host.title(),
            change: number,
        });
    }
    service.changed(ChangedPart::Vault);
    service.cap_checkpoints();
    Ok(Progress::Done(reply))
}

/// What is needed of a plan after the commit has taken it.
struct Traces {
    paths: Vec<VaultPath>,
    names: Touched,
    own_changes: Vec<OwnChange>,
    unseen: UnseenFiles,
}

impl Traces {
    fn of(plan: &Plan, catalog: &Catalog) -> Self {
        Self {
            paths: plan.steps().iter().flat_map(Step::paths).cloned().collect(),
            names: Touched::by(plan),
            own_changes: OwnChange::all_of(plan, catalog),
            unseen: UnseenFiles::of([plan]),
        }
    }
}

fn plan(
    writing: &mut WriteGuard,
    admitted: &Admitted,
    call: &Call,
    stage: Stage,
) -> Result<(Vault, Plan, ChangeReply)> {
    if !writing.is_of(&admitted.host.writer) {
        let fact = "the user has just changed your vaults.";
        return Err(ErrorKind::Conflict.because(fact).hint(Hint::SendAgain));
    }
    let (vault, (plan, reply)) = steadily(
        || admitted.host.source.open(),
        |vault| plan_in(vault, writing, admitted, call, stage),
    )?;
    disk::begin_change()?;
    Ok((vault, plan, reply))
}

fn plan_in(
    vault: &Vault,
    writing: &mut WriteGuard,
    admitted: &Admitted,
    call: &Call,
    stage: Stage,
) -> Result<(Plan, ChangeReply)> {
    admitted.scope.check_action(call.spec.effect)?;
    writing.recover(vault)?;
    let mut context = context_for(admitted, vault, call);
    context.stage = stage;
    let (mut plan, reply) = plan_call(&context, call.spec.name, call.planner()?)
        .map_err(|error| told_to_caller(error, &context))?;
    context
        .given()
        .check_rewrites(&plan, &context.view, admitted.service.catalog)?;
    for risk in active_content::risks(&plan, &context)? {
        plan.add_risk(call.spec.name, risk);
    }
    ask_before_hiding(&mut plan, vault, call)?;
    Ok((plan, reply))
}

/// What was there when the call asked, and is missing after the yes, has changed in between.
fn missing_as_conflict(error: Error) -> Error {
    if error.kind != ErrorKind::NotFound {
        return error;
    }
    error
        .at("while the user decided")
        .with_kind(ErrorKind::Conflict)
}

/// Fails unless `plan`, which was made after the yes, is the plan that the user was shown.
fn approve_as_shown(
    yes: &Yes,
    plan: Plan,
    vault: &VaultKey,
    reply: &mut ChangeReply,
) -> Result<Approved<Plan>> {
    let asked = &yes.request.details;
    if asked.vault.as_ref() != Some(vault) {
        return Err(Resolution::Withdrawn.refusal());
    }
    let unseen = UnseenFiles::of(asked.work.plan.iter().chain([&plan]));
    let (approved, amended) = yes.approve(plan).map_err(|error| unseen.conceal(error))?;
    if let Some(amended) = &amended {
        reply.amend(amended);
        reply.warn(warnings_for_amended(approved.plan(), amended));
    }
    Ok(approved)
}

/// A plan with no steps needs no consent. Its reply still names a run that `undo` knows.
fn change_nothing(
    admitted: &Admitted,
    vault: &Vault,
    plan: &Plan,
    mut reply: ChangeReply,
) -> Result<Progress> {
    let run = run_label(admitted, plan, &mut reply)?;
    if admitted.run.is_none() {
        let checkpoints = &admitted.service.hosting.checkpoints;
        checkpoints.note_run(vault.id(), &run)?;
    }
    Ok(Progress::Done(reply.finish(&run.id)))
}

fn ask(
    call: &Arc<Call>,
    plan: Plan,
    vault: VaultKey,
    reply: &ChangeReply,
    record: &mut Record,
) -> Progress {
    let meaning = plan.summary_for_user();
    record.entry.summary = Some(meaning.clone().without_note_text());
    let paths = plan.paths();
    let path_bytes: usize = paths.iter().map(|path| path.as_str().len()).sum();
    // A plan holds each text twice, from before and after.
    let text_bytes = call.bytes.max(plan.bytes() / 2);
    let asking_call = call.clone();
    let on_yes = move |service: &Service, yes: &Yes, record: &mut Record| {
        change_after_yes(service, &asking_call, yes, record)
    };
    Progress::Asks(Box::new(RequestDetails {
        action: call.spec.name,
        needs: plan.needs().to_vec(),
        summary: meaning.to_string(),
        paths,
        warnings: shown_warnings(&plan, reply),
        vault: Some(vault),
        bytes: text_bytes + path_bytes,
        work: Work {
            meaning: Some(meaning),
            ..Work::new(Some(plan), record, on_yes)
        },
    }))
}

fn change_after_yes(
    service: &Service,
    call: &Arc<Call>,
    yes: &Yes,
    record: &mut Record,
) -> Result<Value> {
    match change(service, call, Some(yes), record)? {
        Progress::Done(reply) => Ok(reply),
        // A change that has a yes never asks again.
        Progress::Asks(_) => Err(Resolution::Withdrawn.refusal()),
    }
}

/// A change without a run is a run of its own. For an undo, `reply` learns what the plan restores.
fn run_label(admitted: &Admitted, plan: &Plan, reply: &mut ChangeReply) -> Result<RunLabel> {
    let mut label = admitted.new_run_label()?;
    if let Some(run) = &admitted.run {
        label.id.clone_from(&run.id);
        label.title.clone_from(&run.title);
        label.assistant.clone_from(&run.assistant);
    }
    if let Some(undoing) = plan.undoing() {
        let (undoes, restored) = undoing.done_by(plan.steps());
        label.is_undo = true;
        label.undoes = undoes;
        reply.set_restored(restored);
    }
    Ok(label)
}

/// The risks come first, since a notification shows only a few warnings.
fn shown_warnings(plan: &Plan, reply: &ChangeReply) -> Vec<String> {
    let mut warnings = [plan.risks(), &reply.warnings(), plan.notices()].concat();
    let total = warnings.len();
    if Room::of_reply().keep_first(&mut warnings) {
        let left_out = total - warnings.len();
        warnings.push(format!("There are {left_out} more warnings."));
    }
    warnings
}
