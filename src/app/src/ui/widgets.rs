//! Labels, rows, buttons and fields.

use std::rc::Rc;

use adw::prelude::*;
use gtk::{glib, pango};
use protocol::{EntryKind, text};

use super::{name, on_click, starter};

/// Keeps a row readable when a caller fills a name or a summary with kilobytes.
const ROW_CHARS: usize = 400;

pub fn label(words: &str, classes: &[&str]) -> gtk::Label {
    let label = gtk::Label::builder()
        .wrap(true)
        .wrap_mode(pango::WrapMode::WordChar)
        .xalign(0.0)
        .build();
    label.set_text(&text::printable(words));
    for class in classes {
        label.add_css_class(class);
    }
    label
}

/// A word or two that never wrap.
pub fn tag(words: &str, classes: &[&str]) -> gtk::Label {
    let tag = label(words, classes);
    tag.set_wrap(false);
    tag.set_valign(gtk::Align::Center);
    tag
}

pub fn row(title: &str, subtitle: &str) -> adw::ActionRow {
    let row = adw::ActionRow::builder().use_markup(false).build();
    retitle(&row, title, subtitle);
    row
}

pub fn retitle(row: &adw::ActionRow, title: &str, subtitle: &str) {
    row.set_title(&text::printable_line(&text::shorten(title, ROW_CHARS)));
    row.set_subtitle(&text::printable(&text::shorten(subtitle, ROW_CHARS)));
}

/// A row that leads somewhere, as its closing icon shows.
pub fn link_row<P: 'static>(
    row: adw::ActionRow,
    sign: &str,
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) -> adw::ActionRow {
    row.set_activatable(true);
    row.add_suffix(&icon(sign, &[]));
    let start = starter(page, work);
    row.connect_activated(move |_| start());
    row
}

/// A row that ends in a button.
pub fn button_row<P: 'static>(
    row: adw::ActionRow,
    verb: &'static str,
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) -> adw::ActionRow {
    let button = button(verb, &[]);
    // A screen reader hears the row's title with the verb.
    name(&button, &format!("{verb} {}", row.title()));
    on_click(&button, page, work);
    row.add_suffix(&button);
    row
}

/// A rounded button in the middle of a page.
pub fn pill(words: &'static str, classes: &[&str]) -> gtk::Button {
    let pill = button(words, classes);
    pill.add_css_class("pill");
    pill.set_halign(gtk::Align::Center);
    pill
}

/// A label for the middle of a page.
pub fn centered(words: &str, classes: &[&str]) -> gtk::Label {
    let label = label(words, classes);
    label.set_xalign(0.5);
    label.set_justify(gtk::Justification::Center);
    label
}

pub fn entry(purpose: &str, placeholder: &str) -> gtk::Entry {
    let entry = gtk::Entry::builder()
        .placeholder_text(placeholder)
        .hexpand(true)
        .truncate_multiline(true)
        .build();
    name(&entry, purpose);
    entry
}

/// Decoration: the text beside it says the same.
pub fn icon(name: &str, classes: &[&str]) -> gtk::Image {
    let image = gtk::Image::builder()
        .icon_name(name)
        .accessible_role(gtk::AccessibleRole::Presentation)
        .build();
    image.set_css_classes(classes);
    image
}

pub fn file_icon(kind: EntryKind) -> gtk::Image {
    let name = if kind == EntryKind::Folder {
        "folder-symbolic"
    } else {
        "text-x-generic-symbolic"
    };
    icon(name, &[])
}

/// An underscore marks the access key.
pub fn button(words: &'static str, classes: &[&str]) -> gtk::Button {
    let button = gtk::Button::builder()
        .label(words)
        .use_underline(true)
        .valign(gtk::Align::Center)
        .build();
    for class in classes {
        button.add_css_class(class);
    }
    name(&button, &words.replace('_', ""));
    button
}

pub fn icon_button(icon: &str, purpose: &str) -> gtk::Button {
    let button = gtk::Button::builder()
        .icon_name(icon)
        .tooltip_text(purpose)
        .valign(gtk::Align::Center)
        .build();
    button.add_css_class("flat");
    name(&button, purpose);
    button
}

pub fn explain(status: &adw::StatusPage, icon: &str, title: &str, description: &str) {
    status.set_icon_name(Some(icon));
    status.set_title(&text::printable_line(title));
    let description = glib::markup_escape_text(&text::printable(description));
    status.set_description(Some(&description));
}

/// Joined buttons. The first is down at the start.
pub fn segments<const N: usize>(titles: [&str; N]) -> (gtk::Box, [gtk::ToggleButton; N]) {
    let bar = gtk::Box::builder()
        .homogeneous(true)
        .halign(gtk::Align::Center)
        .css_classes(["linked"])
        .build();
    let buttons = titles.map(|title| {
        let first = bar.first_child().and_downcast::<gtk::ToggleButton>();
        let button = gtk::ToggleButton::builder()
            .label(title)
            .active(first.is_none())
            .width_request(100)
            .build();
        button.set_group(first.as_ref());
        bar.append(&button);
        button
    });
    (bar, buttons)
}
