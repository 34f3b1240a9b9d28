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
    if let Some(inner) = menu.first_child() {
        name(&inner, purpose);
    }
}

/// libadwaita names a toast's button like "Undo Undo", and its close button not at all.
pub fn name_toast_buttons(overlay: &adw::ToastOverlay) {
    let content = overlay.child();
    for child in std::iter::successors(overlay.first_child(), WidgetExt::next_sibling) {
        if Some(&child) == content.as_ref() {
            continue;
        }
        for button in parts_of::<gtk::Button>(&child) {
            name(&button, button.label().as_deref().unwrap_or(tr!("Dismiss")));
        }
    }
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
    let mut parts = Vec::new();
    for child in children {
        match child.downcast::<W>() {
            Ok(part) => parts.push(part),
            Err(other) => parts.extend(parts_of(&other)),
        }
    }
    parts
}
