//! What a mode and a run let a call change.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use protocol::{ActionEffect, Error, ErrorKind, Mode, Result, VaultPath, limits, text};

const PLAN_FILES: [&str; 2] = ["plan.md", "contract.md"];
const NESTED_SCOPES: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub mode: Mode,
    pub plan_folder: Option<VaultPath>,
    /// A path must match every set: a run begun within a run is never wider.
    globs: Vec<GlobSet>,
}

impl Scope {
    pub fn narrowed_to(mut self, mode: Mode) -> Self {
        self.mode = self.mode.min(mode);
        self
    }

    pub fn narrowed_to_paths(mut self, patterns: &[String]) -> Result<Self> {
        let bytes: usize = patterns.iter().map(String::len).sum();
        if bytes > 16 * limits::LABEL_BYTES || self.globs.len() == NESTED_SCOPES {
            return Err(ErrorKind::TooLarge
                .because("\"pathScope\" is too large. Use fewer and shorter globs."));
        }
        let invalid =
            |cause: globset::Error| Error::invalid(format!("\"pathScope\" is wrong: {cause}."));
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = text::nfc(pattern);
            let pattern = if pattern.ends_with('/') {
                format!("{pattern}**")
            } else {
                pattern.into_owned()
            };
            set.add(
                GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .build()
                    .map_err(invalid)?,
            );
        }
        self.globs.push(set.build().map_err(invalid)?);
        Ok(self)
    }

    /// Refuses a changing action that the mode has no place for.
    pub fn check_action(&self, effect: ActionEffect) -> Result<()> {
        match self.mode {
            Mode::Agent => Ok(()),
            Mode::Plan if matches!(effect, ActionEffect::EditsNote | ActionEffect::Batch) => Ok(()),
            _ => Err(self.outside_mode()),
        }
    }

    pub fn check_path(&self, path: &VaultPath, is_folder: bool) -> Result<()> {
        let is_plan_file =
            self.plan_folder.as_ref() == Some(&path.parent()) && PLAN_FILES.contains(&path.name());
        let name = text::nfc(path.as_str());
        let matches =
            |set: &GlobSet| set.is_match(&*name) || (is_folder && set.is_match(format!("{name}/")));
        match self.mode {
            Mode::Plan | Mode::Agent if is_plan_file => Ok(()),
            Mode::Agent if self.globs.iter().all(matches) => Ok(()),
            Mode::Agent => Err(ErrorKind::Forbidden.because(format!(
                "\"{path}\" is outside this run's pathScope. Stay within it, or ask the user."
            ))),
            _ => Err(self.outside_mode()),
        }
    }

    pub fn outside_mode(&self) -> Error {
        ErrorKind::Forbidden.because(match (self.mode, &self.plan_folder) {
            (Mode::Plan, Some(folder)) => {
                format!("the mode is plan. Write only {folder}/plan.md or contract.md.")
            }
            (Mode::Plan, None) => {
                "the mode is plan. Call begin_run, then write plan.md in its planFolder.".to_owned()
            }
            _ => {
                "the mode is ask, which only reads. Tell the user what you would change.".to_owned()
            }
        })
    }
}
