//! What a mode and a run let a call change.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use jiff::civil::Date;
use protocol::{
    ActionEffect, Error, ErrorKind, Hint, Mode, Result, VaultPath, limits, random_token, text,
};

const PLAN_FILES: [&str; 2] = ["plan.md", "contract.md"];
const NESTED_SCOPES: usize = 16;
const GLOB_BYTES: usize = 16 * limits::LABEL_BYTES;

#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub mode: Mode,
    pub plan_folder: Option<VaultPath>,
    /// A path must match every set: a run begun within a run is never wider.
    globs: Vec<GlobSet>,
}

/// Each run gets a folder of its own, where the mode `plan` lets it write.
pub fn new_plan_folder(today: Date) -> Result<VaultPath> {
    VaultPath::parse(&format!("plans/{today}-{}", random_token(4)?))
}

impl Scope {
    pub fn narrowed_to(mut self, mode: Mode) -> Self {
        self.mode = self.mode.min(mode);
        self
    }

    pub fn narrowed_to_paths(mut self, patterns: &[String]) -> Result<Self> {
        let bytes: usize = patterns.iter().map(String::len).sum();
        if bytes > GLOB_BYTES || self.globs.len() == NESTED_SCOPES {
            let fact = "\"pathScope\" is too large.";
            return Err(ErrorKind::TooLarge.because(fact).hint(Hint::UseFewerGlobs));
        }
        let globs = glob_set(patterns)
            .map_err(|cause| Error::invalid(format!("\"pathScope\" is wrong: {cause}.")))?;
        self.globs.push(globs);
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
            Mode::Agent => {
                let fact = format!("\"{path}\" is outside this run's pathScope.");
                Err(ErrorKind::Forbidden.because(fact).hint(Hint::StayInScope))
            }
            _ => Err(self.outside_mode()),
        }
    }

    pub fn outside_mode(&self) -> Error {
        if self.mode != Mode::Plan {
            let fact = "the mode is ask, which only reads.";
            return ErrorKind::Forbidden
                .because(fact)
                .hint(Hint::DescribeChange);
        }
        let hint = match &self.plan_folder {
            Some(folder) => Hint::WriteOnlyPlan {
                folder: folder.to_string(),
            },
            None => Hint::BeginPlan,
        };
        ErrorKind::Forbidden.because("the mode is plan.").hint(hint)
    }
}

/// A pattern that ends in a slash means all in that folder.
fn glob_set(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let mut pattern = text::nfc(pattern).into_owned();
        if pattern.ends_with('/') {
            pattern.push_str("**");
        }
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
    }
    set.build()
}
