//! What is hidden or protected and why, and the rules that match nothing.

use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{MistakeKind, Restricted, Restriction, RestrictionCause, calls};

use crate::link::Topic;
use crate::privacy::Rule;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Notice, Rows, words};

const MISTAKES_SHOWN: usize = 10;

pub struct RulesView {
    pub page: Subpage,
    shell: Rc<Shell>,
    mistakes: Notice,
    rows: Rows,
}

impl RulesView {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let mistakes = Notice::new();
        let rows = Rows::new(tr!("Hidden and Protected"));
        let content = ui::page(&[&mistakes.widget, &rows.widget]);
        let page = Subpage::passing(shell, &[&content]);
        let view = Rc::new(Self {
            page,
            shell: shell.clone(),
            mistakes,
            rows,
        });
        view.rows.on_more(shell.reloader(&view.page.widget));
        let topics = &[Topic::Settings, Topic::Vault];
        shell.follow(&view.page.widget, topics, &view, async |view| {
            view.rows.await_load(view.load()).await
        });
        view
    }

    async fn load(&self) -> Result<()> {
        self.page.retitle(
            tr!("Hidden and Protected"),
            &self.shell.vault_title(&self.shell.vault_in_view()),
        );
        let call = self.shell.in_view(calls::ListRules::default());
        let listing = self.shell.list(call, self.rows.wanted()).await?;
        self.rows
            .show(&listing.items, listing.more, |entry| self.row(entry));
        let how = tr!("In Browse Notes, use the ⋮ button beside a note or folder.");
        self.rows.when_empty(
            "changes-allow-symbolic",
            tr!("Nothing Hidden or Protected"),
            how,
        );
        let call = self.shell.in_view(calls::Diagnose {});
        let mut mistakes = self.shell.send(call).await?.mistakes;
        // The rows tell of these.
        mistakes.retain(|mistake| {
            !matches!(
                mistake.kind,
                MistakeKind::MarkedNotes | MistakeKind::FollowedFiles
            )
        });
        let lines = mistakes
            .iter()
            .map(|mistake| format!("{}\n{}", words::sentence(&mistake.found), mistake.remedy));
        self.mistakes.show(&words::first_few(lines, MISTAKES_SHOWN));
        Ok(())
    }

    fn row(&self, entry: &Restricted) -> adw::ActionRow {
        let (state, verb) = match entry.restriction {
            Restriction::Hidden => (tr!("Hidden"), tr!("Show")),
            Restriction::Protected => (tr!("Protected"), tr!("Unprotect")),
        };
        let cause = match &entry.cause {
            RestrictionCause::Rule {
                file,
                line,
                pattern,
            } => {
                tr!(
                    "Line {line} of {file}: {pattern}",
                    line = line,
                    file = file,
                    pattern = pattern
                )
            }
            RestrictionCause::Excluded => tr!("In Obsidian’s excluded files").to_owned(),
            RestrictionCause::Memory => tr!("Memory is off").to_owned(),
            RestrictionCause::Mark => tr!("Has the private mark").to_owned(),
            RestrictionCause::Renamed { from } => tr!("Renamed from “{path}”", path = from),
            RestrictionCause::Copy { of } => tr!("A copy of “{path}”", path = of),
            RestrictionCause::Attachment { of } => {
                tr!("An attachment of the private note “{path}”", path = of)
            }
        };
        let state = match &entry.assistant {
            Some(name) => tr!("{state} for {name}", state = state, name = name),
            None => state.to_owned(),
        };
        let row = ui::row(entry.path.as_str(), &words::details(&[&state, &cause]));
        row.add_prefix(&ui::file_icon(entry.kind));
        if matches!(
            entry.cause,
            RestrictionCause::Excluded | RestrictionCause::Memory
        ) {
            return row;
        }
        let path = entry.path.clone();
        let restriction = entry.restriction;
        ui::button_row(row, verb, &self.shell, async move |shell| {
            let question = shell.dialog(
                tr!("Show It to Assistants?"),
                &tr!("They will be able to read “{path}”.", path = path),
            );
            if restriction == Restriction::Protected || question.confirm(tr!("_Show")).await {
                Rule::in_view(shell, &path, restriction)
                    .set_and_tell(shell, false)
                    .await;
            }
        })
    }
}
