//! What has happened: the runs that changed something, and the log of every call.

mod log;
mod run;
mod sentence;

use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{RunEntry, Runs};

use self::log::LogFilter;
use self::run::RunView;
pub use self::sentence::log_row;
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct ActivityPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    log: gtk::ToggleButton,
    filter: LogFilter,
    rows: Rows,
    run: Rc<RunView>,
}

impl ActivityPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let (switcher, [changes, log]) = ui::segments([tr!("Changes"), tr!("Log")]);
        let filter = LogFilter::new();
        log.bind_property("active", &filter.widget, "visible")
            .sync_create()
            .build();
        let rows = Rows::new(tr!("Activity"));
        let content = ui::column(12, &[filter.widget.upcast_ref(), rows.widget.upcast_ref()]);
        let widget = ui::page(&[switcher.upcast_ref(), content.upcast_ref()]);

        let page = Rc::new(Self {
            widget,
            shell: shell.clone(),
            log,
            filter,
            rows,
            run: RunView::new(shell),
        });
        for segment in [&changes, &page.log] {
            ui::on_chosen(segment, &page, async |page| {
                page.rows.clear();
                page.rows.rewind();
                page.shell.reload(&page.widget);
            });
        }
        page.filter.on_change(shell.reloader(&page.widget));
        page.rows.on_more(shell.reloader(&page.widget));
        shell.follow(
            &page.widget,
            &[Topic::Settings, Topic::Vault, Topic::Requests],
            &page,
            async |page| match page.log.is_active() {
                true => {
                    page.rows
                        .await_load(page.filter.list(&page.shell, &page.rows))
                        .await
                }
                false => page.rows.await_load(page.list_runs()).await,
            },
        );
        page
    }

    async fn list_runs(self: &Rc<Self>) -> Result<()> {
        let open = |page: Runs| (page.runs, page.next_offset);
        let listing = self
            .shell
            .listing(self.shell.request("runs"), self.rows.wanted(), open)
            .await?;
        self.rows
            .show(&listing.items, listing.more, |run| self.run_row(run));
        let promise = tr!("Every change shows here for 30 days, and can be undone.");
        self.rows.when_empty(
            "document-open-recent-symbolic",
            tr!("No Changes Yet"),
            promise,
        );
        Ok(())
    }

    fn run_row(self: &Rc<Self>, run: &RunEntry) -> adw::ActionRow {
        let row = ui::row(&run.title, &run::about(run));
        row.add_prefix(&ui::icon(
            if run.is_undo {
                "edit-undo-symbolic"
            } else {
                "document-edit-symbolic"
            },
            &[],
        ));
        if let Some(state) = run::state(run) {
            row.add_suffix(&ui::tag(state, &["tag", "caption"]));
            ui::describe(&row, &words::details(&[state, &run::about(run)]));
        }
        let id = run.run.clone();
        ui::link_row(row, "go-next-symbolic", self, async move |page| {
            page.run.open(&id).await
        })
    }
}
