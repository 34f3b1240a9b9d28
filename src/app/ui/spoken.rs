//! What a screen reader is told.

use adw::prelude::*;
use gtk::accessible::{Property, State};

use crate::values::text;

pub fn name(widget: &impl IsA<gtk::Accessible>, spoken: &str) {
    widget.reset_relation(gtk::AccessibleRelation::LabelledBy);
    widget.update_property(&[Property::Label(&text::printable_line(spoken))]);
}

pub fn describe(widget: &impl IsA<gtk::Accessible>, spoken: &str) {
    widget.reset_relation(gtk::AccessibleRelation::DescribedBy);
    widget.update_property(&[Property::Description(&text::printable_line(spoken))]);
}

/// The focus lands on the button inside, so that needs the name too.
pub fn name_menu(menu: &gtk::MenuButton, purpose: &str) {
    menu.set_tooltip_text(Some(purpose));
    menu.first_child().inspect(|inner| name(inner, purpose));
}

/// `AdwViewStack` leaves its hidden pages in the tree that screen readers walk.
pub fn silence_while_unmapped(page: &gtk::Box) {
    page.update_state(&[State::Hidden(true)]);
    page.connect_map(|page| page.update_state(&[State::Hidden(false)]));
    page.connect_unmap(|page| page.update_state(&[State::Hidden(true)]));
}
