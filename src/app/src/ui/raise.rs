//! Bringing the window to the front for a click on a notification, which has no activation token
//! before GNOME 46.

use std::time::Duration;

use adw::prelude::*;
use gtk::glib;

const RAISED_WITHIN: Duration = Duration::from_millis(500);
/// No window gets the focus while the shell's message list is open. These attempts give the user
/// a few seconds to close the list.
const WAYLAND_ATTEMPTS: usize = 10;

pub fn raise(window: &adw::ApplicationWindow) {
    let was_shown = window.is_visible();
    present_now(window);
    if was_shown && is_gnome() {
        glib::spawn_future_local(insist(window.clone()));
    }
}

/// GNOME Shell may refuse to raise a window, but it puts a new window on top.
async fn insist(window: adw::ApplicationWindow) {
    let is_behind = || window.is_visible() && !window.is_active();
    glib::timeout_future(RAISED_WITHIN).await;
    if WidgetExt::display(&window).backend().is_x11() {
        if is_behind() {
            window.hide();
            present_now(&window);
        }
        return;
    }
    // Under Wayland, a window that is shown anew loses its place on the screen.
    for _ in 0..WAYLAND_ATTEMPTS {
        if !is_behind() {
            return;
        }
        raise_through_a_child(&window).await;
    }
}

/// A new child window gets the focus, and hands it to its parent when it closes. The child is one
/// pixel large, since the shell never shows a child that is wholly transparent.
async fn raise_through_a_child(window: &adw::ApplicationWindow) {
    let child = gtk::Window::builder()
        .transient_for(window)
        .decorated(false)
        .default_width(1)
        .default_height(1)
        .build();
    present_now(&child);
    glib::timeout_future(RAISED_WITHIN).await;
    child.destroy();
    glib::timeout_future(RAISED_WITHIN).await;
}

fn is_gnome() -> bool {
    let desktops = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
    desktops.split(':').any(|name| name == "GNOME")
}

/// The shell wants a time later than the user's last input. Its clock is the monotonic clock, cut
/// to 32 bits.
fn present_now(window: &impl IsA<gtk::Window>) {
    window.present_with_time((glib::monotonic_time() / 1000) as u32);
}
