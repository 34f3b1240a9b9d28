//! The buttons of a notification.

use protocol::Decision;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Button {
    /// A click on the notification itself is `default`, and must never allow.
    #[strum(to_string = "review", serialize = "default")]
    Review,
    Deny,
    Allow,
    AllowRun,
    AllowSession,
    DenyAll,
    AllowAll,
    Undo,
    Stop,
}

impl Button {
    pub fn label(self) -> &'static str {
        match self {
            Self::Review => tr!("Review"),
            Self::Deny => tr!("Deny"),
            Self::Allow => tr!("Allow once"),
            Self::AllowRun => tr!("Allow for this task"),
            Self::AllowSession => tr!("Allow for this session"),
            Self::DenyAll => tr!("Deny all"),
            Self::AllowAll => tr!("Allow all"),
            Self::Undo => tr!("Undo"),
            Self::Stop => tr!("Stop"),
        }
    }

    pub fn decision(self) -> Option<Decision> {
        match self {
            Self::Deny | Self::DenyAll => Some(Decision::Deny),
            Self::Allow | Self::AllowAll => Some(Decision::Once),
            Self::AllowRun => Some(Decision::Run),
            Self::AllowSession => Some(Decision::Session),
            Self::Review | Self::Undo | Self::Stop => None,
        }
    }
}
