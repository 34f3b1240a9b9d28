//! The window: its pages, its shortcuts, and what it shows while the daemon is away.

use std::rc::Rc;

use adw::prelude::*;
use gtk::{gio, glib};
use protocol::text;
use strum::IntoEnumIterator;

use super::link::{Event, Events, Link, Topic};
use super::pages::{
    ActivityPage, AssistantsPage, BrowsePage, RequestsPage, VaultPage, Welcome, renew_rules,
};
use super::sending::PATIENCE;
use super::shell::{Shell, View};
use super::{APP_ID, APP_NAME, help, main_view, stopping, ui};

/// What one of the window's actions does.
type Act = Box<dyn Fn(&Rc<Shell>)>;

pub struct Window {
    shell: Rc<Shell>,
    /// Shows the deck while the daemon is there, and `away` otherwise.
    presence: gtk::Stack,
    away: adw::StatusPage,
    requests: Rc<RequestsPage>,
    activity: Rc<ActivityPage>,
    welcome: Rc<Welcome>,
}

impl Window {
    pub fn new(app: &adw::Application, link: Link, events: Events) -> Rc<Self> {
        let shell = Shell::new(frame(app), link);
        // The deck starts on the page that is added first.
        let main_view = ui::column(0, &[]);
        shell.deck.widget.add_child(&main_view);
        let browse = BrowsePage::new(&shell);
        main_view::fill(&main_view, &shell, &browse);
        let requests = RequestsPage::new(&shell);
        let activity = ActivityPage::new(&shell);
        main_view::add_tab(&shell, View::Vault, &VaultPage::new(&shell, &browse).widget);
        main_view::add_tab(&shell, View::Requests, &requests.widget);
        main_view::add_tab(&shell, View::Activity, &activity.widget);
        main_view::add_tab(
            &shell,
            View::Assistants,
            &AssistantsPage::new(&shell, &browse).widget,
        );
        let welcome = Welcome::new(&shell, &requests);

        let away = adw::StatusPage::builder().vexpand(true).build();
        let header = adw::HeaderBar::builder().css_classes(["flat"]).build();
        let away_view = ui::column(0, &[&header, &away]);
        ui::silence_while_unmapped(&away_view);
        let presence = gtk::Stack::new();
        presence.add_named(&away_view, Some("away"));
        presence.add_child(&shell.deck.widget);
        shell.toasts.set_child(Some(&presence));
        shell.window.set_content(Some(&shell.toasts));

        let window = Rc::new(Self {
            shell,
            presence,
            away,
            requests,
            activity,
            welcome,
        });
        window.add_actions(app);
        // An editor's saves send no signal, and coming back from the editor is when they matter.
        let shell = window.shell.clone();
        window.shell.window.connect_is_active_notify(move |frame| {
            if frame.is_active() {
                shell.reload_all();
            }
        });
        glib::spawn_future_local(window.clone().watch_presence());
        glib::spawn_future_local(window.clone().dispatch(events));
        window
    }

    pub fn present(&self) {
        self.shell.window.present();
    }

    /// Opens the request with this id.
    pub fn review(&self, id: &str) {
        ui::raise(&self.shell.window);
        self.requests.review(id);
    }

    /// Opens the changes that an undo notice names, given as JSON.
    pub fn review_changes(self: &Rc<Self>, changes: &str) {
        ui::raise(&self.shell.window);
        let window = self.clone();
        let changes = changes.to_owned();
        glib::spawn_future_local(async move {
            if window.requests.leave_review().await {
                window.shell.go_to(View::Activity);
                window.activity.open_noticed(&changes).await;
            }
        });
    }

    async fn dispatch(self: Rc<Self>, mut events: Events) {
        while let Some(event) = events.recv().await {
            match event {
                Event::Changed(topic) => {
                    self.shell.changed(topic);
                    if topic == Topic::Settings {
                        glib::spawn_future_local(renew_rules(self.shell.clone()));
                    }
                }
                Event::Appeared => self.shell.doubt.notify_one(),
                // No call here: it would start again a daemon that the user has just stopped.
                Event::Vanished => self.show_away(tr!("Service Not Running"), ""),
            }
        }
    }

