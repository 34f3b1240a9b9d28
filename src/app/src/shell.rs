//! What every page shares: the window, navigation, reloading on the daemon's signals, and feedback.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use client::Result;
use gtk::glib;
use protocol::{MAIN_VAULT, text};
use tokio::sync::{Mutex, Notify};

use super::link::{Link, Topic};
use super::ui::{self, Deck, Dialog, words};

/// A flood of signals reloads a page no more often than this.
const RELOAD_PAUSE: Duration = Duration::from_millis(150);
const TOAST_SECONDS: u32 = 3;
/// Long enough to read the toast and reach its button.
const TOAST_WITH_BUTTON_SECONDS: u32 = 8;

/// The tabs of the main view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    Vault,
    Requests,
    Activity,
    Assistants,
}

pub struct Shell {
    pub window: adw::ApplicationWindow,
    pub toasts: adw::ToastOverlay,
    pub deck: Rc<Deck>,
    pub views: adw::ViewStack,
    /// The name of the vault that the pages show.
    pub vault: RefCell<String>,
    /// What the user calls each vault, by its name, as of the last listing.
    pub vault_titles: RefCell<HashMap<String, String>>,
    /// The assistant whose view Browse shows, in place of the user's.
    pub viewer: RefCell<Option<String>>,
    pub link: Link,
    /// Asks the window to find out whether the daemon is still there.
    pub doubt: Notify,
    /// Some settings are lists, so two quick changes must not both start from the same settings.
    pub settings_turn: Mutex<()>,
    followers: RefCell<Vec<Follower>>,
    last_toast: glib::WeakRef<adw::Toast>,
}

/// A widget that is loaded anew when one of its topics changes.
struct Follower {
    widget: gtk::Widget,
    topics: &'static [Topic],
    stale: Rc<Notify>,
}

impl Shell {
    pub fn new(window: adw::ApplicationWindow, link: Link) -> Rc<Self> {
        // A page out of view doesn't adapt to a narrow window, so its width must not count.
        let views = adw::ViewStack::builder()
            .vexpand(true)
            .hhomogeneous(false)
            .build();
        Rc::new(Self {
            window,
            toasts: adw::ToastOverlay::new(),
            deck: Rc::new(Deck::new()),
            views,
            vault: RefCell::new(MAIN_VAULT.to_owned()),
            vault_titles: RefCell::default(),
            viewer: RefCell::default(),
            link,
            doubt: Notify::new(),
            settings_turn: Mutex::default(),
            followers: RefCell::default(),
            last_toast: glib::WeakRef::new(),
        })
    }

    /// Runs `load` when `widget` comes into view, and when a topic changes while it is in view.
    /// Loads never overlap, so an old reply can't replace a newer reply.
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

    fn wake(&self, is_concerned: impl Fn(&Follower) -> bool) {
        for follower in self.followers.borrow().iter() {
            if follower.widget.is_mapped() && is_concerned(follower) {
                follower.stale.notify_one();
            }
        }
    }

    pub fn go_back(&self) {
        self.deck.go_back();
    }

    pub fn go_to(&self, view: View) {
        self.deck.go_home();
        self.views.set_visible_child_name(view.into());
    }

    pub fn vault_in_view(&self) -> String {
        self.vault.borrow().clone()
    }

    pub fn vault_title(&self, name: &str) -> String {
        let titles = self.vault_titles.borrow();
        titles.get(name).map_or(name, String::as_str).to_owned()
    }

    /// The vault's title if there are several vaults, and else nothing.
    pub fn which_vault(&self, name: &str) -> String {
        if self.vault_titles.borrow().len() > 1 {
            self.vault_title(name)
        } else {
            String::new()
        }
    }

    pub fn switch_vault(&self, name: &str) {
        self.vault.replace(name.to_owned());
        self.reload_all();
    }

    pub fn toast(&self, message: &str) {
        self.show_toast(plain_toast(message));
    }

    /// A toast with an Undo button, which runs `undo`.
    pub fn toast_with_undo(
        self: &Rc<Self>,
        message: &str,
        undo: impl AsyncFnOnce(&Rc<Self>) + 'static,
    ) {
        let toast = plain_toast(message);
        toast.set_timeout(TOAST_WITH_BUTTON_SECONDS);
        toast.set_button_label(Some(tr!("Undo")));
        let shell = self.clone();
        let undo = Cell::new(Some(undo));
        toast.connect_button_clicked(move |_| {
            if let Some(undo) = undo.take() {
                let shell = shell.clone();
                glib::spawn_future_local(async move { undo(&shell).await });
            }
        });
        self.show_toast(toast);
    }

    /// The newest toast tells of what the user just did, so it doesn't queue behind another.
    fn show_toast(&self, toast: adw::Toast) {
        if let Some(last) = self.last_toast.upgrade() {
            last.dismiss();
        }
        self.last_toast.set(Some(&toast));
        self.toasts.add_toast(toast);
        ui::name_toast_buttons(&self.toasts);
    }

    pub fn dialog(&self, heading: &str, body: &str) -> Dialog {
        Dialog::new(&self.window, heading, body)
    }

    /// Reports a failure under `heading`.
    pub fn checked<T>(&self, heading: &str, reply: Result<T>) -> Option<T> {
        if let Err(failure) = &reply {
            self.dialog(heading, &words::failure(failure)).tell();
        }
        reply.ok()
    }
}

fn plain_toast(message: &str) -> adw::Toast {
    let title = glib::markup_escape_text(&text::printable_line(message));
    let toast = adw::Toast::new(&title);
    toast.set_timeout(TOAST_SECONDS);
    toast
}
