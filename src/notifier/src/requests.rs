//! What the notifications of open requests say, and which answers they offer.

use client::words;
use protocol::{Decision, Effect, OpenRequest, Summary};

use super::button::Button;
use super::notice::{Abilities, Notice};

const SUMMARY_ROWS: usize = 4;
const WARNING_ROWS: usize = 3;
/// The least that the warnings get, if there are any.
const ROWS_KEPT_FOR_WARNINGS: usize = 2;
const ROWS_KEPT_FOR_REACH: usize = 2;

/// One request, as its notification shows it.
pub struct Single<'a> {
    pub request: &'a OpenRequest,
    /// Why it is shown again, or how it differs from its twin.
    pub remark: Option<&'a str>,
    /// The same task has just asked for something else.
    pub is_follow_up: bool,
}

impl Single<'_> {
    pub fn notice(&self, abilities: Abilities) -> Notice {
        let request = self.request;
        let mut notice = begin(&words::asker(request), self.remark, abilities);
        let shows_summary = notice.add_start(&request.in_words(), SUMMARY_ROWS);
        let mut tells_all_removed = true;
        if let Some(summary) = &request.meaning {
            let shows_removal = self.add_details(&mut notice, summary);
            let shows_all = shows_summary && shows_removal;
            tells_all_removed = summary.tells_all_removed && (shows_all || summary.removed == 0);
        }
        let shows_warnings = add_warnings(&mut notice, &request.warnings);
        let hides_a_risk = !shows_warnings && request.effects.contains(&Effect::HighRisk);

        notice.buttons = vec![Button::Review, Button::Deny];
        if tells_all_removed && !hides_a_risk {
            if self.is_follow_up {
                offer_longer(&mut notice, request);
            }
            notice.buttons.push(Button::Allow);
            notice.buttons.truncate(abilities.most_buttons);
        } else {
            notice.add_whole(&[tr!("Review it to see all that it does").to_owned()], 0);
        }
        notice.add_paths(&request.paths);
        notice
    }

    /// Returns whether the removed text is shown. The added text gives way to the reach of a longer
    /// answer, and both give way to the warnings.
    fn add_details(&self, notice: &mut Notice, summary: &Summary) -> bool {
        let details = summary.details();
        let (removal, addition) = details.split_at(usize::from(has_removal_in_details(summary)));
        let mut spare_rows = 0;
        if !self.request.warnings.is_empty() {
            spare_rows += ROWS_KEPT_FOR_WARNINGS;
        }
        if !notice.add_whole(removal, spare_rows) {
            return false;
        }
        if self.is_follow_up {
            spare_rows += ROWS_KEPT_FOR_REACH;
        }
        notice.add_whole(addition, spare_rows);
        true
    }
}

/// Stands for all open requests. It offers to allow them only if it tells each in full.
pub fn queue(open: &[OpenRequest], remark: Option<&str>, abilities: Abilities) -> Notice {
    let askers: Vec<String> = open.iter().map(words::asker_name).collect();
    let is_like_first = |(request, asker): (&OpenRequest, &String)| {
        *asker == askers[0] && request.vault == open[0].vault
    };
    let has_one_asker = open.iter().zip(&askers).all(is_like_first);
    let title = match askers.first() {
        Some(asker) if has_one_asker => tr_count!(
            "{name} has {count} request waiting",
            "{name} has {count} requests waiting",
            open.len(),
            name = asker
        ),
        _ => tr_count!(
            "{count} request is waiting",
            "{count} requests are waiting",
            open.len()
        ),
    };
    let line = |(request, asker): (&OpenRequest, &String)| {
        let summary = request.in_words();
        match &request.vault_title {
            _ if has_one_asker => summary,
            Some(vault) => {
                tr!(
                    "{name}, in {vault}: {summary}",
                    name = asker,
                    vault = vault,
                    summary = summary
                )
            }
            None => tr!("{name}: {summary}", name = asker, summary = summary),
        }
    };
    let lines: Vec<String> = open.iter().zip(&askers).map(line).collect();

    let mut notice = begin(&title, remark, abilities);
    notice.buttons = vec![Button::Review, Button::DenyAll];
    if !notice.add_whole(&lines, 0) {
        add_first_few(&mut notice, &lines);
    } else if open.iter().all(is_told_by_one_line) {
        notice.buttons.push(Button::AllowAll);
    }
    notice
}

fn begin(title: &str, remark: Option<&str>, abilities: Abilities) -> Notice {
    let hint = tr!("To answer, open Jarvis Vault or run “jarvis-vault watch”.");
    let mut notice = Notice::new(title).with_hint(hint, abilities);
    if let Some(remark) = remark {
        notice.add_start(remark, 2);
    }
    notice
}

fn has_removal_in_details(summary: &Summary) -> bool {
    summary
        .excerpt
        .as_ref()
        .is_some_and(|excerpt| !excerpt.removes.is_empty())
}

fn is_told_by_one_line(request: &OpenRequest) -> bool {
    let tells_all_removed =
        |summary: &Summary| summary.tells_all_removed && !has_removal_in_details(summary);
    request.meaning.as_ref().is_none_or(tells_all_removed) && request.warnings.is_empty()
}

fn add_first_few(notice: &mut Notice, lines: &[String]) {
    let shown = lines.len().min(notice.free_rows().saturating_sub(1));
    for line in &lines[..shown] {
        notice.add_start(line, 1);
    }
    if shown < lines.len() {
        notice.add_line(&tr_count!(
            "And {count} more",
            "And {count} more",
            lines.len() - shown
        ));
    }
}

/// Returns whether it shows at least the start of each.
fn add_warnings(notice: &mut Notice, warnings: &[String]) -> bool {
    for (position, warning) in warnings.iter().enumerate() {
        let left = warnings.len() - position;
        // A later warning keeps one row, if only to be counted.
        let rows = notice.free_rows().saturating_sub(usize::from(left > 1));
        if rows == 0 {
            notice.add_line(&tr_count!(
                "{count} more warning",
                "{count} more warnings",
                left
            ));
            return false;
        }
        notice.add_start(
            &tr!("Warning: {warning}", warning = warning),
            rows.min(WARNING_ROWS),
        );
    }
    true
}

/// With three buttons, a task costs two answers: the first request is allowed once, and the second
/// for the rest of the task. The answer is offered only where the body can say how far it reaches.
fn offer_longer(notice: &mut Notice, request: &OpenRequest) {
    let (button, decision) = if request.decisions.contains(&Decision::Run) {
        (Button::AllowRun, Decision::Run)
    } else if request.decisions.contains(&Decision::Session) {
        (Button::AllowSession, Decision::Session)
    } else {
        return;
    };
    let Some(answer) = words::longer_answer(decision, request) else {
        return;
    };
    let line = tr!(
        "{answer}: {reach}",
        answer = button.label(),
        reach = answer.reach
    );
    if notice.add_whole(&[line], 0) {
        notice.buttons.push(button);
    }
}
