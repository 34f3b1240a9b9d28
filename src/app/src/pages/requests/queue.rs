//! The bar that answers all the listed requests at once.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use protocol::{Decision, Effect, OpenRequest, text};

use super::{card, reply};
use crate::shell::Shell;
use crate::ui::{self, words};

const REQUESTS_NAMED: usize = 6;

pub struct Queue {
    pub bar: gtk::ActionBar,
    shell: Rc<Shell>,
    count: gtk::Label,
    /// An answer covers the requests that had a card when it was given, and no later request.
    listed: RefCell<Vec<OpenRequest>>,
}

impl Queue {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let count = ui::tag("", &["dim-label"]);
        let deny = ui::button(tr!("Deny All"), &[]);
        let allow = ui::button(tr!("Allow All"), &[]);
        // A click leaves the focus where it is, so that a later Space answers nothing.
        deny.set_focus_on_click(false);
        allow.set_focus_on_click(false);
        let bar = gtk::ActionBar::builder().visible(false).build();
        bar.pack_start(&count);
        bar.pack_end(&ui::line(6, &[&deny, &allow]));
        let queue = Rc::new(Self {
            bar,
            shell: shell.clone(),
            count,
            listed: RefCell::default(),
        });
        ui::on_click(&deny, &queue, async |queue| queue.deny_all().await);
        ui::on_click(&allow, &queue, async |queue| queue.allow_all().await);
        queue
    }

    pub fn show(&self, listed: Vec<OpenRequest>) {
        let is_queue = listed.len() > 1;
        if !is_queue {
            ui::release_focus(&self.bar);
        }
        self.bar.set_visible(is_queue);
        self.count.set_text(&tr_count!(
            "{count} request",
            "{count} requests",
            listed.len()
        ));
        self.listed.replace(listed);
    }

    async fn deny_all(&self) {
        let requests = self.listed.borrow().clone();
        reply::send_to_all(&self.shell, &requests, Decision::Deny).await;
    }

    async fn allow_all(&self) {
        let requests = self.listed.borrow().clone();
        let grave: Vec<String> = requests
            .iter()
            .filter(|request| is_grave(request))
            .map(one_line)
            .collect();
        if !grave.is_empty() {
            let body = tr!(
                "These are risky, or remove more than their cards show:\n\n{requests}",
                requests = words::first_few(grave.into_iter(), REQUESTS_NAMED)
            );
            let question = self.shell.dialog(tr!("Allow All Without Review?"), &body);
            if !question.confirm(tr!("_Allow")).await {
                return;
            }
        }
        reply::send_to_all(&self.shell, &requests, Decision::Once).await;
    }
}

fn is_grave(request: &OpenRequest) -> bool {
    let is_risky = |effect: &Effect| *effect == Effect::HighRisk || effect.acts_outside();
    card::needs_review(request) || request.effects.iter().any(is_risky)
}

fn one_line(request: &OpenRequest) -> String {
    text::printable_line(&text::shorten(&request.in_words(), 120))
}
