//! The one road for every change: plan, consent, check again, checkpoint, commit.

use std::sync::Arc;

use consent::{Answering, Approved, RequestDetails};
use jiff::Timestamp;
use protocol::{
    ChangedPart, Deadline, ErrorKind, Resolution, Result, VaultPath, keep_within, limits,
};
use serde_json::Value;
use vault::{
    Draft, Plan, RunLabel, Step, UnseenFiles, Vault, WriteGuard, card_summary, steadily, summary,
};

use super::admit::{Call, admit, admit_again, as_told, policy};
use super::privacy::{check_hiding, context_for};
use super::serve::Progress;
use crate::active_content;
use crate::assistants::Caller;
use crate::audit::Record;
use crate::command::{AdminContext, ChangeReply};
use crate::given::OwnChange;
use crate::here_grants::{Touched, VaultGrants};
use crate::outcome::{Outcome, warnings_for_amended};
use crate::service::{Service, Work};

pub fn change_or_ask(
    service: &Service,
    call: &Arc<Call>,
    caller: Caller,
    record: &mut Record,
) -> Result<Progress> {
    let writer = admit(service, call, caller)?.host.writer_in_turn()?;
    let mut writing = writer.lock()?;
    // The wait for the lock may have been long.
    let admitted = admit_again(service, call)?;
    record.entry.vault.clone_from(&admitted.host.name);
    let (vault, plan, mut reply) = admitted
        .deadline()
        .bound(|| plan(&mut writing, &admitted, call))?;
    let paths = plan.paths();
    let key = admitted.host.key(&vault);
    record.describe_plan(&paths);
    if paths.is_empty() {
        let run = label(&admitted, &plan, &mut reply)?;
        if admitted.run.is_none() {
            service.hosting.checkpoints.note_run(vault.id(), &run)?;
        }
        return Ok(Progress::Done(reply.finish(&run.id)));
    }
    let grants = VaultGrants {
        service,
        vault: &vault,
        key: &key,
    }
    .usable_for(&Touched::by(&plan));
    let plan = match policy(&admitted, &key, &grants).approve(plan) {
        Ok(approved) => {
            record.entry.decision = approved.reason().to_owned();
            return commit(&mut writing, &admitted, &vault, approved, reply, false)
                .map(Progress::Done);
        }
        Err(plan) => plan,
    };
    // The lock ends here: nothing holds one while a person decides.
    let summary = summary(&plan.steps) + &card_summary(&plan);
    let call = call.clone();
    Ok(Progress::Asks(Box::new(RequestDetails {
        action: call.spec.name,
        needs: plan.needs.clone(),
        summary: if plan.undoing.is_some() {
            format!("Undo: {summary}")
        } else {
            summary
        },
        warnings: shown_warnings(&plan, &reply),
        vault: Some(key),
        // A plan holds each text twice, from before and after.
        bytes: call.bytes.max(plan.bytes() / 2)
            + paths.iter().map(|it| it.as_str().len()).sum::<usize>(),
        paths,
        work: Work {
            plan: Some(plan),
            on_yes: Box::new(move |service, yes| change_as_shown(service, &call, yes)),
        },
    })))
}

/// After a yes, plans anew under today's rules and revisions, and commits only what was shown.
fn change_as_shown(service: &Service, call: &Call, yes: &Answering<'_, Work>) -> Result<Value> {
    let host = admit_again(service, call)?.host;
    // The user's answer must not wait for the disk.
    disk::check_answering(host.source.location())?;
    let writer = host.writer_in_turn()?;
    let mut writing = writer.lock()?;
    let admitted = admit_again(service, call)?;
    // The yes stands, whether or not the caller still waits.
    let planned = Deadline::new(|| false).bound(|| plan(&mut writing, &admitted, call));
    let (vault, plan, mut reply) = planned.map_err(|error| match error.kind {
        ErrorKind::NotFound => {
            ErrorKind::Conflict.because(format!("while the user decided: {}", error.message))
        }
        _ => error,
    })?;
    if yes.request.details.vault != Some(admitted.host.key(&vault)) {
        return Err(Resolution::Withdrawn.refusal());
    }
    let unseen = UnseenFiles::of(yes.request.details.work.plan.iter().chain([&plan]));
    let (approved, amended) = yes.approve(plan).map_err(|error| unseen.conceal(error))?;
    if let Some(amended) = &amended {
        reply.amend(amended);
        reply.warn(warnings_for_amended(approved.plan(), amended));
    }
    commit(&mut writing, &admitted, &vault, approved, reply, true)
}

