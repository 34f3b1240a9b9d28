//! Whether a call goes ahead, asks, or is refused. No I/O.

use std::collections::BTreeSet;

use protocol::{Decision, Effect, FolderOffer, Grantable, Mode, Settings, USER, VaultPath};
use strum::IntoEnumIterator;

use crate::approved::{Approved, Proposal};
use crate::grant::{Allowed, Grant, Origin};
use crate::need::Need;
use crate::principal::Principal;

#[must_use]
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Holds who or what allows the call, for the log.
    Allow(String),
    Ask,
    NotEnrolled,
}

/// All that the decision on one call depends on.
pub struct Policy<'a> {
    pub settings: &'a Settings,
    pub principal: &'a Principal,
    /// The grants in force.
    pub grants: &'a [Grant],
    pub origin: Origin<'a>,
}

impl Policy<'_> {
    /// A call goes ahead only if each of its needs is covered.
    pub fn decide(&self, needs: &[Need]) -> Verdict {
        if self.principal.is_user() {
            return Verdict::Allow(USER.to_owned());
        }
        let mut reasons = BTreeSet::new();
        let mut must_ask = false;
        for need in needs {
            let Some(reason) = self.what_covers(need) else {
                if need.effect.grantable() == Grantable::ByEnrolling {
                    return Verdict::NotEnrolled;
                }
                must_ask = true;
                continue;
            };
            reasons.insert(reason);
            // Paranoid mode asks for all but reads, whatever was granted.
            if self.settings.always_ask && need.effect != Effect::Read {
                must_ask = true;
            }
        }
        if must_ask {
            return Verdict::Ask;
        }
        Verdict::Allow(Vec::from_iter(reasons).join("+"))
    }

    /// Gives the plan back if the user must be asked.
    pub fn approve<P: Proposal>(&self, plan: P) -> Result<Approved<P>, P> {
        match self.decide(plan.needs()) {
            Verdict::Allow(reason) => Ok(Approved::new(plan, reason)),
            Verdict::Ask | Verdict::NotEnrolled => Err(plan),
        }
    }

    fn what_covers(&self, need: &Need) -> Option<String> {
        if need.effect == Effect::Read && !self.settings.ask_for_reads {
            return Some("default".to_owned());
        }
        let covers = |grant: &&Grant| grant.covers(need, &self.principal.id, self.origin);
        self.grants.iter().find(covers).map(Grant::reason)
    }
}

/// Whether an assistant can both reach the whole web and write unasked. A page that it reads can
/// then steer what it writes. `changing_actions` are those of its actions that change a vault.
pub fn is_permissive(
    principal: &Principal,
    settings: &Settings,
    grants: &[Grant],
    changing_actions: &[&'static str],
) -> bool {
    if settings.always_ask || principal.mode(settings) == Mode::Ask {
        return false;
    }
    let has = |allowed: Allowed| {
        grants.iter().any(|grant| {
            grant.assistant == principal.id
                && grant.allows == allowed
                && grant.is_for_good_and_whole()
        })
    };
    let has_effect = |effect| has(Allowed::Effect(effect));
    let changes_notes = has_effect(Effect::NoteEdit)
        || has_effect(Effect::VaultChange)
        || (has_effect(Effect::Memory) && principal.has_memory(settings));
    let changes_a_vault = changing_actions
        .iter()
        .any(|action| changes_notes || has(Allowed::Action(action)));
    has_effect(Effect::Web) && (changes_a_vault || has_effect(Effect::PluginWrite))
}

/// The answers that a request takes.
pub(crate) fn offered(needs: &[Need], settings: &Settings, is_in_a_run: bool) -> Vec<Decision> {
    let asks_each_time =
        |need: &Need| matches!(need.grantable(), Grantable::Never | Grantable::ByEnrolling);
    let can_last = !settings.always_ask && !needs.iter().any(asks_each_time);
    let is_offered = |decision: &Decision| match decision {
        Decision::Once | Decision::Deny => true,
        Decision::Run => can_last && is_in_a_run,
        Decision::Session | Decision::Always => can_last,
        Decision::Here => can_last && only_edits_notes(needs),
        Decision::Folder => can_last && folder_offer(needs).is_some(),
    };
    Decision::iter().filter(is_offered).collect()
}

pub fn only_edits_notes(needs: &[Need]) -> bool {
    needs.iter().all(|need| need.effect == Effect::NoteEdit)
}

/// The deepest folder that holds all of the edited notes, unless that is the root.
pub(crate) fn folder_offer(needs: &[Need]) -> Option<FolderOffer> {
    if !only_edits_notes(needs) {
        return None;
    }
    let mut notes = Vec::new();
    for need in needs {
        notes.push(VaultPath::parse(need.subject.as_ref()?).ok()?);
    }
    let holds_all = |folder: &VaultPath| notes.iter().all(|note| note.below(folder).is_some());
    let path = notes.first()?.parent().lineage().find(holds_all)?;
    Some(FolderOffer {
        path,
        only_adds: needs.iter().all(|need| need.only_adds),
    })
}

#[cfg(test)]
#[path = "decide_tests.rs"]
mod tests;
