//! The requests that wait for an answer.

mod answers;
mod attention;
mod card;
mod queue;
mod reply;
mod review;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use gtk::glib;
use protocol::OpenRequest;

use self::queue::Queue;
use self::review::Review;
use crate::link::Topic;
use crate::shell::{Shell, View};
use crate::ui::{self, Rows};

/// When a card goes, the next slides under the pointer. A click this soon was meant for the first.
const SETTLING: Duration = Duration::from_millis(500);

pub struct RequestsPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    rows: Rows,
    queue: Rc<Queue>,
    /// The ids of the open requests, in the order of their cards.
    ids: RefCell<Vec<String>>,
    review: Rc<Review>,
}

impl RequestsPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::new(tr!("Requests"));
        rows.list.set_css_classes(&["cards"]);
        let queue = Queue::new(shell);
        let widget = ui::page(&[&rows.widget]);
        widget.append(&queue.bar);
        let review = Review::new(shell);
        attention::announce(shell, &widget);
        let page = Rc::new(Self {
            widget,
            shell: shell.clone(),
            rows,
            queue,
            ids: RefCell::default(),
            review,
        });

        // The whole deck follows the requests, since the badge and the review need them too.
        let deck = &shell.deck.widget;
        page.rows.on_more(shell.reloader(deck));
        shell.follow(deck, &[Topic::Requests], &page, async |page| {
            page.load().await
        });
        let guard_focus = ui::starter(&page, async |page| page.take_focus_off_buttons());
        page.widget.connect_map(move |_| guard_focus());
        page
    }

    /// Shows the diff of a request, or its card if it changes no file.
    pub fn review(self: &Rc<Self>, id: &str) {
        let page = self.clone();
        let id = id.to_owned();
        glib::spawn_future_local(async move {
            if page.review.is_about(&id) || !page.review.leave().await {
                return;
            }
            page.shell.go_to(View::Requests);
            if !page.review.open(&id).await {
                page.focus_card(&id);
            }
        });
    }

    /// Shows the diff of a request over the page in view, which comes back after the answer.
    pub async fn review_in_place(&self, id: &str) {
        self.review.open(id).await;
    }

    /// Returns false if the user wants to stay with their edits.
    pub async fn leave_review(&self) -> bool {
        self.review.leave().await
    }

    fn focus_card(&self, id: &str) {
        let position = self.ids.borrow().iter().position(|known| known == id);
        if let Some(position) = position
            && let Some(row) = self.rows.list.row_at_index(position as i32)
        {
            row.grab_focus();
        }
    }

    /// A page gets back the focus that it had, and Space must not find it on an answer.
    fn take_focus_off_buttons(&self) {
        if ui::release_focus(&self.widget)
            && let Some(first) = self.rows.list.row_at_index(0)
        {
            first.grab_focus();
        }
    }

    async fn load(self: &Rc<Self>) {
        let reply = self
            .shell
            .call(|client| async move { client.open_requests().await })
            .await;
        let requests = reply.as_deref().unwrap_or_default();
        self.show(requests);
        match &reply {
            Ok(requests) => self.review.notice_end(requests).await,
            Err(failure) => self.rows.fail(failure),
        }
    }

    fn show(self: &Rc<Self>, requests: &[OpenRequest]) {
        let ids: Vec<String> = requests.iter().map(|request| request.id.clone()).collect();
        let old_ids = self.ids.replace(ids.clone());
        if old_ids.iter().zip(&ids).any(|(old, new)| old != new) {
            ignore_clicks_briefly(&self.rows.list);
        }
        if old_ids != ids {
            ignore_clicks_briefly(&self.queue.bar);
        }
        self.rows
            .show(requests, false, |request| card::build(self, request));
        let hint =
            tr!("Ask your assistant to add something to a note. It asks for your consent here.");
        self.rows
            .when_empty("emblem-ok-symbolic", tr!("No Requests"), hint);
        self.queue
            .show(requests.iter().take(self.rows.wanted()).cloned().collect());
        let tab = self.shell.views.page(&self.widget);
        tab.set_badge_number(requests.len() as u32);
        tab.set_needs_attention(!requests.is_empty());
    }
}

fn ignore_clicks_briefly(widget: &impl IsA<gtk::Widget>) {
    let widget = widget.clone();
    widget.set_can_target(false);
    glib::timeout_add_local_once(SETTLING, move || widget.set_can_target(true));
}
