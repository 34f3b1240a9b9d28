//! The vault as an assistant sees it: folders, search, memory and the trash.

mod history;
mod reader;
mod trash;

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use gtk::glib;
use protocol::{EntryKind, ErrorKind, ListEntry, Match, VaultPath, calls, text};

use self::reader::Reader;
use crate::link::Topic;
use crate::privacy;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Notice, Rows, words};

const SNIPPET_CHARS: usize = 200;
/// The daemon lists by name. This many entries are fetched, to put the folders first.
const SORTED_ENTRIES: usize = 5_000;

pub struct BrowsePage {
    subpage: Subpage,
    shell: Rc<Shell>,
    viewer: Notice,
    memory: gtk::ToggleButton,
    trash: gtk::ToggleButton,
    search: gtk::SearchEntry,
    /// Where in the vault the list is. Hidden at the top.
    trail: gtk::Box,
    place: gtk::Label,
    folder: RefCell<VaultPath>,
    rows: Rows,
    reader: Rc<Reader>,
}

impl BrowsePage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let (switcher, [notes, memory, trash]) =
            ui::segments([tr!("Notes"), tr!("Memory"), tr!("Trash")]);
        let search = gtk::SearchEntry::new();
        let up = ui::icon_button("go-up-symbolic", tr!("Parent Folder"));
        let place = ui::label("", &["heading"]);
        let trail = ui::line(6, &[&up, &place]);
        let rows = Rows::new(tr!("Files"));
        let content = ui::column(12, &[&search, &trail, &rows.widget]);
        let viewer = Notice::new();
        let leave = ui::button(tr!("Show My View"), &[]);
        viewer.widget.append(&leave);
        let body = ui::page(&[&viewer.widget, &switcher, &content]);
        let page = Rc::new(Self {
            subpage: Subpage::passing(shell, &[&body]),
            shell: shell.clone(),
            viewer,
            memory,
            trash,
            search,
            trail,
            place,
            folder: RefCell::default(),
            rows,
            reader: Reader::new(shell),
        });
        ui::on_click(&leave, &page, async |page| {
            page.shell.viewer.take();
            page.search.grab_focus();
            page.restart();
        });

        for segment in [&notes, &page.memory, &page.trash] {
            ui::on_chosen(segment, &page, async |page| {
                page.rows.clear();
                page.enter(page.top());
            });
        }
        let go_up = async |page: &Rc<Self>| {
            let folder = page.folder.borrow().clone();
            if folder != page.top() {
                page.enter(folder.parent());
            }
        };
        ui::on_click(&up, &page, go_up);
        let widget = &page.subpage.widget;
        ui::shortcut(widget, "<Alt>Up", ui::starter(&page, go_up));
        let focus_search = ui::starter(&page, async |page| {
            page.search.grab_focus();
        });
        ui::shortcut(widget, "<Control>f", focus_search);
        let restart = ui::starter(&page, async |page| page.restart());
        page.search.connect_search_changed(move |_| restart());
        let escape = ui::starter(&page, async |page| page.clear_search_or_leave());
        page.search.connect_stop_search(move |_| escape());
        page.rows.on_more(shell.reloader(widget));
        shell.follow(
            widget,
            &[Topic::Settings, Topic::Vault, Topic::Assistants],
            &page,
            async |page| page.rows.await_load(page.load()).await,
        );
        page.restart();
        page
    }

    /// Shows the vault in view as `viewer` sees it, or else as the user does.
    pub fn open(&self, viewer: Option<String>) {
        self.shell.viewer.replace(viewer);
        // The rows may be those of another vault or viewer.
        self.rows.clear();
        self.subpage.enter();
        self.enter(self.top());
    }

    pub fn open_to_search(&self) {
        self.open(None);
        self.search.grab_focus();
    }

    fn clear_search_or_leave(&self) {
        if self.search.text().is_empty() {
            self.shell.go_back();
        } else {
            self.search.set_text("");
        }
    }

    fn top(&self) -> VaultPath {
        if self.memory.is_active() {
            VaultPath::memory()
        } else {
            VaultPath::root()
        }
    }

    fn enter(&self, folder: VaultPath) {
        self.folder.replace(folder);
        self.restart();
    }

    fn restart(&self) {
        let purpose = if self.memory.is_active() {
            tr!("Ask what the assistant would recall")
        } else {
            tr!("Search notes")
        };
        self.search.set_placeholder_text(Some(purpose));
        ui::name(&self.search, purpose);
        self.search.set_visible(!self.trash.is_active());
        let folder = self.folder.borrow();
        self.place.set_text(&text::printable_line(folder.as_str()));
        self.trail
            .set_visible(*folder != self.top() && self.search.text().trim().is_empty());
        self.rows.rewind();
        self.shell.reload(&self.subpage.widget);
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let vault = self.shell.vault_title(&self.shell.vault_in_view());
        self.subpage.retitle(tr!("Browse Notes"), &vault);
        let whose_view = match &*self.shell.viewer.borrow() {
            Some(name) => tr!("The view of {name}", name = words::profile(name)),
            None => String::new(),
        };
        self.viewer.show(&whose_view);
        let query = self.search.text();
        match query.trim() {
            _ if self.trash.is_active() => trash::list(&self.shell, &self.rows).await,
            "" => self.list().await,
            query => self.find(query).await,
        }
    }

    async fn list(self: &Rc<Self>) -> Result<()> {
        let folder = self.folder.borrow().clone();
        let call = calls::List {
            path: folder.clone(),
            ..Default::default()
        };
        let wanted = self.rows.wanted().max(SORTED_ENTRIES);
        match self.shell.look_through(call, wanted).await {
            Ok(mut listing) => {
                listing.items.sort_by_cached_key(|entry| {
                    (
                        entry.kind == EntryKind::File,
                        glib::FilenameCollationKey::from(&entry.name),
                    )
                });
                self.rows
                    .show(&listing.items, listing.more, |entry| self.entry_row(entry));
            }
            Err(failure) if words::kind(&failure) != Some(ErrorKind::NotFound) => {
                return Err(failure);
            }
            // The folder has gone, or there is no memory yet.
            Err(_) if *self.folder.borrow() == folder && folder != self.top() => {
                self.enter(folder.parent())
            }
            Err(_) => self.rows.clear(),
        }
        let (title, description) = match folder {
            folder if folder.is_root() => (
                tr!("No Notes Yet"),
                tr!("Hidden and ignored files don’t show here."),
            ),
            folder if folder != self.top() => (tr!("Empty Folder"), ""),
            _ if self.shell.settings().await?.memory_enabled => (
                tr!("No Memories Yet"),
                tr!("Ask your assistant to remember something."),
            ),
            _ => (tr!("Memory Is Off"), tr!("Turn it on in the Vault page.")),
        };
        self.rows.when_empty("folder-symbolic", title, description);
        Ok(())
    }

    async fn find(self: &Rc<Self>, query: &str) -> Result<()> {
        let wanted = self.rows.wanted();
        let listing = if self.memory.is_active() {
            self.shell
                .look_through(calls::MemorySearch::new(query), wanted)
                .await?
        } else {
            let call = calls::Search {
                query: Some(query.to_owned()),
                ..Default::default()
            };
            self.shell.look_through(call, wanted).await?
        };
        let matches: Vec<_> = listing.items.iter().map(|found| (found, query)).collect();
        self.rows.show(&matches, listing.more, |(found, query)| {
            self.match_row(found, query)
        });
        self.rows.when_empty(
            "system-search-symbolic",
            tr!("No Results Found"),
            tr!("Try other or fewer words."),
        );
        Ok(())
    }

    fn entry_row(self: &Rc<Self>, entry: &ListEntry) -> adw::ActionRow {
        let path = entry.path.clone();
        let is_folder = entry.kind == EntryKind::Folder;
        let about = entry
            .modified
            .map(|time| words::details(&[&words::moment(time), &glib::format_size(entry.bytes)]));
        let row = ui::row(&entry.name, &about.unwrap_or_default());
        row.add_prefix(&ui::file_icon(entry.kind));
        let more = ui::icon_button("view-more-symbolic", tr!("Hide or Protect"));
        let chosen = path.clone();
        ui::name(&more, &tr!("Hide or Protect {name}", name = entry.name));
        ui::on_click(&more, &self.shell, async move |shell| {
            privacy::ask(shell, &chosen).await
        });
        row.add_suffix(&more);
        ui::link_row(row, "go-next-symbolic", self, async move |page| {
            if is_folder {
                page.enter(path.clone());
            } else {
                page.reader.open(path.clone(), None);
            }
        })
    }

    fn match_row(self: &Rc<Self>, found: &Match, query: &str) -> adw::ActionRow {
        let snippet = found.snippet.as_deref().unwrap_or_default();
        let snippet = snippet.split_whitespace().collect::<Vec<_>>().join(" ");
        let row = ui::row(found.path.as_str(), &text::shorten(&snippet, SNIPPET_CHARS));
        ui::highlight(&row, query);
        let path = found.path.clone();
        let offset = found.offset;
        ui::link_row(row, "go-next-symbolic", self, async move |page| {
            page.reader.open(path.clone(), offset)
        })
    }
}
