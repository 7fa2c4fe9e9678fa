//! Asks once through each framework's own trait: `gate-example SESSION`.
mod ares;
mod enact;
mod gate;

use ares_tools::{Calculator, Tool};
use enact_runner::ApprovalChecker;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let session = std::env::args().nth(1).expect("a session");
    let sum = json!({ "operation": "add", "a": 1, "b": 2 });

    let checker = enact::Stepback { run_id: session.clone() };
    println!("enact: {}", checker.allow_tool("calculator", &sum).await);

    match (ares::Gated { tool: Calculator, session_id: session }).execute(sum).await {
        Ok(result) => println!("ares: {result}"),
        Err(error) => println!("ares: {error}"),
    }
}
