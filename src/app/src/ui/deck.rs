//! The main view, and the pages that slide over it and over each other.

use std::cell::RefCell;

pub struct Deck {
    pub widget: gtk::Stack,
    /// The pages under the page in view. The main view comes first.
    under: RefCell<Vec<gtk::Widget>>,
}

impl Deck {
    pub fn new() -> Self {
        let widget = gtk::Stack::builder()
            .transition_type(gtk::StackTransitionType::SlideLeftRight)
            .hhomogeneous(false)
            .vhomogeneous(false)
            .build();
        Self {
            widget,
            under: RefCell::default(),
        }
    }

    pub fn enter(&self, page: &gtk::Box) {
        if let Some(covered) = self.widget.visible_child()
            && covered != *page
        {
            self.under.borrow_mut().push(covered);
        }
        self.widget.set_visible_child(page);
    }

    pub fn go_back(&self) {
        let page = self.under.borrow_mut().pop();
        if let Some(page) = page {
            self.widget.set_visible_child(&page);
        }
    }

    pub fn go_home(&self) {
        self.under.borrow_mut().truncate(1);
        self.go_back();
    }
}
