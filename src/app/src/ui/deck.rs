//! The main view, and the pages that slide over it and over each other.

use std::cell::RefCell;

pub struct Deck {
    pub widget: gtk::Stack,
    /// The pages under the one in view, the main view first.
    under: RefCell<Vec<gtk::Widget>>,
}

impl Deck {
    pub fn new() -> Self {
        let widget = gtk::Stack::builder()
            .transition_type(gtk::StackTransitionType::SlideLeftRight)
            .build();
        widget.set_hhomogeneous(false);
        widget.set_vhomogeneous(false);
        Self {
            widget,
            under: RefCell::default(),
        }
    }

    pub fn enter(&self, page: &gtk::Box) {
        let covered = self
            .widget
            .visible_child()
            .filter(|covered| covered != page);
        self.under.borrow_mut().extend(covered);
        self.widget.set_visible_child(page);
    }

    pub fn go_back(&self) {
        let page = self.under.borrow_mut().pop();
        page.inspect(|page| self.widget.set_visible_child(page));
    }

    pub fn go_home(&self) {
        self.under.borrow_mut().truncate(1);
        self.go_back();
    }
}
