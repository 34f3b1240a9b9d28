//! The three interfaces, from the caller's side.

use zbus::{Result, proxy};

#[proxy(
    interface = "io.qvac.Jarvis.Session",
    default_path = "/io/qvac/Jarvis",
    gen_blocking = false
)]
pub trait Session {
    fn obsidian_action(&self, json: &str) -> Result<String>;
    fn get_runtime_status(&self) -> Result<String>;
    fn reload_settings(&self) -> Result<()>;
    fn identify(&self, json: &str) -> Result<String>;
    fn check_token(&self, token: &str) -> Result<String>;
    fn list_actions(&self) -> Result<String>;
    fn get_tool_definition(&self) -> Result<String>;
    #[zbus(signal)]
    fn tool_definition_changed(&self) -> Result<()>;
}

#[proxy(
    interface = "io.qvac.Jarvis.Approvals",
    default_path = "/io/qvac/Jarvis",
    gen_blocking = false
)]
pub trait Approvals {
    fn list_requests(&self) -> Result<String>;
    fn describe_request(&self, id: &str) -> Result<String>;
    fn answer(&self, id: &str, decision: &str) -> Result<()>;
    fn decide(&self, json: &str) -> Result<String>;
    #[zbus(signal)]
    fn requested(&self, id: &str) -> Result<()>;
    #[zbus(signal)]
    fn resolved(&self, id: &str, outcome: &str) -> Result<()>;
}

#[proxy(
    interface = "io.qvac.Jarvis.Control",
    default_path = "/io/qvac/Jarvis",
    gen_blocking = false
)]
pub trait Control {
    fn control_action(&self, json: &str) -> Result<String>;
    /// `topic` is `settings`, `grants` or `vault`.
    #[zbus(signal)]
    fn changed(&self, topic: &str) -> Result<()>;
}
