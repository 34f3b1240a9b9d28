//! One request in the list: who asks, for what, and the answers.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{Effect, OpenRequest, VaultPath, text};

use super::answers::{self, Answers};
use super::{RequestsPage, reply};
use crate::diff::{Lines, Tally};
use crate::ui::{self, Notice, words};

const PATHS_SHOWN: usize = 4;
const WARNINGS_SHOWN: usize = 5;
const WARNING_CHARS: usize = 300;

pub fn build(page: &Rc<RequestsPage>, request: &OpenRequest) -> gtk::ListBoxRow {
    let asker = text::printable_line(&client::words::asker(request));
    let summary = text::printable_line(&request.in_words());
    let who = ui::label(&asker, &[]);
    who.set_hexpand(true);
    let top = ui::line(12, &[&who, &answers::countdown(request.expires_at)]);
    let content = ui::column(8, &[&top, &ui::label(&summary, &["title-4"])]);
    if let Some(meaning) = &request.meaning {
        for detail in meaning.details() {
            content.append(&ui::label(&text::printable_line(&detail), &[]));
        }
    }
    if !request.paths.is_empty() {
        content.append(&ui::label(&paths(request), &["caption", "dim-label"]));
    }
    let notice = Notice::new();
    notice.show(&warnings(request));
    content.append(&notice.widget);
    content.append(&bottom_line(page, request));

    let row = gtk::ListBoxRow::builder()
        .child(&content)
        .activatable(false)
        .css_classes(["card"])
        .build();
    ui::name(&row, &format!("{asker}: {summary}"));
    row
}

/// Whether the request removes text that its card doesn't show.
pub fn needs_review(request: &OpenRequest) -> bool {
    request
        .meaning
        .as_ref()
        .is_some_and(|meaning| !meaning.tells_all_removed)
}

/// One warning to a line.
pub fn warnings(request: &OpenRequest) -> String {
    let line = |warning: &String| {
        text::printable_line(&text::shorten(&words::sentence(warning), WARNING_CHARS))
    };
    words::first_few(request.warnings.iter().map(line), WARNINGS_SHOWN)
}

fn bottom_line(page: &Rc<RequestsPage>, request: &OpenRequest) -> gtk::Box {
    let bottom = ui::line(6, &[&size_and_effects(request)]);
    let answered = request.clone();
    let answers = Answers::new(request, page, async move |page, decision| {
        reply::send(&page.shell, &answered, decision, Vec::new()).await;
    });
    if request.meaning.is_some() {
        let review = ui::button(tr!("Review"), &[]);
        ui::describe(&review, &request.in_words());
        let id = request.id.clone();
        ui::on_click(&review, page, async move |page| page.review(&id));
        if needs_review(request) {
            review.add_css_class("suggested-action");
            answers.stop_suggesting();
        }
        bottom.append(&review);
    }
    bottom.append(&answers.widget);
    bottom.set_margin_top(4);
    ui::stack_when_narrow(&bottom);
    bottom
}

fn size_and_effects(request: &OpenRequest) -> gtk::Box {
    let tally = Tally::new("heading");
    tally.show(Lines {
        added: request.added,
        removed: request.removed,
    });
    let line = ui::line(6, &[&tally.widget]);
    for effect in &request.effects {
        let classes: &[&str] = match effect {
            // The summary tells of these, and more exactly.
            Effect::NoteEdit | Effect::VaultChange => continue,
            Effect::Memory | Effect::HighRisk | Effect::Settings | Effect::SelfModify => {
                &["tag", "caption", "warning"]
            }
            _ => &["tag", "caption"],
        };
        line.append(&ui::label(words::effect(*effect), classes));
    }
    line.set_valign(gtk::Align::Center);
    line.set_hexpand(true);
    line
}

fn paths(request: &OpenRequest) -> String {
    let line = |path: &VaultPath| text::printable_line(&text::shorten(path.as_str(), 200));
    words::first_few(request.paths.iter().map(line), PATHS_SHOWN)
}
