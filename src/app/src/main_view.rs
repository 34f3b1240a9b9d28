//! The main view: its header, its menu and its four tabs.

use std::rc::Rc;

use adw::prelude::*;
use gtk::{gio, glib};

use crate::pages::BrowsePage;
use crate::shell::{Shell, View};
use crate::{APP_NAME, stopping, ui, vault_menu};

/// The tabs sit in the header, and move to the bottom when the window is narrow.
pub fn fill(view: &gtk::Box, shell: &Rc<Shell>, browse: &Rc<BrowsePage>) {
    let title = adw::ViewSwitcherTitle::builder()
        .stack(&shell.views)
        .title(APP_NAME)
        .build();
    let bottom_bar = adw::ViewSwitcherBar::builder()
        .stack(&shell.views)
        .reveal(title.is_title_visible())
        .build();
    let revealed = bottom_bar.clone();
    title.connect_title_visible_notify(move |title| {
        // This comes in the middle of a layout, which has given the bar no room.
        let bar = revealed.clone();
        let is_narrow = title.is_title_visible();
        glib::idle_add_local_once(move || bar.set_reveal(is_narrow));
    });

    let search = ui::icon_button("system-search-symbolic", tr!("Search Notes"));
    let start_search = async |browse: &Rc<BrowsePage>| browse.open_to_search();
    ui::on_click(&search, browse, start_search);
    ui::shortcut(view, "<Control>f", ui::starter(browse, start_search));

    let header = adw::HeaderBar::builder().title_widget(&title).build();
    header.pack_start(&search);
    header.pack_start(&vault_menu::build(shell, &header));
    header.pack_end(&main_menu());
    view.append(&header);
    view.append(&stopping::bar(shell, view));
    view.append(&shell.views);
    view.append(&bottom_bar);
    ui::silence_while_unmapped(view);
    for switcher in ui::parts_of::<adw::ViewSwitcher>(view) {
        ui::silence_while_unmapped(&switcher);
    }
}

pub fn add_tab(shell: &Shell, view: View, page: &gtk::Box) {
    let (title, icon) = match view {
        View::Vault => (tr!("Vault"), "drive-harddisk-symbolic"),
        View::Requests => (tr!("Requests"), "dialog-question-symbolic"),
        View::Activity => (tr!("Activity"), "document-open-recent-symbolic"),
        View::Assistants => (tr!("Assistants"), "system-users-symbolic"),
    };
    ui::silence_while_unmapped(page);
    shell
        .views
        .add_titled_with_icon(page, Some(view.into()), title, icon);
}

fn main_menu() -> gtk::MenuButton {
    let actions = gio::Menu::new();
    actions.append(Some(tr!("_Stop All Assistants")), Some("win.stop"));
    actions.append(Some(tr!("_Refresh")), Some("win.reload"));
    let about = gio::Menu::new();
    about.append(Some(tr!("_Keyboard Shortcuts")), Some("win.shortcuts"));
    about.append(Some(tr!("_Help")), Some("win.help"));
    about.append(Some(tr!("_About Jarvis Vault")), Some("win.about"));
    let menu = gio::Menu::new();
    menu.append_section(None, &actions);
    menu.append_section(None, &about);
    let button = gtk::MenuButton::builder()
        .icon_name("open-menu-symbolic")
        .menu_model(&menu)
        .primary(true)
        .build();
    ui::name_menu(&button, tr!("Main Menu"));
    button
}
