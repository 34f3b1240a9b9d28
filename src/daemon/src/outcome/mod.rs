//! The step between plan and consent. It compares the vault before and after each action, and mends
//! or refuses.
//!
//! It works from the draft's [`Changes`] alone, so an action can't forget a rule, and none has a
//! check of its own.

mod anchors;
mod attachments;
mod breakage;
mod mending;
mod paths;
mod properties;
mod referrers;
mod soundness;
mod source;
mod tags;
mod transfers;

use std::collections::BTreeSet;

use itertools::Itertools;
use notes::{SettingsPlaces, TagRename, TaskSettings};
use protocol::{Error, Hint, Mode, Result};
use vault::{Changes, Draft, Handling, Plan};

use self::breakage::Breakage;
use self::mending::{Mending, Tally};
use self::properties::Keepers;
use self::referrers::Referrers;
pub use self::soundness::{check_writing, warnings_for_amended};
use crate::command::{AnyPlanner, ChangeReply, Context, Updates};
use crate::obsidian_settings::{reader, settings_places};

/// A mend is a change too: a link that stands in a heading renames the heading. This bounds such a
/// chain.
const ROUNDS: usize = 4;

/// The only way from a call to a plan, so that no plan misses the check.
#[expect(clippy::disallowed_methods, reason = "the draft has just been checked")]
pub fn plan_call(
    context: &Context,
    action: &'static str,
    planner: &dyn AnyPlanner,
) -> Result<(Plan, ChangeReply)> {
    let mut draft = Draft::new(&context.view, context.scope, context.now, action);
    let mut outcome = Outcome::new(context);
    let reply = outcome.plan(planner, &mut draft)?;
    if !context.principal.is_user() {
        attachments::count_namings(&mut draft, &mut outcome.referrers)?;
    }
    Ok((draft.finish(), reply))
}

/// Serves all the actions of one plan, and keeps what they need not find out twice.
pub struct Outcome<'a> {
    context: &'a Context<'a>,
    referrers: Referrers<'a>,
    places: Option<SettingsPlaces>,
    keepers: Keepers,
    /// For each action so far, the links that it has broken.
    breakages: Vec<Vec<Breakage>>,
}

impl<'a> Outcome<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            referrers: Referrers::new(context),
            places: None,
            keepers: Keepers::default(),
            breakages: Vec::new(),
        }
    }

    /// Plans one action, and leaves the draft whole for the next.
    pub fn plan(&mut self, planner: &dyn AnyPlanner, draft: &mut Draft) -> Result<ChangeReply> {
        let mut reply = planner.reply(draft, self.context)?;
        let mut tally = Tally::default();
        let mut changes = draft.take_changes();
        let mut own: BTreeSet<_> = changes.written.keys().cloned().collect();
        for transfer in &changes.transfers {
            own.extend([transfer.from.clone(), transfer.to.clone()]);
        }
        for round in 0..=ROUNDS {
            self.referrers.note(&changes);
            if changes.is_empty() || round == ROUNDS {
                break;
            }
            self.check(draft, &mut changes, &mut tally)?;
            changes = draft.take_changes();
        }

        if let Some(path) = reply
            .revised_file()
            .filter(|path| tally.rewritten.contains(path))
        {
            reply.set_revision(draft.revision(&path)?, draft.read(&path)?.len());
        }
        let updated = tally.rewritten.difference(&own).cloned().collect();
        let skipped = tally.skipped.into_iter().unique().collect();
        reply.set_updates(tally.referrers, Updates { updated, skipped });
        reply.warn(draft.take_warnings().into_iter().unique().collect());
        self.breakages.push(tally.breakages);
        Ok(reply)
    }

    /// A later action of a batch may have removed the links that an earlier action broke. `replies`
    /// has one reply for each call of [`Self::plan`].
    pub fn recount_broken_links(&self, draft: &mut Draft, replies: &mut [ChangeReply]) {
        breakage::recount(&self.breakages, draft, replies);
    }

    fn check(&mut self, draft: &mut Draft, changes: &mut Changes, tally: &mut Tally) -> Result<()> {
        soundness::check(draft, changes)?;
        if changes.moves_any() && changes.handling != Handling::AsGiven {
            self.check_settings(changes)?;
        }
        // In the mode plan, only the plan's own files may be written.
        if self.context.scope.mode != Mode::Agent {
            changes.handling = Handling::LeaveLinks;
        }
        let anchors = anchors::changed(draft, changes)?;
        let mut mending = Mending {
            draft,
            changes,
            tally,
        };
        paths::follow(&mut mending, &mut self.referrers)?;
        anchors::follow(&mut mending, &mut self.referrers, &anchors)?;
        for rename in &changes.tags {
            self.check_task_filter(rename)?;
            tags::follow(&mut mending, &mut self.referrers, rename)?;
        }
        for rename in &changes.properties {
            if !self
                .keepers
                .any_keeps(self.context, mending.draft, &rename.from)?
            {
                properties::follow(&mut mending, &mut self.referrers, rename)?;
            }
        }
        for transfer in &changes.transfers {
            transfers::follow(&mut mending, &mut self.referrers, transfer)?;
        }
        Ok(())
    }

    /// Without the tag that its settings name, a line is no task to the Tasks plugin.
    fn check_task_filter(&self, rename: &TagRename) -> Result<()> {
        let filter = TaskSettings::read(&reader(self.context))
            .map(|settings| settings.global_filter)
            .unwrap_or_default();
        if filter
            .strip_prefix('#')
            .is_some_and(|tag| rename.covers(tag))
        {
            return Err(Error::invalid(
                "this tag is the global filter in the settings of Tasks, which would then find no \
                 task.",
            )
            .hint(Hint::ChangeObsidianSetting));
        }
        Ok(())
    }

    /// Obsidian's settings are never written, so what they name must stay where it is.
    fn check_settings(&mut self, changes: &Changes) -> Result<()> {
        let places = self
            .places
            .get_or_insert_with(|| settings_places(self.context));
        let folders = changes.folders.iter().map(|folder| &folder.from);
        for path in folders.chain(changes.origins.values()) {
            if let Some(place) = places.at_or_below(path) {
                return Err(Error::invalid(format!(
                    "\"{path}\" is or holds {place}, which would still name the old path."
                ))
                .hint(Hint::ChangeObsidianSetting));
            }
        }
        Ok(())
    }
}
