//! One note's text. A large note comes a part at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adw::prelude::*;
use client::Failure;
use gtk::glib;
use protocol::{ErrorKind, ReadPage, Revision, VaultPath, calls};

use super::history::History;
use crate::diff::sheet::Sheet;
use crate::launch;
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, words};

const PART_BYTES: u64 = 256 * 1024;

pub struct Reader {
    shell: Rc<Shell>,
    page: Subpage,
    view: gtk::TextView,
    scrolled: gtk::ScrolledWindow,
    problem: adw::StatusPage,
    pager: gtk::ActionBar,
    position: gtk::Label,
    previous: gtk::Button,
    next: gtk::Button,
    path: RefCell<VaultPath>,
    /// Where each part visited begins, but for the first. The last is the one in view.
    starts: RefCell<Vec<u64>>,
    next_start: Cell<Option<u64>>,
    /// A search's match, to be marked once the text is there.
    found_at: Cell<Option<u64>>,
    shown: Cell<Option<(Revision, u64)>>,
}

impl Reader {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let view = gtk::TextView::builder()
            .editable(false)
            .wrap_mode(gtk::WrapMode::WordChar)
            .build();
        view.set_pixels_below_lines(4);
        view.add_css_class("note");
        ui::name(&view, tr!("Note"));
        let scrolled = ui::scrolled(
            &adw::ClampScrollable::builder()
                .child(&view)
                .maximum_size(760)
                .build(),
        );
        scrolled.set_hscrollbar_policy(gtk::PolicyType::External);
        scrolled.add_css_class("view");
        let problem = adw::StatusPage::builder()
            .vexpand(true)
            .visible(false)
            .build();
        let pager = gtk::ActionBar::new();
        let position = ui::tag("", &["dim-label", "numeric"]);
        let previous = ui::icon_button("go-previous-symbolic", tr!("Previous Part"));
        let next = ui::icon_button("go-next-symbolic", tr!("Next Part"));
        pager.pack_start(&previous);
        pager.set_center_widget(Some(&position));
        pager.pack_end(&next);
        let page = Subpage::passing(shell, &[&scrolled, &problem, &pager]);
        let outward = ui::icon_button("adw-external-link-symbolic", tr!("Open in Obsidian"));
        page.header.pack_end(&outward);
        let versions = ui::icon_button("document-open-recent-symbolic", tr!("History"));
        page.header.pack_end(&versions);

        let reader = Rc::new(Self {
            shell: shell.clone(),
            page,
            view,
            scrolled,
            problem,
            pager,
            position,
            previous,
            next,
            path: RefCell::default(),
            starts: RefCell::default(),
            next_start: Cell::default(),
            found_at: Cell::default(),
            shown: Cell::default(),
        });
        ui::on_click(&outward, &reader, async |reader| {
            let path = reader.path.borrow().clone();
            launch::open_in_obsidian(&reader.shell, &path).await;
        });
        let history = History::new(shell);
        ui::on_click(&versions, &reader, async move |reader| {
            history.open(reader.path.borrow().clone())
        });
        ui::on_click(&reader.previous, &reader, async |reader| {
            reader.turn(|starts| {
                starts.pop();
            })
        });
        ui::on_click(&reader.next, &reader, async |reader| {
            reader.turn(|starts| starts.extend(reader.next_start.take()))
        });
        let topics = &[Topic::Settings, Topic::Vault];
        shell.follow(&reader.page.widget, topics, &reader, async |reader| {
            reader.load().await
        });
        reader
    }

    pub fn open(&self, path: VaultPath, found_at: Option<u64>) {
        self.page.retitle(path.name(), path.parent().as_str());
        self.path.replace(path);
        let starts = match found_at {
            Some(offset) if offset >= PART_BYTES => vec![offset],
            _ => Vec::new(),
        };
        self.starts.replace(starts);
        self.found_at.set(found_at);
        self.clear(true);
        self.page.enter();
    }

    fn turn(&self, change: impl FnOnce(&mut Vec<u64>)) {
        change(&mut self.starts.borrow_mut());
        self.shell.reload(&self.page.widget);
    }

    fn clear(&self, has_text: bool) {
        self.shown.set(None);
        self.view.buffer().set_text("");
        self.scrolled.set_visible(has_text);
        self.problem.set_visible(!has_text);
        self.pager.set_visible(false);
    }

    async fn load(&self) {
        let path = self.path.borrow().clone();
        let offset = self.starts.borrow().last().copied();
        let call = calls::Read {
            offset,
            limit: Some(PART_BYTES),
            ..calls::Read::new(path.clone())
        };
        let reply = self.shell.look(call).await.map(|file| file.page);
        match reply {
            _ if *self.path.borrow() != path => {}
            Ok(part) if self.shown.get() == Some((part.revision, part.offset)) => {}
            Ok(part) => self.show(&part).await,
            // The note has changed, and this part with it.
            Err(_) if offset.is_some() => self.turn(Vec::clear),
            Err(failure) => self.explain(&failure),
        }
    }

    async fn show(&self, part: &ReadPage) {
        let buffer = self.view.buffer();
        let same_part = self
            .shown
            .get()
            .is_some_and(|(_, offset)| offset == part.offset);
        let (top, _) = self.view.line_at_y(self.view.visible_rect().y());
        let top_row = top.line();
        self.clear(true);
        self.shown.set(Some((part.revision, part.offset)));
        self.next_start.set(part.next_offset);
        self.previous.set_sensitive(part.offset > 0);
        self.next.set_sensitive(!part.complete);
        self.pager.set_visible(part.offset > 0 || !part.complete);
        let from = glib::format_size(part.offset);
        let to = glib::format_size(part.next_offset.unwrap_or(part.bytes));
        let all = glib::format_size(part.bytes);
        self.position.set_text(&tr!(
            "{from} to {to} of {all}",
            from = from,
            to = to,
            all = all
        ));
        let found_at = self
            .found_at
            .take()
            .and_then(|offset| offset.checked_sub(part.offset));
        Sheet::of(&part.content)
            .fill(&buffer, || self.shown.get().is_some())
            .await;

        if let Some(before) = found_at.and_then(|offset| part.content.get(..offset as usize)) {
            let start = buffer.iter_at_offset(Sheet::of(before).text.chars().count() as i32);
            let mut end = start;
            end.forward_to_line_end();
            buffer.select_range(&start, &end);
            self.view
                .scroll_to_mark(&buffer.get_insert(), 0.0, true, 0.0, 0.3);
        } else if same_part && let Some(start) = buffer.iter_at_line(top_row) {
            buffer.place_cursor(&start);
            self.view
                .scroll_to_mark(&buffer.get_insert(), 0.0, true, 0.0, 0.0);
        }
    }

    fn explain(&self, failure: &Failure) {
        self.clear(false);
        let (title, description) = match words::kind(failure) {
            Some(ErrorKind::InvalidRequest)
                if self.path.borrow().kind() == protocol::FileKind::Pdf =>
            {
                (tr!("No Text in This PDF"), words::failure(failure))
            }
            Some(ErrorKind::InvalidRequest) => (
                tr!("Not a Text File"),
                tr!("Obsidian may be able to show it.").to_owned(),
            ),
            Some(ErrorKind::NotFound) => (
                tr!("File Not Found"),
                tr!("It was moved, deleted or hidden.").to_owned(),
            ),
            _ => (tr!("Could Not Read the File"), words::failure(failure)),
        };
        ui::explain(
            &self.problem,
            "text-x-generic-symbolic",
            title,
            &description,
        );
    }
}
