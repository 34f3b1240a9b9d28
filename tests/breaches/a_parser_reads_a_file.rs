// In src/bases/src/lib.rs
// Fails with clippy::disallowed_methods

fn peek() -> std::io::Result<String> {
    std::fs::read_to_string("Diary.md")
}
