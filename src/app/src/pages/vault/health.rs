//! The state of the vault, and the two things to do about it: initialize and verify.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::IndexWork;
use protocol::{ErrorKind, RuntimeStatus, Status, calls};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, words};

pub struct Health {
    pub widget: adw::PreferencesGroup,
    shell: Rc<Shell>,
    state: adw::ActionRow,
    sign: gtk::Image,
    initialize: gtk::Button,
    index: adw::ActionRow,
    access: adw::ActionRow,
    verify: gtk::Button,
    checks: RefCell<Vec<adw::ActionRow>>,
    checked_under: RefCell<Conditions>,
}

/// The results of Verify hold only while these stay the same.
#[derive(Default, Clone, PartialEq)]
struct Conditions {
    folder: String,
    is_usable: bool,
    has_memory: bool,
}

pub fn is_usable(status: &Status) -> bool {
    status.enabled && status.initialized && status.accessible
}

fn index_in_words(runtime: &RuntimeStatus) -> String {
    let notes = tr_count!("{count} note", "{count} notes", runtime.index.total);
    match IndexWork::of(&runtime.index) {
        Some(IndexWork::Notes(done, _)) => {
            tr!(
                "Indexed {done} of {notes}. Search already works",
                done = done,
                notes = notes
            )
        }
        Some(IndexWork::Pdfs(done, total)) => {
            let pdfs = tr_count!("{count} PDF", "{count} PDFs", total);
            tr!(
                "Read {done} of {pdfs}. Search already works",
                done = done,
                pdfs = pdfs
            )
        }
        Some(IndexWork::Embedding(done, _)) => {
            tr!(
                "The model has read {done} of {notes}. Search already works",
                done = done,
                notes = notes
            )
        }
        None if runtime.obsidian.search_by == "words" => {
            tr!("{notes}, found by words", notes = notes)
        }
        None => tr!("{notes}, found by words and meaning", notes = notes),
    }
}

pub async fn confirm_adoption(shell: &Shell) -> bool {
    let meaning = tr!(
        "This folder already holds files. Assistants will be able to read and search all of them, \
        except hidden and ignored ones, and may send what they read to their provider. Changes \
        follow your permissions.\n\nOne hidden marker file is added, and nothing else changes."
    );
    shell
        .dialog(tr!("Use This Existing Vault?"), meaning)
        .confirm(tr!("_Adopt"))
        .await
}

impl Health {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let state = ui::row("", "");
        let sign = ui::icon("content-loading-symbolic", &[]);
        let initialize = ui::button(tr!("_Initialize"), &["suggested-action"]);
        initialize.set_visible(false);
        state.add_prefix(&sign);
        state.add_suffix(&initialize);
        let index = ui::row(tr!("Search"), "");
        index.add_prefix(&ui::icon("system-search-symbolic", &[]));
        let access = ui::row(
            tr!("Verify Access"),
            tr!("Writes, reads and deletes a hidden test file"),
        );
        let verify = ui::button(tr!("_Verify"), &[]);
        access.add_prefix(&ui::icon("security-high-symbolic", &[]));
        access.add_suffix(&verify);
        let widget = ui::group(tr!("Status"), "", &[&state, &index, &access]);
        let refresh = ui::icon_button("view-refresh-symbolic", tr!("Refresh"));
        widget.set_header_suffix(Some(&refresh));

