//! The daemon words its advice for a model. People get it in the command line's terms.

pub fn for_people(message: &str) -> String {
    message.to_owned()
}

pub fn unreachable(cause: &str) -> String {
    let cause = if cause.contains("ServiceUnknown") || cause.contains("NameHasNoOwner") {
        "the daemon is not running, and the bus can't start it. Run `jarvis-vault install` once, or start jarvis-vaultd"
    } else if cause.contains("NoReply") {
        "the daemon stopped before it replied. `jarvis-vault runs` shows whether a change was made"
    } else {
        return format!("the daemon can't be reached ({cause}). `jarvis-vault doctor` finds out why.");
    };
    format!("{cause}.")
}
