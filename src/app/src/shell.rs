//! What every page shares: calls to the daemon, reloading on its signals, navigation and feedback.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use client::{Client, Failure, Request, Result};
use gtk::glib;
use protocol::{CurrentSettings, MAIN_VAULT, RuntimeStatus, Settings, limits, text};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use tokio::sync::Notify;

use super::link::{Link, Topic};
use super::ui::{Deck, Dialog, when_slow, words};

/// A flood of signals reloads a page no more often than this.
const RELOAD_PAUSE: Duration = Duration::from_millis(150);
/// A call that takes longer makes the window ask whether the daemon still answers.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// What Browse asks for, and so what it can ask for as an assistant.
const BROWSING: [&str; 5] = ["list", "read", "search", "memory_search", "trash"];

pub struct Shell {
    pub window: adw::ApplicationWindow,
    pub toasts: adw::ToastOverlay,
    pub deck: Rc<Deck>,
    pub views: adw::ViewStack,
    /// The name of the vault that the pages show.
    pub vault: RefCell<String>,
    /// The assistant whose view Browse shows, in place of the user's.
    pub viewer: RefCell<Option<String>>,
    pub link: Link,
    /// Asks the window to find out whether the daemon is still there.
    pub doubt: Notify,
    followers: RefCell<Vec<Follower>>,
    last_toast: glib::WeakRef<adw::Toast>,
}

struct Follower {
    widget: gtk::Widget,
    topics: &'static [Topic],
    stale: Rc<Notify>,
}

/// The start of a paged list.
pub struct Listing<T> {
    pub items: Vec<T>,
    pub more: bool,
}

impl Shell {
    pub fn new(window: adw::ApplicationWindow, link: Link) -> Rc<Self> {
        // A page out of view doesn't adapt to a narrow window, so its width must not count.
        let views = adw::ViewStack::builder()
            .vexpand(true)
            .hhomogeneous(false)
            .build();
        let toasts = adw::ToastOverlay::new();
        Rc::new(Self {
            window,
            toasts,
            deck: Rc::new(Deck::new()),
            views,
            vault: RefCell::new(MAIN_VAULT.to_owned()),
            viewer: RefCell::default(),
            link,
            doubt: Notify::new(),
            followers: RefCell::default(),
            last_toast: glib::WeakRef::new(),
        })
    }

    pub async fn call<T, Work>(
        &self,
        work: impl FnOnce(Client) -> Work + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send,
    {
        let reply = when_slow(PATIENCE, self.link.call(work), || self.doubt.notify_one()).await;
        if matches!(reply, Err(Failure::Unreachable(_))) {
            self.doubt.notify_one();
        }
        reply
    }

    pub async fn command<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<T> {
        self.call(|client| async move { client.command(&request).await })
            .await
    }

    /// A call in the vault that the pages show.
    pub fn request(&self, action: &str) -> Request {
        Request::new(action).with("vault", &*self.vault.borrow())
    }

    /// Like [`Self::command`], but as the viewer if there is one.
    pub async fn look<T: DeserializeOwned + Send + 'static>(&self, request: Request) -> Result<T> {
        let viewer = self
            .viewer
            .borrow()
            .clone()
            .filter(|_| BROWSING.contains(&request.action()));
        let Some(viewer) = viewer else {
            return self.command(request).await;
        };
        self.command(
            self.request("view_as")
                .with("assistant", viewer)
                .with("call", request),
        )
        .await
    }

