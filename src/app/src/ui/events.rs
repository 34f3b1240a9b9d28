//! Starting a page's work on a click or a key.

use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use futures_util::future::{Either, select};
use gtk::glib;

pub fn shortcut(scope: &impl IsA<gtk::Widget>, keys: &str, act: impl Fn() + 'static) {
    let action = gtk::CallbackAction::new(move |_, _| {
        act();
        glib::Propagation::Stop
    });
    let controller = gtk::ShortcutController::new();
    // Managed by the window: it works while `scope` is in view, wherever the focus is.
    controller.set_scope(gtk::ShortcutScope::Managed);
    controller.add_shortcut(gtk::Shortcut::new(
        gtk::ShortcutTrigger::parse_string(keys),
        Some(action),
    ));
    scope.add_controller(controller);
}

pub fn on_click<P: 'static>(
    button: &gtk::Button,
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) {
    let start = starter(page, work);
    button.connect_clicked(move |_| start());
}

/// Enter in the field does what its button does.
pub fn on_submit<P: 'static>(
    entry: &gtk::Entry,
    button: &gtk::Button,
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) {
    on_click(button, page, work);
    let button = button.clone();
    entry.connect_activate(move |_| {
        if button.is_sensitive() {
            button.emit_clicked();
        }
    });
}

pub fn on_chosen<P: 'static>(
    segment: &gtk::ToggleButton,
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) {
    let start = starter(page, work);
    segment.connect_toggled(move |segment| {
        if segment.is_active() {
            start();
        }
    });
}

/// Starts `work` unless it is still running, so that a double click acts once.
pub fn starter<P: 'static>(
    page: &Rc<P>,
    work: impl AsyncFn(&Rc<P>) + 'static,
) -> impl Fn() + 'static {
    let page = Rc::downgrade(page);
    let work = Rc::new(work);
    move || {
        let is_running = Rc::strong_count(&work) > 1;
        if !is_running && let Some(page) = page.upgrade() {
            let running = work.clone();
            glib::spawn_future_local(async move { running(&page).await });
        }
    }
}

/// For a widget that is about to be removed. If it took the focus along, Tab would pass its page by
/// from then on. Returns whether it had the focus.
pub fn release_focus(widget: &impl IsA<gtk::Widget>) -> bool {
    let Some(root) = widget.root() else {
        return false;
    };
    let has_focus = root
        .focus()
        .is_some_and(|focus| focus == *widget.as_ref() || focus.is_ancestor(widget));
    if has_focus {
        root.set_focus(gtk::Widget::NONE);
    }
    has_focus
}

/// Calls `slow` if `work` takes long, and goes on waiting.
pub async fn when_slow<T>(
    patience: Duration,
    work: impl Future<Output = T>,
    slow: impl FnOnce(),
) -> T {
    match select(pin!(work), glib::timeout_future(patience)).await {
        Either::Left((done, _)) => done,
        Either::Right(((), work)) => {
            slow();
            work.await
        }
    }
}
