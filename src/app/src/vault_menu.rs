//! The header's menu of vaults. It shows only where there are several.

use std::rc::Rc;

use adw::prelude::*;
use gtk::{gio, glib};
use protocol::{MAIN_VAULT, text};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui;

const TITLE_CHARS: usize = 10;

struct VaultMenu {
    shell: Rc<Shell>,
    button: gtk::MenuButton,
    items: gio::Menu,
    action: gio::SimpleAction,
}

pub fn build(shell: &Rc<Shell>, header: &adw::HeaderBar) -> gtk::MenuButton {
    let items = gio::Menu::new();
    let button = gtk::MenuButton::builder()
        .menu_model(&items)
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
        if let Some(name) = name.and_then(glib::Variant::str) {
            switcher.switch_vault(name);
        }
    });
    shell.window.add_action(&action);

    let menu = Rc::new(VaultMenu {
        shell: shell.clone(),
        button,
        items,
        action,
    });
    let topics = &[Topic::Settings, Topic::Vault];
    shell.follow(header, topics, &menu, async |menu| menu.load().await);
    menu.button.clone()
}

impl VaultMenu {
    async fn load(&self) {
        let Ok(vaults) = self.shell.vaults().await else {
            return;
        };
        let in_view = self.shell.vault_in_view();
        let Some(current) = vaults.iter().find(|vault| vault.name == in_view) else {
            return self.shell.switch_vault(MAIN_VAULT);
        };
        self.items.remove_all();
        for vault in &vaults {
            // A single underscore would mark an access key.
            let label = text::printable_line(&vault.title).replace('_', "__");
            let item = gio::MenuItem::new(Some(&label), None);
            item.set_action_and_target_value(
                Some("win.show-vault"),
                Some(&vault.name.to_variant()),
            );
            self.items.append_item(&item);
        }
        self.action.set_state(&current.name.to_variant());
        let title = text::printable_line(&current.title);
        self.button.set_label(&text::shorten(&title, TITLE_CHARS));
        ui::name_menu(&self.button, &tr!("Vault in View: {name}", name = title));
        self.button.set_visible(vaults.len() > 1);
    }
}