fn plan(
    writing: &mut WriteGuard,
    admitted: &AdminContext,
    call: &Call,
) -> Result<(Vault, Plan, ChangeReply)> {
    if !writing.is_of(&admitted.host.writer) {
        return Err(ErrorKind::Conflict
            .because("the user has just changed your vaults. Send the call again."));
    }
    let (vault, (plan, reply)) = steadily(
        || admitted.host.source.open(),
        |vault| plan_in(vault, writing, admitted, call),
    )?;
    disk::begin_change()?;
    Ok((vault, plan, reply))
}

fn plan_in(
    vault: &Vault,
    writing: &mut WriteGuard,
    admitted: &AdminContext,
    call: &Call,
) -> Result<(Plan, ChangeReply)> {
    admitted.scope.check_action(call.spec.effect)?;
    writing.recover(vault)?;
    let context = context_for(admitted, vault, call);
    let mut draft = Draft::new(&context.view, context.scope, context.now, call.spec.name);
    let reply = Outcome::new(&context)
        .plan(call.planner()?, &mut draft)
        .map_err(|error| as_told(error, &context))?;
    let mut plan = draft.finish();
    context.given().check_rewrites(&plan, &context.view)?;
    for risk in active_content::risks(&plan, &context)? {
        plan.add_risk(call.spec.name, risk);
    }
    check_hiding(&mut plan, vault, call)?;
    Ok((plan, reply))
}

fn commit(
    writing: &mut WriteGuard,
    admitted: &AdminContext,
    vault: &Vault,
    approved: Approved<Plan>,
    mut reply: ChangeReply,
    has_asked: bool,
) -> Result<Value> {
    let run = label(admitted, approved.plan(), &mut reply)?;
    vault.expect_moves(approved.plan(), admitted.caller.principal.is_user())?;
    let touched: Vec<VaultPath> = approved
        .plan()
        .steps
        .iter()
        .flat_map(Step::paths)
        .cloned()
        .collect();
    let reply = reply.finish(&run.id);
    let receipt = admitted.call.receipt(&reply, approved.reason(), has_asked);
    let names = Touched::by(approved.plan());
    let own_changes = OwnChange::all_of(approved.plan());
    let unseen = UnseenFiles::of([approved.plan()]);
    let committed = writing
        .commit(vault, approved, &run, receipt.as_ref())
        .map_err(|error| unseen.conceal(error));
    admitted
        .host
        .started_index()
        .iter()
        .for_each(|index| index.note_changed(&touched));
    admitted
        .caller
        .recent
        .note_commit(vault.id(), committed?, Timestamp::now());
    VaultGrants {
        service: admitted.service,
        vault,
        key: &admitted.host.key(vault),
    }
    .after_commit(&names);
    admitted.given(vault.id()).note_changes(own_changes);
    admitted.service.changed(ChangedPart::Vault);
    admitted.service.cap_checkpoints();
    Ok(reply)
}

/// A change without a run is a run of its own. For an undo, `reply` learns what the plan restores.
fn label(admitted: &AdminContext, plan: &Plan, reply: &mut ChangeReply) -> Result<RunLabel> {
    let mut label = admitted.new_run_label()?;
    if let Some(run) = &admitted.run {
        (label.id, label.title, label.assistant) =
            (run.id.clone(), run.title.clone(), run.assistant.clone());
    }
    if let Some((undoes, restored)) = plan
        .undoing
        .as_ref()
        .map(|undoing| undoing.done_by(&plan.steps))
    {
        (label.is_undo, label.undoes) = (true, undoes);
        reply.set_restored(restored);
    }
    Ok(label)
}

/// The risks come first, since a notification shows only a few.
fn shown_warnings(plan: &Plan, reply: &ChangeReply) -> Vec<String> {
    let mut warnings = [plan.risks.clone(), reply.warnings(), plan.notices.clone()].concat();
    let total = warnings.len();
    if keep_within(&mut warnings, limits::REPLY_CHARS) {
        warnings.push(format!(
            "There are {} more warnings.",
            total - warnings.len()
        ));
    }
    warnings
}
