//! The buttons for the decisions on offer, and the time left to press one.

use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use gtk::glib;
use jiff::Timestamp;
use protocol::{Decision, Effect, FolderOffer, OpenRequest, text};

use crate::ui::{self, words};

pub struct Answers {
    pub widget: gtk::Box,
    allow: gtk::Button,
    further: gtk::MenuButton,
}

impl Answers {
    pub fn new<P: 'static>(
        request: &OpenRequest,
        page: &Rc<P>,
        answer: impl AsyncFn(&Rc<P>, Decision) + Clone + 'static,
    ) -> Self {
        let connect = |button: &gtk::Button, decision: Decision| {
            let answer = answer.clone();
            ui::on_click(button, page, async move |page| answer(page, decision).await);
            ui::describe(button, &request.summary);
        };
        let deny = ui::button(tr!("Deny"), &[]);
        let allow = ui::button(tr!("Allow Once"), &["suggested-action"]);
        connect(&deny, Decision::Deny);
        connect(&allow, Decision::Once);
        let choices = ui::column(0, &[]);
        let popover = gtk::Popover::builder()
            .child(&choices)
            .css_classes(["background", "choices"])
            .build();
        for decision in &request.decisions {
            let Some((title, reach)) = lasting(*decision, request) else {
                continue;
            };
            let lines = [
                ui::label(&title, &[]),
                ui::label(reach, &["caption", "dim-label"]),
            ];
            lines.iter().for_each(|line| line.set_max_width_chars(36));
            let choice = gtk::Button::builder().css_classes(["flat"]).build();
            choice.set_child(Some(&ui::column(
                2,
                &lines.each_ref().map(Cast::upcast_ref),
            )));
            ui::name(&choice, &title);
            connect(&choice, *decision);
            let popover = popover.downgrade();
            choice.connect_clicked(move |_| _ = popover.upgrade().map(|popover| popover.popdown()));
            choices.append(&choice);
        }
        let further = gtk::MenuButton::builder()
            .popover(&popover)
            .css_classes(["suggested-action"])
            .build();
        ui::name_menu(&further, tr!("Allow for Longer"));
        let allowing = ui::line(0, &[allow.upcast_ref()]);
        allowing.add_css_class("linked");
        if choices.first_child().is_some() {
            allowing.append(&further);
        }
        allow.set_hexpand(true);
        let widget = ui::line(6, &[deny.upcast_ref(), allowing.upcast_ref()]);
        widget.set_hexpand(false);
        Self {
            widget,
            allow,
            further,
        }
    }

    /// An amended request can only be allowed once, and one with nothing left only denied.
    pub fn show_amended(&self, amended: bool, anything_left: bool) {
        let title = if amended {
            tr!("Allow as Amended")
        } else {
            tr!("Allow Once")
        };
        self.allow.set_label(title);
        ui::name(&self.allow, title);
        self.allow.set_sensitive(anything_left);
        self.further.set_sensitive(!amended);
    }
}

/// The name of a decision that outlasts its request, and what it covers.
fn lasting(decision: Decision, request: &OpenRequest) -> Option<(String, &'static str)> {
    let always = match request.effects.as_slice() {
        [Effect::Web] => tr!("This host, until you revoke it"),
        [Effect::Script] => tr!("This script, until you revoke it"),
        _ => tr!("All of this kind, until you revoke it"),
    };
    let (title, reach) = match decision {
        Decision::Once | Decision::Deny => return None,
        Decision::Run => (
            tr!("Allow for This Task"),
            tr!("Until the assistant finishes it"),
        ),
        Decision::Session => (
            tr!("Allow for This Session"),
            tr!("Until the assistant disconnects"),
        ),
        Decision::Folder => return request.folder.as_ref().map(in_folder),
        Decision::Here => (tr!("Always Allow Here"), tr!("Edits to just these notes")),
        Decision::Always => (tr!("Always Allow"), always),
    };
    Some((title.to_owned(), reach))
}

fn in_folder(offer: &FolderOffer) -> (String, &'static str) {
    let folder = text::printable_line(&text::shorten(offer.path.as_str(), 80));
    match offer.only_adds {
        true => (
            tr!("Always Allow Adding to “{folder}”", folder = folder),
            tr!("New notes and appends. Rewriting still asks"),
        ),
        false => (
            tr!("Always Allow Edits in “{folder}”", folder = folder),
            tr!("Any note in this folder and below it"),
        ),
    }
}

/// Counts down for as long as the label lives.
pub fn countdown(expires_at: Option<Timestamp>) -> gtk::Label {
    let label = ui::tag("", &["dim-label", "numeric"]);
    let Some(expires_at) = expires_at else {
        return label;
    };
    let ticking = label.downgrade();
    let tick = move || {
        let Some(label) = ticking.upgrade() else {
            return glib::ControlFlow::Break;
        };
        label.set_text(&words::countdown(
            expires_at.as_second() - Timestamp::now().as_second(),
        ));
        glib::ControlFlow::Continue
    };
    let _ = tick();
    glib::timeout_add_local(Duration::from_secs(1), tick);
    label
}
