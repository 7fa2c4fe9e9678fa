use ares_tools::Tool;
use ares_types::types::{AppError, Result};
use serde_json::Value;

/// Register this in place of the tool that it wraps.
pub struct Gated<T> {
    pub tool: T,
    pub session_id: String,
}

#[async_trait::async_trait]
impl<T: Tool> Tool for Gated<T> {
    fn name(&self) -> &str {
        self.tool.name()
    }
    fn description(&self) -> &str {
        self.tool.description()
    }
    fn parameters_schema(&self) -> Value {
        self.tool.parameters_schema()
    }
    async fn execute(&self, arguments: Value) -> Result<Value> {
        match crate::gate::ask(&self.session_id, self.name(), &arguments).await {
            Ok(approved) => self.tool.execute(approved).await,
            Err(reason) => Err(AppError::External(reason.to_string())),
        }
    }
}
