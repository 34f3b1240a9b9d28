//! The vault's folder. A new folder counts only once it is applied, since that ends the assistants'
//! tasks.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;

use crate::shell::Shell;
use crate::ui;

pub struct Folder {
    pub widget: adw::PreferencesGroup,
    shell: Rc<Shell>,
    entry: gtk::Entry,
    apply: gtk::Button,
    saved: RefCell<String>,
}

impl Folder {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let entry = ui::entry(tr!("Vault Folder"), tr!("Default folder"));
        let choose = ui::icon_button("folder-open-symbolic", tr!("Choose Folder"));
        choose.remove_css_class("flat");
        let field = ui::line(0, &[&entry, &choose]);
        field.add_css_class("linked");
        let apply = ui::button(tr!("_Apply"), &[]);
        let line = ui::line(6, &[&field, &apply]);
        let widget = ui::group(
            tr!("Folder"),
            tr!("An Obsidian vault of yours, or a new folder"),
            &[&line],
        );

        let folder = Rc::new(Self {
            widget,
            shell: shell.clone(),
            entry,
            apply,
            saved: RefCell::default(),
        });
        ui::on_click(&choose, &folder, async |folder| folder.choose().await);
        ui::on_submit(&folder.entry, &folder.apply, &folder, async |folder| {
            folder.save().await
        });
        let typed = folder.clone();
        folder.entry.connect_changed(move |_| typed.show_draft());
        folder.show_draft();
        folder
    }

    /// Tells whether the field holds a folder that isn't applied yet.
    pub fn on_draft(&self, tell: impl Fn(bool) + 'static) {
        self.apply
            .connect_sensitive_notify(move |apply| tell(apply.get_sensitive()));
    }

    /// What the user is typing stays.
    pub fn show(&self, path: &str) {
        let was_draft = self.is_draft();
        self.saved.replace(path.to_owned());
        if !was_draft && self.entry.text() != path {
            self.entry.set_text(path);
        }
        self.show_draft();
    }

    fn is_draft(&self) -> bool {
        self.entry.text() != *self.saved.borrow()
    }

    fn show_draft(&self) {
        self.apply.set_sensitive(self.is_draft());
        if self.is_draft() {
            self.apply.add_css_class("suggested-action");
        } else {
            self.apply.remove_css_class("suggested-action");
        }
    }

    async fn save(&self) {
        self.entry.grab_focus_without_selecting();
        let path = self.entry.text().to_string();
        self.shell
            .configure(|settings| settings.vault_path = path)
            .await;
    }

    async fn choose(&self) {
        if let Some(path) = ui::choose_folder(&self.shell.window).await {
            self.entry.set_text(&path);
            self.apply.grab_focus();
        }
    }
}
