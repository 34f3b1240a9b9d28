//! An assistant's mode, memory and vaults.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{Mode, Profile, Vaults};

use super::editor::Editor;
use crate::ui::{self, Rows, Toggle};

const MODES: [Mode; 3] = [Mode::Ask, Mode::Plan, Mode::Agent];

pub struct Limits {
    pub widget: gtk::Box,
    editor: Rc<Editor>,
    modes: [gtk::ToggleButton; 3],
    /// The daemon's, so that showing it isn't taken for the user's choice.
    mode: Cell<Mode>,
    memory: Toggle,
    additions: Toggle,
    vaults: Rows,
}

impl Limits {
    pub fn new(editor: &Rc<Editor>) -> Rc<Self> {
        let (chooser, modes) = ui::segments([tr!("Ask"), tr!("Plan"), tr!("Agent")]);
        chooser.set_halign(gtk::Align::Fill);
        let memory = Toggle::new(
            tr!("Memory"),
            tr!("It may see the memory folder, while memory is on"),
        );
        let additions = Toggle::new(
            tr!("Hands-Free Memory"),
            tr!("Adding to memory doesn’t ask. Rewriting it still does"),
        );
        memory.on_flip(editor, async |editor, on| {
            editor.set("memory", |_| (!on).then_some(false)).await
        });
        additions.on_flip(editor, async |editor, on| {
            editor.set("memoryAdditions", |_| Some(on)).await
        });
        let vaults = Rows::compact(tr!("Vaults"));
        let meaning = tr!(
            "Ask only reads, and Plan writes only its plan. A stricter mode in Permissions still holds"
        );
        let groups = [
            ui::group(tr!("Mode"), meaning, &[chooser.upcast_ref()]),
            ui::group(
                "",
                "",
                &[memory.row.upcast_ref(), additions.row.upcast_ref()],
            ),
            ui::group(tr!("Vaults"), "", &[vaults.widget.upcast_ref()]),
        ];
        let widget = ui::column(24, &groups.each_ref().map(Cast::upcast_ref));
        let mode = Cell::new(Mode::Ask);
        let limits = Rc::new(Self {
            widget,
            editor: editor.clone(),
            modes,
            mode,
            memory,
            additions,
            vaults,
        });
        for (button, mode) in limits.modes.iter().zip(MODES) {
            ui::on_chosen(button, &limits, async move |limits| {
                if limits.mode.replace(mode) != mode {
                    limits
                        .editor
                        .set("mode", |_| (mode != Mode::Agent).then_some(mode))
                        .await;
                }
            });
        }
        limits
    }

    pub async fn show(&self, profile: &Profile) -> Result<()> {
        self.mode.set(profile.mode.unwrap_or(Mode::Agent));
        self.modes
            .iter()
            .zip(MODES)
            .filter(|(_, mode)| *mode == self.mode.get())
            .for_each(|(it, _)| it.set_active(true));
        self.memory.show(profile.memory != Some(false));
        self.additions.show(profile.memory_additions);
        self.additions
            .row
            .set_sensitive(profile.memory != Some(false));

        let all = self
            .editor
            .shell
            .command::<Vaults>(Request::new("vaults"))
            .await?
            .vaults;
        let all: Vec<_> = all
            .iter()
            .map(|vault| {
                (
                    vault,
                    profile.vaults.contains(&vault.name),
                    self.editor.attempt(),
                )
            })
            .collect();
        self.vaults.show(&all, false, |(vault, is_reached, _)| {
            let switch = Toggle::new(&vault.name, &vault.path);
            let name = vault.name.clone();
            switch.show(*is_reached);
            switch.on_flip(&self.editor, async move |editor, on| {
                let others =
                    |profile: Profile| profile.vaults.into_iter().filter(|other| *other != name);
                editor
                    .set("vaults", |it| {
                        Some(
                            others(it)
                                .chain(on.then(|| name.clone()))
                                .collect::<Vec<_>>(),
                        )
                    })
                    .await;
            });
            switch.row
        });
        Ok(())
    }
}
