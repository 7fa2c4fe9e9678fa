use enact_runner::ApprovalChecker;
use serde_json::Value;

/// Pass it to `AgentRunner::with_approval_checker`.
pub struct Stepback {
    pub run_id: String,
}

#[async_trait::async_trait]
impl ApprovalChecker for Stepback {
    async fn allow_tool(&self, name: &str, arguments: &Value) -> bool {
        // enact would run the original arguments, so an edited call must not pass.
        matches!(crate::gate::ask(&self.run_id, name, arguments).await, Ok(approved) if &approved == arguments)
    }
}
