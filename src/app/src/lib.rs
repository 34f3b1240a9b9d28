//! The GNOME app. It is a client like any other: all it shows comes from the daemon, and it never
//! opens the vault.

#[macro_use]
extern crate translation;

mod diff;
mod help;
mod launch;
mod link;
mod main_view;
mod obsidian;
mod pages;
mod privacy;
mod sending;
mod shell;
mod stopping;
mod subpage;
mod ui;
mod undoing;
mod vault_menu;
mod window;

use std::cell::LazyCell;
use std::process::ExitCode;
use std::rc::Rc;

use adw::prelude::*;
use clap::Parser;
use gtk::{gio, glib};
use protocol::BUS_NAME;

use self::link::Link;
use self::window::Window;

const APP_ID: &str = "io.qvac.Jarvis.Settings";
const APP_NAME: &str = "Jarvis Vault";

/// Choose the vault, answer requests, take back permissions and undo changes
#[derive(Debug, Parser)]
#[command(name = "jarvis-vault-settings", version)]
struct Arguments {
    /// The daemon's name on the session bus
    #[arg(long, value_name = tr!("NAME"), default_value = BUS_NAME)]
    bus_name: String,
    /// Open a request for review
    #[arg(long, value_name = tr!("ID"))]
    review: Option<String>,
    /// Given by D-Bus activation, whose caller then says what to show
    #[arg(long, hide = true)]
    gapplication_service: bool,
}

pub fn run_settings_app() -> ExitCode {
    translation::start();
    run(&Arguments::parse()).unwrap_or_else(|cause| {
        eprintln!("jarvis-vault-settings: {cause}");
        ExitCode::FAILURE
    })
}

/// Adds an action that other programs, such as a notification's sender, call with one string.
fn add_action(app: &adw::Application, name: &str, act: impl Fn(&str) + 'static) {
    let action = gio::SimpleAction::new(name, Some(glib::VariantTy::STRING));
    action.connect_activate(move |_, argument| {
        act(argument.and_then(glib::Variant::str).unwrap_or_default());
    });
    app.add_action(&action);
}

fn run(arguments: &Arguments) -> Result<ExitCode, Box<dyn std::error::Error>> {
    glib::set_application_name(APP_NAME);
    gtk::init().map_err(|_| "there is no display. In a terminal, use jarvis-vault instead.")?;
    let mut flags = gio::ApplicationFlags::empty();
    flags.set(
        gio::ApplicationFlags::IS_SERVICE,
        arguments.gapplication_service,
    );
    // The usual window shows the usual daemon, so it can't stand in for this one.
    flags.set(
        gio::ApplicationFlags::NON_UNIQUE,
        arguments.bus_name != BUS_NAME,
    );
    let app = adw::Application::new(Some(APP_ID), flags);

    let (link, events) = Link::start(&arguments.bus_name)?;
    let owner = app.clone();
    let window = Rc::new(LazyCell::new(move || Window::new(&owner, link, events)));
    let reviewer = window.clone();
    add_action(&app, "review", move |id| reviewer.review(id));
    let reviewer = window.clone();
    add_action(&app, "review-changes", move |changes| {
        reviewer.review_changes(changes)
    });
    app.connect_activate(move |_| window.present());

    if let Some(id) = &arguments.review {
        app.register(gio::Cancellable::NONE)?;
        app.activate_action("review", Some(&id.to_variant()));
    }
    Ok(app.run_with_args(&["jarvis-vault-settings"]).into())
}
