fn main() -> std::process::ExitCode {
    jarvis_vault::run_daemon()
}
