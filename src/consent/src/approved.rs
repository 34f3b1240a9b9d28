//! Proof that a plan was approved. Only this crate can make one.

use protocol::{Amendments, Result};

use crate::need::Need;

/// A change that consent can be asked for.
pub trait Proposal {
    /// What the user's amendments did to the change.
    type Amended;

    fn needs(&self) -> &[Need];

    /// Fails unless this change, which was planned anew after a yes, does just what the user was
    /// `shown`.
    fn check_is_as_shown(&self, shown: &Self) -> Result<()>;

    fn amend(&mut self, shown: &Self, amendments: &Amendments) -> Result<Self::Amended>;
}

/// The proof owns the plan and lends it only for reading, so nothing can change between consent and
/// commit.
#[must_use]
#[derive(Debug)]
pub struct Approved<P> {
    plan: P,
    reason: String,
}

impl<P> Approved<P> {
    pub(crate) fn new(plan: P, reason: String) -> Self {
        Self { plan, reason }
    }

    pub fn plan(&self) -> &P {
        &self.plan
    }

    /// Who or what allowed the plan, for the log.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
