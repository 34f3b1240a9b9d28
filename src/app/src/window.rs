//! The window: its pages, its shortcuts, and what it shows while the daemon is away.

use std::rc::Rc;

use adw::prelude::*;
use gtk::{gio, glib};
use protocol::text;

use super::link::{Event, Events, Link, Topic};
use super::pages::{
    ActivityPage, AssistantsPage, BrowsePage, PermissionsPage, RequestsPage, VaultPage, Welcome,
    renew_rules,
};
use super::shell::{PATIENCE, Shell};
use super::{APP_ID, APP_NAME, help, ui, vault_menu};

const PAGES: [&str; 6] = [
    "vault",
    "browse",
    "requests",
    "permissions",
    "activity",
    "assistants",
];
/// A longer title may be cut.
const TAB_CHARS: usize = 10;

pub struct Window {
    shell: Rc<Shell>,
    /// The deck while the daemon is there, and `away` otherwise.
    presence: gtk::Stack,
    away: adw::StatusPage,
    requests: Rc<RequestsPage>,
    welcome: Rc<Welcome>,
}

impl Window {
    pub fn new(app: &adw::Application, link: Link, events: Events) -> Rc<Self> {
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

        let shell = Shell::new(frame, link);
        shell.deck.widget.add_child(&main_view(&shell));
        let requests = RequestsPage::new(&shell);
        let pages = [
            (
                VaultPage::new(&shell).widget.clone(),
                tr!("Vault"),
                "drive-harddisk-symbolic",
            ),
            (
                BrowsePage::new(&shell).widget.clone(),
                tr!("Browse"),
                "folder-symbolic",
            ),
            (
                requests.widget.clone(),
                tr!("Requests"),
                "dialog-question-symbolic",
            ),
            (
                PermissionsPage::new(&shell).widget.clone(),
                tr!("Permissions"),
                "changes-prevent-symbolic",
            ),
            (
                ActivityPage::new(&shell).widget.clone(),
                tr!("Activity"),
                "document-open-recent-symbolic",
            ),
            (
                AssistantsPage::new(&shell).widget.clone(),
                tr!("Assistants"),
                "system-users-symbolic",
            ),
        ];
        for (name, (page, title, icon)) in PAGES.into_iter().zip(pages) {
            ui::silence_while_unmapped(&page);
            shell
                .views
                .add_titled_with_icon(&page, Some(name), title, icon);
        }
        let reviewer = requests.clone();
        let welcome = Welcome::new(&shell, move |id| reviewer.review(id));

        let away = adw::StatusPage::builder().vexpand(true).build();
        let presence = gtk::Stack::new();
        let header = adw::HeaderBar::builder().css_classes(["flat"]).build();
        let away_view = ui::column(0, &[header.upcast_ref(), away.upcast_ref()]);
        ui::silence_while_unmapped(&away_view);
        presence.add_named(&away_view, Some("away"));
        presence.add_child(&shell.deck.widget);
        shell.toasts.set_child(Some(&presence));
        shell.window.set_content(Some(&shell.toasts));

        let window = Rc::new(Self {
            shell,
            presence,
            away,
            requests,
            welcome,
        });
        window.add_actions(app);
        glib::spawn_future_local(window.clone().watch_presence());
        glib::spawn_future_local(window.clone().dispatch(events));
        window
    }

    pub fn present(&self) {
        self.shell.window.present();
    }

