//! A request's diff, to be amended before it is allowed. Text that the user typed is never dropped
//! unasked.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adw::prelude::*;
use gtk::glib;
use protocol::{Decision, DescribedRequest, ErrorKind, FileDiff, OpenRequest};

use super::answers::{self, Answers};
use super::{card, reply};
use crate::diff::Files;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Notice, words};

pub struct Review {
    shell: Rc<Shell>,
    page: Subpage,
    notice: Notice,
    body: adw::Bin,
    current: RefCell<Option<Rc<Current>>>,
}

/// The request under review.
struct Current {
    request: OpenRequest,
    files: Rc<Files>,
    answers: Answers,
    bar: gtk::ActionBar,
    answering: Cell<bool>,
}

impl Review {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let notice = Notice::new();
        let body = adw::Bin::new();
        notice.widget.add_css_class("edge-to-edge");
        let page = Subpage::new(shell, &[&notice.widget, &body]);
        let review = Rc::new(Self {
            shell: shell.clone(),
            page,
            notice,
            body,
            current: RefCell::default(),
        });
        ui::on_click(&review.page.back, &review, async |review| {
            review.leave().await;
        });
        ui::shortcut(
            &review.page.widget,
            "Escape",
            ui::starter(&review, async |review| review.escape().await),
        );
        let close = ui::starter(&review, async |review| {
            if review.leave().await {
                review.shell.window.destroy();
            }
        });
        let closing = review.clone();
        shell.window.connect_close_request(move |_| {
            if !closing.is_amended() {
                return glib::Propagation::Proceed;
            }
            close();
            glib::Propagation::Stop
        });
        review
    }

    pub fn is_about(&self, id: &str) -> bool {
        self.current()
            .is_some_and(|current| current.request.id == id)
    }

    fn is_amended(&self) -> bool {
        self.current()
            .is_some_and(|current| current.files.is_amended())
    }

    /// Returns whether there was a diff to show.
    pub async fn open(self: &Rc<Self>, id: &str) -> bool {
        match self.describe(id).await {
            Ok(described) if described.files.is_empty() => {}
            Ok(described) => self.show(described),
            Err(failure) if words::kind(&failure) == Some(ErrorKind::NotFound) => {
                reply::tell_gone(&self.shell)
            }
            Err(failure) => self
                .shell
                .dialog(tr!("Could Not Show the Request"), &words::failure(&failure))
                .tell(),
        }
        self.page.is_open()
    }

    async fn describe(&self, id: &str) -> client::Result<DescribedRequest> {
        let id = id.to_owned();
        self.shell
            .call(|client| async move { client.describe(&id).await })
            .await
    }

    /// Returns false if the user wants to stay with their edits.
    pub async fn leave(&self) -> bool {
        if self.is_amended() {
            let question = self.shell.dialog(
                tr!("Discard Your Edits?"),
                tr!("What you changed in this review will be lost."),
            );
            if !question.confirm(tr!("_Discard")).await {
                return false;
            }
        }
        self.close();
        true
    }

    /// Leaves the editor, or else the review. It never answers.
    async fn escape(&self) {
        let is_typing =
            |focus: gtk::Widget| focus.downcast_ref().is_some_and(gtk::TextView::is_editable);
        if GtkWindowExt::focus(&self.shell.window).is_some_and(is_typing) {
            self.page.back.grab_focus();
        } else {
            self.leave().await;
        }
    }

    /// Notices that the request was answered elsewhere, or has expired.
    pub async fn notice_end(&self, open: &[OpenRequest]) {
        let Some(current) = self.current() else {
            return;
        };
        let id = &current.request.id;
        if open.iter().any(|request| request.id == *id) {
            return;
        }
        // The list may be older than the review.
        let is_gone = self.describe(id).await.is_err();
        if !is_gone || current.answering.get() || !self.is_about(id) {
            return;
        }
        if current.files.is_amended() {
            self.notice.show(tr!(
                "This request is no longer open. Your edits are still here to copy."
            ));
            current.bar.set_visible(false);
        } else {
            self.close();
            reply::tell_gone(&self.shell);
        }
    }

    fn current(&self) -> Option<Rc<Current>> {
        self.current.borrow().clone()
    }

    fn close(&self) {
        if self.current.take().is_some() {
            self.shell.go_back();
        }
    }

    fn show(self: &Rc<Self>, described: DescribedRequest) {
        let DescribedRequest { request, files } = described;
        let review = self.clone();
        let several = files.len() > 1;
        let control = move |index, file: &FileDiff| {
            if several {
                Some(review.skip_button(index, file).upcast())
            } else {
                None
            }
        };
        let files = Files::new(
            files,
            true,
            control,
            ui::starter(self, async |review| review.show_amended()),
        );
        let answers = Answers::new(&request, self, async |review, decision| {
            review.answer(decision).await
        });
        let bar = gtk::ActionBar::new();
        bar.pack_start(&answers::countdown(request.expires_at));
        bar.pack_end(&answers.widget);
        ui::release_focus(&self.body);
        self.body
            .set_child(Some(&ui::column(0, &[&files.widget, &bar])));
        self.notice.show(&card::warnings(&request));
        self.page
            .retitle(&request.in_words(), &client::words::asker(&request));
        let current = Current {
            request,
            files,
            answers,
            bar,
            answering: Cell::new(false),
        };
        self.current.replace(Some(Rc::new(current)));
        self.page.enter();
    }

    fn skip_button(self: &Rc<Self>, index: usize, file: &FileDiff) -> gtk::ToggleButton {
        let skip = gtk::ToggleButton::builder()
            .label(tr!("Skip"))
            .valign(gtk::Align::Center)
            .build();
        ui::name(&skip, &tr!("Skip {path}", path = file.change.path));
        let review = self.clone();
        skip.connect_toggled(move |skip| {
            if let Some(current) = review.current() {
                current.files.skip(index, skip.is_active());
            }
        });
        skip
    }

    fn show_amended(&self) {
        let Some(current) = self.current() else {
            return;
        };
        current
            .answers
            .show_amended(current.files.is_amended(), !current.files.is_all_skipped());
    }

    async fn answer(&self, decision: Decision) {
        let Some(current) = self.current() else {
            return;
        };
        if current.answering.replace(true) {
            return;
        }
        let amendments = if decision == Decision::Deny {
            Vec::new()
        } else {
            current.files.amendments().await
        };
        let taken = reply::send(&self.shell, &current.request, decision, amendments).await;
        current.answering.set(false);
        if taken && self.is_about(&current.request.id) {
            self.close();
        }
    }
}