    async fn watch_presence(self: Rc<Self>) {
        let spinner = gtk::Spinner::builder()
            .spinning(true)
            .height_request(32)
            .build();
        self.away.set_child(Some(&spinner));
        loop {
            let status = self
                .shell
                .link
                .call(|client| async move { client.runtime_status().await });
            let show_silence = || self.show_away(tr!("Service Not Responding"), "");
            match ui::when_slow(PATIENCE, status, show_silence).await {
                Ok(status) => {
                    self.welcome.offer_once(&status.obsidian).await;
                    self.presence.set_visible_child(&self.shell.deck.widget);
                }
                Err(failure) => {
                    self.show_away(tr!("Service Not Running"), &ui::words::failure(&failure))
                }
            }
            self.shell.doubt.notified().await;
        }
    }

    fn show_away(self: &Rc<Self>, title: &str, cause: &str) {
        let retry = ui::pill(tr!("_Try Again"), &["suggested-action"]);
        ui::on_click(&retry, self, async |window| window.shell.doubt.notify_one());
        let advice = tr!("If it stays away, run “jarvis-vault doctor” in a terminal.");
        let advice = format!("{advice}\n{cause}");
        let advice = text::shorten(advice.trim_end(), 400);
        let advice = ui::centered(&advice, &["dim-label", "caption"]);
        let meaning =
            tr!("Assistants can’t use the vault until it is back. Your notes are not affected.");
        ui::explain(&self.away, "computer-fail-symbolic", title, meaning);
        ui::release_focus(&self.away);
        self.away
            .set_child(Some(&ui::column(24, &[&retry, &advice])));
        self.presence.set_visible_child_name("away");
    }

    fn add_actions(&self, app: &adw::Application) {
        let add = |name: &str, keys: &[&str], act: Act| {
            let action = gio::SimpleAction::new(name, None);
            let shell = self.shell.clone();
            action.connect_activate(move |_, _| act(&shell));
            self.shell.window.add_action(&action);
            app.set_accels_for_action(&format!("win.{name}"), keys);
        };
        let stop_all = ui::starter(&self.shell, async |shell| stopping::stop(shell, None).await);
        add("stop", &[], Box::new(move |_| stop_all()));
        add(
            "quit",
            &["<Control>q", "<Control>w"],
            Box::new(|shell| shell.window.close()),
        );
        add(
            "reload",
            &["F5", "<Control>r"],
            Box::new(|shell| shell.reload_all()),
        );
        add(
            "about",
            &[],
            Box::new(|shell| help::show_about(&shell.window)),
        );
        add(
            "help",
            &["F1"],
            Box::new(|shell| help::show_help(&shell.window)),
        );
        add(
            "shortcuts",
            &["<Control>question"],
            Box::new(|shell| help::show_shortcuts(&shell.window)),
        );
        for (number, view) in (1..).zip(View::iter()) {
            let show = move |shell: &Rc<Shell>| shell.views.set_visible_child_name(view.into());
            add(view.into(), &[&format!("<Alt>{number}")], Box::new(show));
        }
    }
}

fn frame(app: &adw::Application) -> adw::ApplicationWindow {
    let frame = adw::ApplicationWindow::builder()
        .application(app)
        .title(APP_NAME)
        .icon_name(APP_ID)
        .build();
    frame.set_default_size(960, 720);
    frame.set_size_request(360, 400);
    let style = gtk::CssProvider::new();
    style.load_from_data(include_str!("style.css"));
    let priority = gtk::STYLE_PROVIDER_PRIORITY_APPLICATION;
    gtk::style_context_add_provider_for_display(&WidgetExt::display(&frame), &style, priority);
    frame
}
