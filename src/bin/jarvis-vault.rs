fn main() -> std::process::ExitCode {
    jarvis_vault::run_command_line()
}
