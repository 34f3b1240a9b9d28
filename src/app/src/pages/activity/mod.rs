//! What has happened: the changes by day and assistant, the tasks, and the log of every call.

mod days;
mod diff;
mod digest;
mod log;
mod sentence;
mod tasks;

use std::rc::Rc;

use adw::prelude::*;
use serde::Deserialize;

use self::days::Days;
use self::diff::{DiffView, Selection};
use self::log::Log;
pub use self::sentence::log_row;
use self::tasks::Tasks;
use crate::shell::Shell;
use crate::ui;

pub struct ActivityPage {
    pub widget: gtk::Box,
    diff: Rc<DiffView>,
}

/// The changes that an undo notice tells of.
#[derive(Deserialize)]
struct Noticed {
    vault: String,
    changes: Vec<i64>,
}

impl ActivityPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let diff = DiffView::new(shell);
        let (switcher, buttons) = ui::segments([tr!("Changes"), tr!("Tasks"), tr!("Log")]);
        let parts = [
            Days::new(shell, &diff).widget.clone(),
            Tasks::new(shell, &diff).widget.clone(),
            Log::new(shell).widget.clone(),
        ];
        for (button, part) in buttons.iter().zip(&parts) {
            button
                .bind_property("active", part, "visible")
                .sync_create()
                .build();
        }
        let [days, tasks, log] = &parts;
        let widget = ui::page(&[&switcher, days, tasks, log]);
        Rc::new(Self { widget, diff })
    }

    /// Opens the changes that `json` names. If it names none, the list stays in view.
    pub async fn open_noticed(&self, json: &str) {
        if let Ok(Noticed { vault, changes }) = serde_json::from_str(json) {
            self.diff.open(Selection::Changes { vault, changes }).await;
        }
    }
}