    /// Runs a command whose reply says nothing, and reports its failure under `heading`.
    pub async fn perform(&self, heading: &str, request: Request) -> bool {
        self.checked(heading, self.command::<IgnoredAny>(request).await)
            .is_some()
    }

    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        self.command(self.request("runtime_status")).await
    }

    pub async fn settings(&self) -> Result<Settings> {
        Ok(self
            .command::<CurrentSettings>(Request::new("settings"))
            .await?
            .settings)
    }

    /// Saves only the keys given, so that what was changed elsewhere stays.
    pub async fn configure(&self, keys: Value) {
        let request = Request::new("configure").with("settings", keys.as_object().cloned());
        self.perform(tr!("Could Not Save the Setting"), request)
            .await;
        // After a failure too, so that a switch goes back to what is true.
        self.changed(Topic::Settings);
    }

    /// Has the daemon read its settings again, and then reloads what is in view.
    pub async fn refresh(&self) {
        let reply = self
            .call(|client| async move { Ok(client.session.reload_settings().await?) })
            .await;
        self.checked(tr!("Could Not Read the Settings"), reply);
        self.reload_all();
    }

    /// The first `wanted` entries, however the daemon cuts its pages.
    pub async fn listing<Reply: DeserializeOwned + Send + 'static, T>(
        &self,
        request: Request,
        wanted: usize,
        open: impl Fn(Reply) -> (Vec<T>, Option<usize>),
    ) -> Result<Listing<T>> {
        let mut items = Vec::new();
        let mut next = Some(0);
        while let Some(offset) = next.filter(|_| items.len() < wanted) {
            let limit = wanted.min(limits::PAGE_ENTRIES) as u64;
            let page = request
                .clone()
                .with("offset", offset as u64)
                .with("limit", limit);
            let (entries, following) = open(self.look(page).await?);
            items.extend(entries);
            next = following;
        }
        let more = next.is_some() || items.len() > wanted;
        items.truncate(wanted);
        Ok(Listing { items, more })
    }

    /// Runs `load` when `widget` comes into view, and when a topic changes while it is in view.
    /// Loads never overlap, so an old reply can't replace a newer one.
    pub fn follow<P: 'static>(
        &self,
        widget: &impl IsA<gtk::Widget>,
        topics: &'static [Topic],
        page: &Rc<P>,
        load: impl AsyncFn(&Rc<P>) + 'static,
    ) {
        let stale = Rc::new(Notify::new());
        self.followers.borrow_mut().push(Follower {
            widget: widget.clone().upcast(),
            topics,
            stale: stale.clone(),
        });
        let shown = stale.clone();
        widget.connect_map(move |_| shown.notify_one());
        let page = page.clone();
        glib::spawn_future_local(async move {
            loop {
                stale.notified().await;
                load(&page).await;
                glib::timeout_future(RELOAD_PAUSE).await;
            }
        });
    }

    pub fn changed(&self, topic: Topic) {
        self.wake(|follower| follower.topics.contains(&topic));
    }

    pub fn reload(&self, widget: &impl IsA<gtk::Widget>) {
        self.wake(|follower| follower.widget == *widget.as_ref());
    }

    pub fn reloader<W: IsA<gtk::Widget>>(self: &Rc<Self>, widget: &W) -> impl Fn() + use<W> {
        let shell = self.clone();
        let widget = widget.clone();
        move || shell.reload(&widget)
    }

    pub fn reload_all(&self) {
        self.wake(|_| true);
    }

    fn wake(&self, concerned: impl Fn(&Follower) -> bool) {
        let followers = self.followers.borrow();
        let in_view = followers
            .iter()
            .filter(|follower| follower.widget.is_mapped() && concerned(follower));
        in_view.for_each(|follower| follower.stale.notify_one());
    }

    pub fn go_back(&self) {
        self.deck.go_back();
    }

    /// Shows one of the main view's pages.
    pub fn go_to(&self, page: &str) {
        self.deck.go_home();
        self.views.set_visible_child_name(page);
    }

    pub fn switch_vault(&self, name: &str) {
        self.vault.replace(name.to_owned());
        self.viewer.take();
        self.reload_all();
    }

    pub fn toast(&self, message: &str) {
        let toast = adw::Toast::new(&glib::markup_escape_text(&text::printable_line(message)));
        toast.set_timeout(3);
        // The newest one tells of what the user just did, so it doesn't queue behind another.
        self.last_toast.upgrade().inspect(adw::Toast::dismiss);
        self.last_toast.set(Some(&toast));
        self.toasts.add_toast(toast);
    }

    pub fn dialog(&self, heading: &str, body: &str) -> Dialog {
        Dialog::new(&self.window, heading, body)
    }

    /// Reports a failure under `heading`.
    pub fn checked<T>(&self, heading: &str, reply: Result<T>) -> Option<T> {
        reply
            .inspect_err(|failure| self.dialog(heading, &words::failure(failure)).tell())
            .ok()
    }
}
