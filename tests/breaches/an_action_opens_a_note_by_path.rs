// In src/daemon/src/actions/mod.rs
// Fails with clippy::disallowed_methods

fn peek() -> std::io::Result<String> {
    std::fs::read_to_string("Diary.md")
}
