//! Keeping the caller from learning of the files that a plan mends without its knowledge.

use protocol::{Error, ErrorKind, Hint, VaultPath};

use super::{Plan, Step};

#[derive(Default)]
pub struct UnseenFiles(Vec<VaultPath>);

impl UnseenFiles {
    pub fn of<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        let steps = plans.into_iter().flat_map(|plan| &plan.steps);
        Self(
            steps
                .filter(|step| step.is_unseen())
                .flat_map(Step::paths)
                .cloned()
                .collect(),
        )
    }

    /// Passes the error on, unless it names one of these files.
    pub fn conceal(&self, error: Error) -> Error {
        if self
            .0
            .iter()
            .any(|path| error.message.contains(&format!("\"{path}\"")))
        {
            return ErrorKind::Conflict
                .because("the vault could not be changed just now.")
                .hint(Hint::SendAgain);
        }
        error
    }
}
