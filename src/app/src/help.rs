//! The windows of the main menu: help, keyboard shortcuts and About.

use adw::prelude::*;
use gtk::glib::markup_escape_text;

use crate::{APP_ID, APP_NAME, ui};

pub fn show_help(parent: &adw::ApplicationWindow) {
    let topics = [
        (
            tr!("What Jarvis Vault Does"),
            tr!(
                "It stands between your assistants and your notes. They can read and search what \
                you let them see, and they ask before they change anything."
            ),
        ),
        (
            tr!("Answering a Request"),
            tr!(
                "A request shows as a notification, and waits in Requests until it expires. \
                Review shows the change, and lets you edit it first. The arrow beside Allow Once \
                allows for longer."
            ),
        ),
        (
            tr!("Keeping Notes Private"),
            tr!(
                "In Browse Notes, on the Vault page, the ⋮ button beside a note or folder hides \
                it from every assistant, or protects it from changes. To limit one assistant, \
                open it in Assistants. What an assistant reads may be sent to its provider."
            ),
        ),
        (
            tr!("Taking a Change Back"),
            tr!(
                "Activity lists every change of the last 30 days, with Undo. For one note, open \
                it in Browse Notes and choose History."
            ),
        ),
        (
            tr!("Stopping an Assistant"),
            tr!(
                "Stop, in Assistants, denies its open requests and refuses all that it asks until \
                you choose Resume. The main menu stops all assistants at once."
            ),
        ),
        (
            tr!("If Something Is Wrong"),
            tr!(
                "Verify, in the Vault page, tests the vault. In a terminal, “jarvis-vault doctor” \
                checks the whole installation and says what to do."
            ),
        ),
    ];
    let groups = ui::column(24, &[]);
    for (title, words) in topics {
        groups.append(&ui::group(title, "", &[&ui::label(words, &[])]));
    }
    let page = ui::page(&[&groups]);
    page.prepend(&adw::HeaderBar::new());
    let window = adw::Window::builder()
        .transient_for(parent)
        .title(tr!("Help"))
        .content(&page)
        .build();
    window.set_default_size(520, 620);
    window.set_destroy_with_parent(true);
    let closing = window.downgrade();
    ui::shortcut(&page, "Escape", move || {
        if let Some(window) = closing.upgrade() {
            window.close();
        }
    });
    window.present();
}

/// Before GTK 4.14, only a builder can fill this window.
pub fn show_shortcuts(parent: &adw::ApplicationWindow) {
    let general = [
        ("<Alt>1...4", tr!("Go to a page")),
        ("<Alt>Left Escape", tr!("Go back")),
        ("F5 <Control>r", tr!("Refresh")),
        ("F1", tr!("Help")),
        ("<Control>question", tr!("Keyboard shortcuts")),
        ("<Control>q", tr!("Quit")),
    ];
    let browse = [
        ("<Control>f", tr!("Search")),
        ("<Alt>Up", tr!("Parent folder")),
    ];
    let requests = [
        ("<Alt>Down", tr!("Next change")),
        ("<Alt>Up", tr!("Previous change")),
        ("Escape", tr!("Leave the editor or the review")),
    ];
    let groups = [
        shortcut_group(tr!("General"), &general),
        shortcut_group(tr!("Browse"), &browse),
        shortcut_group(tr!("Requests"), &requests),
    ];
    let section = xml_child("Section", &groups.concat());
    let xml = format!(
        "<interface><object class='GtkShortcutsWindow' id='window'>{section}</object></interface>"
    );
    if let Some(window) = gtk::Builder::from_string(&xml).object::<gtk::ShortcutsWindow>("window") {
        window.set_transient_for(Some(parent));
        window.set_modal(true);
        window.present();
    }
}

/// Each shortcut is its keys, and what they do.
fn shortcut_group(title: &str, shortcuts: &[(&str, &str)]) -> String {
    let mut inside = xml_property("title", title);
    for (keys, does) in shortcuts {
        let properties = xml_property("accelerator", keys) + &xml_property("title", does);
        inside.push_str(&xml_child("Shortcut", &properties));
    }
    xml_child("Group", &inside)
}

fn xml_property(name: &str, value: &str) -> String {
    let value = markup_escape_text(value);
    format!("<property name='{name}'>{value}</property>")
}

fn xml_child(class: &str, inside: &str) -> String {
    format!("<child><object class='GtkShortcuts{class}'>{inside}</object></child>")
}

pub fn show_about(parent: &adw::ApplicationWindow) {
    adw::AboutWindow::builder()
        .transient_for(parent)
        .application_name(APP_NAME)
        .application_icon(APP_ID)
        .version(env!("CARGO_PKG_VERSION"))
        .comments(tr!(
            "Lets an assistant read, search and, with your consent, change an Obsidian vault"
        ))
        .license_type(gtk::License::MitX11)
        .translator_credits(tr!("translator-credits"))
        .build()
        .present();
}
