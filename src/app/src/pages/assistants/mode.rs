//! The three buttons that choose a mode, and what the chosen mode means.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use protocol::Mode;

use crate::ui;

const MODES: [Mode; 3] = [Mode::Ask, Mode::Plan, Mode::Agent];

pub struct ModeChooser {
    pub widget: gtk::Box,
    buttons: [gtk::ToggleButton; 3],
    meaning: gtk::Label,
    /// The daemon's mode, so that showing it isn't taken for the user's choice.
    shown: Rc<Cell<Mode>>,
}

impl ModeChooser {
    pub fn new() -> Self {
        let (bar, buttons) = ui::segments(MODES.map(title));
        bar.set_halign(gtk::Align::Fill);
        let meaning = ui::label("", &["dim-label"]);
        Self {
            widget: ui::column(8, &[&bar, &meaning]),
            buttons,
            meaning,
            shown: Rc::new(Cell::new(Mode::Ask)),
        }
    }

    pub fn show(&self, mode: Mode) {
        self.shown.set(mode);
        self.meaning.set_text(meaning(mode));
        for (button, its_mode) in self.buttons.iter().zip(MODES) {
            if its_mode == mode {
                button.set_active(true);
            }
        }
    }

    pub fn on_choice<P: 'static>(
        &self,
        page: &Rc<P>,
        work: impl AsyncFn(&Rc<P>, Mode) + Clone + 'static,
    ) {
        for (button, mode) in self.buttons.iter().zip(MODES) {
            let shown = self.shown.clone();
            let work = work.clone();
            ui::on_chosen(button, page, async move |page| {
                if shown.replace(mode) != mode {
                    work(page, mode).await;
                }
            });
        }
    }
}

fn title(mode: Mode) -> &'static str {
    match mode {
        Mode::Ask => tr!("Read Only"),
        Mode::Plan => tr!("Plan"),
        Mode::Agent => tr!("Agent"),
    }
}

fn meaning(mode: Mode) -> &'static str {
    match mode {
        Mode::Ask => tr!("Reads notes, and can’t change anything"),
        Mode::Plan => tr!("Reads notes, and may write only the plan of its task"),
        Mode::Agent => tr!("Reads notes, and changes them with your consent"),
    }
}
