//! The buttons for the decisions on offer, and the time left to press one.

use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use client::words::{LongerAnswer, longer_answer};
use gtk::glib;
use jiff::Timestamp;
use protocol::{Decision, OpenRequest};

use crate::ui::{self, words};

const SUGGESTED: &str = "suggested-action";
const CHOICE_CHARS: i32 = 32;

pub struct Answers {
    pub widget: gtk::Box,
    allow: gtk::Button,
    longer: gtk::MenuButton,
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
        };
        let deny = ui::button(tr!("Deny"), &[]);
        let allow = ui::button(tr!("Allow Once"), &[SUGGESTED]);
        for (button, decision) in [(&deny, Decision::Deny), (&allow, Decision::Once)] {
            connect(button, decision);
            ui::describe(button, &request.in_words());
        }

        let choices = ui::column(0, &[]);
        let popover = gtk::Popover::builder()
            .child(&choices)
            .css_classes(["background", "choices"])
            .build();
        for decision in &request.decisions {
            if let Some(wording) = longer_answer(*decision, request) {
                let choice = choice_button(&wording, &popover);
                connect(&choice, *decision);
                choices.append(&choice);
            }
        }
        let longer = gtk::MenuButton::builder()
            .popover(&popover)
            .css_classes([SUGGESTED])
            .build();
        ui::name_menu(&longer, tr!("Allow for Longer"));

        let allowing = ui::line(0, &[&allow]);
        allowing.add_css_class("linked");
        if choices.first_child().is_some() {
            allowing.append(&longer);
        }
        allow.set_hexpand(true);
        let widget = ui::line(6, &[&deny, &allowing]);
        widget.set_hexpand(false);
        Self {
            widget,
            allow,
            longer,
        }
    }

    /// For a request that should be reviewed before it is allowed.
    pub fn stop_suggesting(&self) {
        self.allow.remove_css_class(SUGGESTED);
        self.longer.remove_css_class(SUGGESTED);
    }

    /// An amended request can only be allowed once. With no file left, it can only be denied.
    pub fn show_amended(&self, amended: bool, anything_left: bool) {
        let title = if amended {
            tr!("Allow as Amended")
        } else {
            tr!("Allow Once")
        };
        self.allow.set_label(title);
        ui::name(&self.allow, title);
        self.allow.set_sensitive(anything_left);
        self.longer.set_sensitive(!amended);
    }
}

/// A longer answer, with how far it reaches under its title.
fn choice_button(wording: &LongerAnswer, popover: &gtk::Popover) -> gtk::Button {
    let title = ui::label(&wording.title, &[]);
    let reach = ui::label(&wording.reach, &["caption", "dim-label"]);
    // A popover cuts off wrapped text unless the width of the text is fixed.
    for label in [&title, &reach] {
        label.set_width_chars(CHOICE_CHARS);
        label.set_max_width_chars(CHOICE_CHARS);
    }
    let button = gtk::Button::builder()
        .css_classes(["flat"])
        .child(&ui::column(2, &[&title, &reach]))
        .build();
    ui::name(&button, &wording.title);
    ui::describe(&button, &wording.reach);
    let popover = popover.downgrade();
    button.connect_clicked(move |_| {
        if let Some(popover) = popover.upgrade() {
            popover.popdown();
        }
    });
    button
}

/// Counts down for as long as the label lives.
pub fn countdown(expires_at: Option<Timestamp>) -> gtk::Label {
    let label = ui::tag("", &["dim-label", "numeric"]);
    let Some(expires_at) = expires_at else {
        return label;
    };
    let time_left = move || words::countdown(expires_at.as_second() - Timestamp::now().as_second());
    label.set_text(&time_left());
    let weak_label = label.downgrade();
    glib::timeout_add_local(Duration::from_secs(1), move || {
        let Some(label) = weak_label.upgrade() else {
            return glib::ControlFlow::Break;
        };
        label.set_text(&time_left());
        glib::ControlFlow::Continue
    });
    label
}
