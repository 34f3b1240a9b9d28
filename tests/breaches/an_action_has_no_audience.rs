// In src/daemon/src/actions/mod.rs
// Fails with E0061

const ACTION: crate::command::Action = crate::command::Action::reader::<protocol::calls::Read>();
