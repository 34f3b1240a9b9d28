fn main() -> std::process::ExitCode {
    jarvis_vault::run_settings_app()
}
