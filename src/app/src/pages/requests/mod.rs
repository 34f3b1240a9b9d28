//! The requests that wait for an answer.

mod answers;
mod card;
mod escape;
mod reply;
mod review;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use gtk::glib;
use protocol::{Decision, OpenRequest};

use self::review::Review;
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows};

/// When a card goes, the next slides under the pointer. A click this soon was meant for the first.
const SETTLING: Duration = Duration::from_millis(500);

pub struct RequestsPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    rows: Rows,
    hint: gtk::Label,
    open: RefCell<Vec<OpenRequest>>,
    review: Rc<Review>,
}

impl RequestsPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::new(tr!("Requests"));
        rows.list.set_css_classes(&["cards"]);
        let hint = ui::label(
            tr!("Escape denies the selected request, or else the first"),
            &["dim-label", "caption"],
        );
        hint.set_halign(gtk::Align::Center);
        let widget =
            ui::page(&[ui::column(0, &[rows.widget.upcast_ref(), hint.upcast_ref()]).upcast_ref()]);
        let (shell, review) = (shell.clone(), Review::new(shell));
        let page = Rc::new(Self {
            widget,
            shell,
            rows,
            hint,
            open: RefCell::default(),
            review,
        });
        // The whole deck, since the badge and the review need the list too.
        page.rows
            .on_more(page.shell.reloader(&page.shell.deck.widget));
        page.shell.follow(
            &page.shell.deck.widget,
            &[Topic::Requests],
            &page,
            async |page| page.load().await,
        );
        let deny = ui::starter(&page, async |page| page.deny_selected().await);
        escape::on_deliberate_escape(&page.shell.window, &page.widget, deny);
        page
    }

    async fn deny_selected(&self) {
        let focused = self
            .rows
            .list
            .focus_child()
            .and_downcast::<gtk::ListBoxRow>();
        let position = focused
            .and_then(|row| usize::try_from(row.index()).ok())
            .unwrap_or(0);
        let Some(request) = self.open.borrow().get(position).cloned() else {
            return;
        };
        reply::send(&self.shell, &request.id, Decision::Deny, Vec::new()).await;
    }

    /// Shows the diff of a request, or its card if it changes no file.
    pub fn review(self: &Rc<Self>, id: &str) {
        let page = self.clone();
        let id = id.to_owned();
        glib::spawn_future_local(async move {
            if !page.review.is_about(&id) && page.review.leave().await {
                page.shell.go_to("requests");
                if !page.review.open(&id).await {
                    page.focus(&id);
                }
            }
        });
    }

    fn focus(&self, id: &str) {
        let position = self
            .open
            .borrow()
            .iter()
            .position(|request| request.id == id);
        position
            .and_then(|position| self.rows.list.row_at_index(position as i32))
            .map(|row| row.grab_focus());
    }

    async fn load(self: &Rc<Self>) {
        let reply = self
            .shell
            .call(|client| async move { client.open_requests().await })
            .await;
        let requests = reply.as_ref().cloned().unwrap_or_default();
        let known = self.open.replace(requests.clone());
        if known
            .iter()
            .zip(&requests)
            .any(|(old, new)| old.id != new.id)
        {
            let list = self.rows.list.clone();
            list.set_can_target(false);
            glib::timeout_add_local_once(SETTLING, move || list.set_can_target(true));
        }
        self.rows
            .show(&requests, false, |request| card::build(self, request));
        self.rows.when_empty(
            "emblem-ok-symbolic",
            tr!("No Requests"),
            tr!("When an assistant needs your consent, it asks here."),
        );
        self.hint.set_visible(!requests.is_empty());
        let tab = self.shell.views.page(&self.widget);
        tab.set_badge_number(requests.len() as u32);
        tab.set_needs_attention(!requests.is_empty());
        match reply {
            Ok(_) => self.review.check(&requests).await,
            Err(failure) => self.rows.fail(&failure),
        }
    }
}