    pub fn review(&self, id: &str) {
        ui::raise(&self.shell.window);
        self.requests.review(id);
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
        self.away.set_child(Some(
            &gtk::Spinner::builder()
                .spinning(true)
                .height_request(32)
                .build(),
        ));
        loop {
            let status = self
                .shell
                .link
                .call(|client| async move { client.runtime_status().await });
            match ui::when_slow(PATIENCE, status, || {
                self.show_away(tr!("Service Not Responding"), "")
            })
            .await
            {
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
        let retry = ui::button(tr!("_Try Again"), &["pill", "suggested-action"]);
        retry.set_halign(gtk::Align::Center);
        ui::on_click(&retry, self, async |window| window.shell.doubt.notify_one());
        let advice = format!(
            "{}\n{cause}",
            tr!("If it stays away, run “jarvis-vault doctor” in a terminal.")
        );
        let advice = ui::label(
            &text::shorten(advice.trim_end(), 400),
            &["dim-label", "caption"],
        );
        advice.set_xalign(0.5);
        advice.set_justify(gtk::Justification::Center);
        ui::explain(
            &self.away,
            "computer-fail-symbolic",
            title,
            tr!("Assistants can’t use the vault until it is back. Your notes are not affected."),
        );
        ui::release_focus(&self.away);
        self.away.set_child(Some(&ui::column(
            24,
            &[retry.upcast_ref(), advice.upcast_ref()],
        )));
        self.presence.set_visible_child_name("away");
    }

    fn add_actions(self: &Rc<Self>, app: &adw::Application) {
        let add = |name: &str, keys: &[&str], act: Box<dyn Fn(&Self)>| {
            let action = gio::SimpleAction::new(name, None);
            let window = self.clone();
            action.connect_activate(move |_, _| act(&window));
            self.shell.window.add_action(&action);
            app.set_accels_for_action(&format!("win.{name}"), keys);
        };
        add(
            "quit",
            &["<Control>q", "<Control>w"],
            Box::new(|window| window.shell.window.close()),
        );
        add(
            "reload",
            &["F5", "<Control>r"],
            Box::new(|window| window.shell.reload_all()),
        );
        add(
            "about",
            &[],
            Box::new(|window| help::show_about(&window.shell.window)),
        );
        add(
            "help",
            &["F1"],
            Box::new(|window| help::show_help(&window.shell.window)),
        );
        add(
            "shortcuts",
            &["<Control>question"],
            Box::new(|window| help::show_shortcuts(&window.shell.window)),
        );
        for (number, name) in (1..).zip(PAGES) {
            add(
                name,
                &[&format!("<Alt>{number}")],
                Box::new(move |window| window.shell.views.set_visible_child_name(name)),
            );
        }
        // An editor's saves send no signal, and coming back from the editor is when they matter.
        let shell = self.shell.clone();
        self.shell.window.connect_is_active_notify(move |frame| {
            if frame.is_active() {
                shell.reload_all();
            }
        });
    }
}

/// Six tabs of equal width would cut the longest title in the narrowest window.
fn share_width_by_title(bar: &adw::ViewSwitcherBar) {
    for switcher in ui::parts_of::<adw::ViewSwitcher>(bar) {
        switcher
            .layout_manager()
            .and_downcast::<gtk::BoxLayout>()
            .inspect(|tabs| tabs.set_homogeneous(false));
    }
    let labels = ui::parts_of::<gtk::Label>(bar);
    let titles = labels
        .iter()
        .filter(|label| label.ellipsize() != gtk::pango::EllipsizeMode::None);
    // Pango's character is wider than the average letter.
    titles.for_each(|title| {
        title.set_width_chars(title.text().chars().count().min(TAB_CHARS) as i32 * 4 / 5)
    });
}

/// The switcher sits in the header, and moves to the bottom when the window is narrow.
fn main_view(shell: &Rc<Shell>) -> gtk::Box {
    let views = &shell.views;
    let title = adw::ViewSwitcherTitle::builder()
        .stack(views)
        .title(APP_NAME)
        .build();
    let bar = adw::ViewSwitcherBar::builder()
        .stack(views)
        .reveal(title.is_title_visible())
        .build();
    bar.connect_realize(share_width_by_title);
    let revealed = bar.clone();
    title.connect_title_visible_notify(move |title| {
        // This comes in the middle of a layout, which has given the bar no room.
        let bar = revealed.clone();
        let is_narrow = title.is_title_visible();
        glib::idle_add_local_once(move || bar.set_reveal(is_narrow));
    });
    let menu = gio::Menu::new();
    menu.append(Some(tr!("_Refresh")), Some("win.reload"));
    menu.append(Some(tr!("_Keyboard Shortcuts")), Some("win.shortcuts"));
    menu.append(Some(tr!("_Help")), Some("win.help"));
    menu.append(Some(tr!("_About Jarvis Vault")), Some("win.about"));
    let menu = gtk::MenuButton::builder()
        .icon_name("open-menu-symbolic")
        .menu_model(&menu)
        .primary(true)
        .build();
    ui::name_menu(&menu, tr!("Main Menu"));
    let header = adw::HeaderBar::builder().title_widget(&title).build();
    header.pack_start(&vault_menu::build(shell, &header));
    header.pack_end(&menu);
    let view = ui::column(
        0,
        &[header.upcast_ref(), views.upcast_ref(), bar.upcast_ref()],
    );
    ui::silence_while_unmapped(&view);
    ui::parts_of::<adw::ViewSwitcher>(&view)
        .iter()
        .for_each(ui::silence_while_unmapped);
    view
}
