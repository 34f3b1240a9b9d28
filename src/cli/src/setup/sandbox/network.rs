//! What `--network` must not bring with it: the bus and the display, where they listen without a
//! file.

use landlock::{CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetError, Scope};
use protocol::ErrorKind;
use zbus::Address;
use zbus::address::transport::{Transport, UnixSocket};

use crate::{Problem, Result, output};

/// Keeps this thread, and all that it starts, from abstract sockets outside. They belong to the
/// network.
pub fn fence(bus: &Address) -> Result<()> {
    let fenced = scope_abstract_sockets().is_ok();
    if exposes_bus(bus, fenced) {
        let why =
            format!("the network would lead to the session bus ({bus}). Leave out --network.");
        return Err(Problem::new(ErrorKind::Forbidden, why));
    }
    if !fenced {
        output::warn(
            "with --network, a kernel before 6.12 lets the command \
             reach an X display and click Allow there.",
        );
    }
    Ok(())
}

fn scope_abstract_sockets() -> std::result::Result<(), RulesetError> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset
        .scope(Scope::AbstractUnixSocket)?
        .create()?
        .restrict_self()
        .map(drop)
}

fn exposes_bus(bus: &Address, fenced: bool) -> bool {
    match bus.transport() {
        Transport::Unix(unix) => !(fenced || matches!(unix.path(), UnixSocket::File(_))),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bus_in_a_file_or_behind_the_fence_is_out_of_reach() {
        let exposed = |address: &str| {
            [false, true].map(|fenced| exposes_bus(&address.parse().unwrap(), fenced))
        };
        assert_eq!(exposed("unix:path=/run/user/1/bus"), [false, false]);
        assert_eq!(exposed("unix:abstract=/tmp/dbus-a"), [true, false]);
        assert_eq!(exposed("tcp:host=localhost,port=1"), [true, true]);
    }
}
