//! One request in the list: who asks, for what, and the answers.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{Effect, OpenRequest, VaultPath, text};

use super::answers::{self, Answers};
use super::{RequestsPage, reply};
use crate::ui::{self, Notice, words};

const PATHS_SHOWN: usize = 4;
const WARNINGS_SHOWN: usize = 5;
const WARNING_CHARS: usize = 300;

pub fn build(page: &Rc<RequestsPage>, request: &OpenRequest) -> gtk::ListBoxRow {
    let who = ui::label(&asker(request), &["dim-label"]);
    who.set_hexpand(true);
    let top = ui::line(
        12,
        &[
            who.upcast_ref(),
            answers::countdown(request.expires_at).upcast_ref(),
        ],
    );
    let summary = ui::label(&text::printable_line(&request.summary), &["heading"]);
    let content = ui::column(8, &[top.upcast_ref(), summary.upcast_ref()]);
    if request.paths.len() > 1 {
        content.append(&ui::label(&paths(request), &["caption", "dim-label"]));
    }
    let notice = Notice::new();
    notice.show(&warnings(request));
    content.append(&notice.widget);
    let effects = ui::line(6, &[]);
    for effect in &request.effects {
        let grave = matches!(
            effect,
            Effect::Memory | Effect::HighRisk | Effect::Settings | Effect::SelfModify
        );
        let classes: &[&str] = if grave {
            &["tag", "caption", "warning"]
        } else {
            &["tag", "caption"]
        };
        effects.append(&ui::label(words::effect(*effect), classes));
    }
    effects.set_valign(gtk::Align::Center);
    effects.set_hexpand(true);

    let id = request.id.clone();
    let answers = Answers::new(request, page, async move |page, decision| {
        reply::send(&page.shell, &id, decision, Vec::new()).await;
    });
    let bottom = ui::line(6, &[effects.upcast_ref()]);
    if request.effects.iter().any(|effect| changes_files(*effect)) {
        let review = ui::button(tr!("Review"), &[]);
        let id = request.id.clone();
        ui::describe(&review, &request.summary);
        ui::on_click(&review, page, async move |page| page.review(&id));
        bottom.append(&review);
    }
    bottom.append(&answers.widget);
    bottom.set_margin_top(4);
    ui::stack_when_narrow(&bottom);
    content.append(&bottom);

    let row = gtk::ListBoxRow::builder()
        .child(&content)
        .activatable(false)
        .css_classes(["card"])
        .build();
    ui::name(&row, &format!("{}: {}", asker(request), request.summary));
    row
}

pub fn asker(request: &OpenRequest) -> String {
    let program = if request.program.is_empty() {
        &request.caller
    } else {
        &request.program
    };
    let name = text::printable_line(&words::assistant(&request.assistant, program));
    match &request.vault {
        Some(vault) => tr!(
            "From {name}, in the vault “{vault}”",
            name = name,
            vault = vault
        ),
        None => tr!("From {name}", name = name),
    }
}

/// One to a line.
pub fn warnings(request: &OpenRequest) -> String {
    let line = |warning: &String| {
        text::printable_line(&text::shorten(&words::sentence(warning), WARNING_CHARS))
    };
    words::first_few(request.warnings.iter().map(line), WARNINGS_SHOWN)
}

fn changes_files(effect: Effect) -> bool {
    matches!(
        effect,
        Effect::NoteEdit | Effect::VaultChange | Effect::Memory | Effect::HighRisk
    )
}

fn paths(request: &OpenRequest) -> String {
    let line = |path: &VaultPath| text::printable_line(&text::shorten(path.as_str(), 200));
    words::first_few(request.paths.iter().map(line), PATHS_SHOWN)
}
