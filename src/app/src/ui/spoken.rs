//! What a screen reader is told.

use adw::prelude::*;
use gtk::accessible::{Property, State};
use protocol::text;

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
    name(menu, purpose);
    menu.first_child().inspect(|inner| name(inner, purpose));
}

/// Stacks leave their hidden pages in the tree that screen readers walk.
pub fn silence_while_unmapped(page: &(impl IsA<gtk::Widget> + IsA<gtk::Accessible>)) {
    page.update_state(&[State::Hidden(true)]);
    page.connect_map(|page| page.update_state(&[State::Hidden(false)]));
    page.connect_unmap(|page| page.update_state(&[State::Hidden(true)]));
}

/// The widgets of one type that the toolkit has built inside `widget`.
pub fn parts_of<W: IsA<gtk::Widget>>(widget: &impl IsA<gtk::Widget>) -> Vec<W> {
    let children = std::iter::successors(widget.first_child(), WidgetExt::next_sibling);
    children
        .flat_map(|child| {
            child
                .downcast()
                .map_or_else(|other| parts_of(&other), |part| vec![part])
        })
        .collect()
}
