//! A warning that stays in view while its cause lasts.

use adw::prelude::*;
use protocol::text;

pub struct Notice {
    pub widget: gtk::Box,
    message: gtk::Label,
}

impl Notice {
    pub fn new() -> Self {
        let widget = gtk::Box::builder()
            .spacing(12)
            .accessible_role(gtk::AccessibleRole::Alert)
            .visible(false)
            .build();
        widget.set_hexpand(false);
        let message = super::label("", &[]);
        message.set_hexpand(true);
        widget.add_css_class("notice");
        widget.append(&super::icon("dialog-warning-symbolic", &["warning"]));
        widget.append(&message);
        Self { widget, message }
    }

    /// An empty message hides it.
    pub fn show(&self, message: &str) {
        self.message.set_text(&text::printable(message));
        self.widget.set_visible(!message.is_empty());
    }
}