        let health = Rc::new(Self {
            widget,
            shell: shell.clone(),
            state,
            sign,
            initialize,
            index,
            access,
            verify,
            checks: RefCell::default(),
            checked_under: RefCell::default(),
        });
        ui::on_click(&refresh, &health.shell, async |shell| shell.refresh().await);
        ui::on_click(&health.initialize, &health, async |health| {
            health.initialize().await
        });
        ui::on_click(&health.verify, &health, async |health| {
            health.verify().await
        });
        health
    }

    /// While the field shows another folder, these buttons would seem to act on that one.
    pub fn hold(&self, held: bool) {
        self.initialize.set_sensitive(!held);
        self.verify.set_sensitive(!held);
    }

    pub fn show(&self, runtime: &RuntimeStatus) {
        let status = &runtime.obsidian;
        let (title, icon, colour) = match (status.enabled, status.initialized, status.accessible) {
            (false, ..) if status.error.is_some() => {
                (tr!("Turned Off"), "dialog-warning-symbolic", "warning")
            }
            (false, ..) => (
                tr!("Turned Off"),
                "action-unavailable-symbolic",
                "dim-label",
            ),
            (true, false, _) => (
                tr!("Not Initialized"),
                "dialog-information-symbolic",
                "accent",
            ),
            (true, true, false) => (tr!("Out of Reach"), "dialog-warning-symbolic", "warning"),
            (true, true, true) => (tr!("Ready"), "emblem-ok-symbolic", "success"),
        };
        let cause = status
            .problem
            .as_ref()
            .map(ui::errors::describe)
            .unwrap_or_default();
        ui::retitle(
            &self.state,
            title,
            format!("{}\n{cause}", status.vault_path).trim(),
        );
        self.sign.set_icon_name(Some(icon));
        self.sign.set_css_classes(&[colour]);
        self.initialize
            .set_visible(status.enabled && !status.initialized);

        ui::retitle(&self.index, tr!("Search"), &index_in_words(runtime));
        self.index.set_visible(is_usable(status));
        self.access
            .set_sensitive(status.enabled && status.initialized);
        let now = Conditions {
            folder: status.vault_path.clone(),
            is_usable: is_usable(status),
            has_memory: status.memory_enabled,
        };
        if self.checked_under.replace(now.clone()) != now {
            self.show_checks(Vec::new());
        }
    }

    async fn initialize(&self) {
        let reply = self
            .shell
            .send(self.shell.in_view(calls::Initialize {}))
            .await;
        let status = match &reply {
            Err(failure) if words::kind(failure) == Some(ErrorKind::NotEmpty) => self.adopt().await,
            _ => self
                .shell
                .checked(tr!("Could Not Initialize the Vault"), reply),
        };
        if status.is_some() {
            self.shell.toast(tr!("The vault is ready"));
        }
        self.shell.changed(Topic::Vault);
    }

    async fn adopt(&self) -> Option<Status> {
        if !confirm_adoption(&self.shell).await {
            return None;
        }
        let call = self.shell.in_view(calls::Adopt {});
        self.shell
            .perform(tr!("Could Not Adopt the Vault"), call)
            .await
    }

    async fn verify(&self) {
        self.show_checks(Vec::new());
        let rows = match self.shell.send(self.shell.in_view(calls::Verify {})).await {
            Ok(verified) => verified
                .checks
                .iter()
                .map(|check| check_row(&check.name, "", check.ok))
                .collect(),
            Err(failure) => vec![check_row(
                tr!("The vault can’t be used"),
                &words::failure(&failure),
                false,
            )],
        };
        // So that a screen reader goes on to the results.
        let first = rows.first().cloned();
        self.show_checks(rows);
        if let Some(first) = first {
            first.grab_focus();
        }
    }

    fn show_checks(&self, rows: Vec<adw::ActionRow>) {
        for row in &rows {
            self.widget.add(row);
        }
        for row in self.checks.replace(rows) {
            ui::release_focus(&row);
            self.widget.remove(&row);
        }
    }
}

fn check_row(name: &str, cause: &str, ok: bool) -> adw::ActionRow {
    let row = ui::row(&words::sentence(name), cause);
    let (result, icon, colour) = if ok {
        (tr!("Passed"), "emblem-ok-symbolic", "success")
    } else {
        (tr!("Failed"), "dialog-error-symbolic", "error")
    };
    row.add_prefix(&ui::icon(icon, &[colour]));
    row.add_suffix(&ui::tag(result, &[colour]));
    ui::name(&row, &format!("{}: {result}", row.title()));
    row
}
