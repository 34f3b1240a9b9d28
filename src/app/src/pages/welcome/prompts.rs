//! What a new user can ask an assistant first.

use std::rc::Rc;

use adw::prelude::*;

use crate::shell::Shell;
use crate::ui::{self, Rows};

pub fn list(shell: &Rc<Shell>) -> Rows {
    let prompts = [
        (
            tr!("What did I write about in my notes this week?"),
            tr!("It reads without asking"),
        ),
        (
            tr!("Add oat milk to my shopping note"),
            tr!("It asks you first"),
        ),
        (
            tr!("Which tasks in my notes are still open?"),
            tr!("It looks through all that isn’t hidden"),
        ),
    ];
    let rows = Rows::compact(tr!("Things to Ask"));
    rows.show(&prompts, false, |&(prompt, effect)| {
        let row = ui::row(prompt, effect);
        ui::button_row(row, tr!("Copy"), shell, async move |shell| {
            shell.window.clipboard().set_text(prompt);
            shell.toast(tr!("Copied"));
        })
    });
    rows
}
