//! Whether a call goes ahead, asks, or is refused. No I/O.

use std::collections::BTreeSet;

use protocol::{Decision, Effect, FolderOffer, Grantable, Mode, Settings, USER, VaultPath};
use strum::IntoEnumIterator;

use crate::approved::{Approved, Proposal};
use crate::grant::{Grant, Origin};
use crate::need::Need;
use crate::principal::Principal;

#[must_use]
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With who or what allows it.
    Allow(String),
    Ask,
    NotEnrolled,
}

/// All that the decision on one call depends on.
pub struct Policy<'a> {
    pub settings: &'a Settings,
    pub principal: &'a Principal,
    pub grants: &'a [Grant],
    pub origin: Origin<'a>,
}

impl Policy<'_> {
    pub fn decide(&self, needs: &[Need]) -> Verdict {
        if self.principal.is_user() {
            return Verdict::Allow(USER.to_owned());
        }
        let mut reasons = BTreeSet::new();
        let mut asks = false;
        for need in needs {
            match self.cover(need) {
                None if need.effect.grantable() == Grantable::ByEnrolling => {
                    return Verdict::NotEnrolled;
                }
                Some(reason) if !self.settings.always_ask || need.effect == Effect::Read => {
                    _ = reasons.insert(reason)
                }
                _ => asks = true,
            }
        }
        if asks {
            Verdict::Ask
        } else {
            Verdict::Allow(Vec::from_iter(reasons).join("+"))
        }
    }

    /// Gives the plan back if the user must be asked.
    pub fn approve<P: Proposal>(&self, plan: P) -> Result<Approved<P>, P> {
        match self.decide(plan.needs()) {
            Verdict::Allow(reason) => Ok(Approved::new(plan, reason)),
            Verdict::Ask | Verdict::NotEnrolled => Err(plan),
        }
    }

    /// With both the web and writing unasked, a page that the assistant reads can steer what it
    /// writes.
    pub fn is_permissive(&self, changing_actions: impl IntoIterator<Item = &'static str>) -> bool {
        let allows = |need: Need| matches!(self.decide(&[need]), Verdict::Allow(_));
        let writes = |action| {
            let remembers = Need {
                only_adds: true,
                ..Need::of(Effect::Memory, action)
            };
            [Effect::NoteEdit, Effect::VaultChange]
                .into_iter()
                .any(|effect| allows(Need::of(effect, action)))
                || (self.principal.has_memory(self.settings) && allows(remembers))
        };
        self.principal.mode(self.settings) != Mode::Ask
            && allows(Need::outside(Effect::Web, String::new()))
            && (changing_actions.into_iter().any(writes)
                || allows(Need::outside(Effect::PluginWrite, String::new())))
    }

    /// What lets this need through without asking, if anything does.
    fn cover(&self, need: &Need) -> Option<String> {
        let Self {
            settings,
            principal,
            grants,
            origin,
        } = *self;
        let effect = need.effect;
        let by_settings = principal.is_served_by_settings(origin.vault.map(|it| &*it.name));
        if effect == Effect::Read && !settings.ask_for_reads {
            return Some("default".to_owned());
        }
        if need.grantable() == Grantable::Never {
            let may_add = principal.profile.memory_additions
                || (by_settings && settings.allow_memory_additions);
            return (effect == Effect::Memory && need.only_adds && may_add)
                .then(|| "memory-additions".to_owned());
        }
        if by_settings && effect.can_be_auto_approved() && settings.auto_approves(effect) {
            return Some("auto-approve".to_owned());
        }
        if by_settings && need.action.is_some_and(|action| settings.allows(action)) {
            return Some("allowed-action".to_owned());
        }
        let grant = grants
            .iter()
            .find(|grant| grant.covers(need, &principal.id, origin));
        grant.map(|grant| format!("grant:{}", grant.reach.decision()))
    }
}

/// The answers that a request takes.
pub(crate) fn offered(needs: &[Need], settings: &Settings, in_a_run: bool) -> Vec<Decision> {
    let lasting =
        |need: &Need| !matches!(need.grantable(), Grantable::Never | Grantable::ByEnrolling);
    let can_last = !settings.always_ask && needs.iter().all(lasting);
    let is_offered = |decision: &Decision| match decision {
        Decision::Once | Decision::Deny => true,
        Decision::Run => can_last && in_a_run,
        Decision::Session | Decision::Always => can_last,
        Decision::Here => can_last && needs.iter().all(|need| need.effect == Effect::NoteEdit),
        Decision::Folder => can_last && folder_offer(needs).is_some(),
    };
    Decision::iter().filter(is_offered).collect()
}

/// The deepest folder that holds all of the edited notes, unless that is the root.
pub(crate) fn folder_offer(needs: &[Need]) -> Option<FolderOffer> {
    let note = |need: &Need| {
        VaultPath::parse(
            need.subject
                .as_ref()
                .filter(|_| need.effect == Effect::NoteEdit)?,
        )
        .ok()
    };
    let notes: Vec<VaultPath> = needs.iter().map(note).collect::<Option<_>>()?;
    let path = notes
        .first()?
        .parent()
        .lineage()
        .find(|folder| notes.iter().all(|note| note.below(folder).is_some()))?;
    Some(FolderOffer {
        path,
        only_adds: needs.iter().all(|need| need.only_adds),
    })
}

#[cfg(test)]
#[path = "decide_tests.rs"]
mod tests;
