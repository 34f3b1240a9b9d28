//! A page that slides over the main view, with a way back.

use std::rc::Rc;

use adw::prelude::*;
use protocol::text;

use crate::shell::Shell;
use crate::ui::{self, Children, Deck};

pub struct Subpage {
    pub widget: gtk::Box,
    pub header: adw::HeaderBar,
    pub back: gtk::Button,
    title: adw::WindowTitle,
    deck: Rc<Deck>,
}

impl Subpage {
    pub fn new(shell: &Shell, children: Children) -> Self {
        let title = adw::WindowTitle::new("", "");
        let header = adw::HeaderBar::builder().title_widget(&title).build();
        let back = ui::icon_button("go-previous-symbolic", tr!("Back"));
        header.pack_start(&back);
        let widget = ui::column(0, children);
        widget.prepend(&header);
        let pressed = back.clone();
        ui::shortcut(&widget, "<Alt>Left", move || pressed.emit_clicked());
        ui::silence_while_unmapped(&widget);
        shell.deck.widget.add_child(&widget);
        Self {
            widget,
            header,
            back,
            title,
            deck: shell.deck.clone(),
        }
    }

    /// For a page that loses nothing when it is left: Back and Escape just leave.
    pub fn passing(shell: &Rc<Shell>, children: Children) -> Self {
        let page = Self::new(shell, children);
        ui::on_click(&page.back, shell, async |shell| shell.go_back());
        let back = page.back.clone();
        ui::shortcut(&page.widget, "Escape", move || back.emit_clicked());
        page
    }

    pub fn retitle(&self, title: &str, subtitle: &str) {
        self.title
            .set_title(&text::printable_line(&text::shorten(title, 200)));
        self.title
            .set_subtitle(&text::printable_line(&text::shorten(subtitle, 200)));
    }

    /// The focus starts on Back, where a key meant for something else does no harm.
    pub fn enter(&self) {
        self.deck.enter(&self.widget);
        self.back.grab_focus();
    }

    pub fn is_open(&self) -> bool {
        self.deck
            .widget
            .visible_child()
            .is_some_and(|child| child == self.widget)
    }
}
