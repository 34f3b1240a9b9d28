//! The header's menu of vaults. It shows only where there are several.

use std::rc::Rc;

use adw::prelude::*;
use client::Request;
use gtk::{gio, glib};
use protocol::{MAIN_VAULT, Vaults, text};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui;

const NAME_CHARS: usize = 10;

pub fn build(shell: &Rc<Shell>, header: &adw::HeaderBar) -> gtk::MenuButton {
    let menu = gio::Menu::new();
    let button = gtk::MenuButton::builder()
        .menu_model(&menu)
        .visible(false)
        .css_classes(["flat"])
        .build();
    let action = gio::SimpleAction::new_stateful(
        "show-vault",
        Some(glib::VariantTy::STRING),
        &MAIN_VAULT.into(),
    );
    let switcher = shell.clone();
    action.connect_activate(move |_, name| {
        _ = name
            .and_then(glib::Variant::str)
            .map(|it| switcher.switch_vault(it))
    });
    shell.window.add_action(&action);

    let shown = button.clone();
    shell.follow(
        header,
        &[Topic::Settings, Topic::Vault],
        shell,
        async move |shell| {
            let Ok(Vaults { vaults }) = shell.command(Request::new("vaults")).await else {
                return;
            };
            let current = shell.vault.borrow().clone();
            if vaults.iter().all(|vault| vault.name != current) {
                return shell.switch_vault(MAIN_VAULT);
            }
            menu.remove_all();
            for vault in &vaults {
                // A single underscore would mark an access key.
                let item = gio::MenuItem::new(Some(&vault.name.replace('_', "__")), None);
                item.set_action_and_target_value(
                    Some("win.show-vault"),
                    Some(&vault.name.to_variant()),
                );
                menu.append_item(&item);
            }
            action.set_state(&current.to_variant());
            shown.set_label(&text::shorten(&current, NAME_CHARS));
            ui::name_menu(&shown, &tr!("Vault in View: {name}", name = current));
            shown.set_visible(vaults.len() > 1);
        },
    );
    button
}
