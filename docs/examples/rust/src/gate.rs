use anyhow::{bail, Context, Result};
use serde_json::{json, Value};
use std::process::Stdio;
use tokio::{io::AsyncWriteExt, process::Command};

/// Gives the arguments to run the call with, or fails with the reason.
pub async fn ask(session: &str, name: &str, arguments: &Value) -> Result<Value> {
    let mut gate = Command::new("stepback")
        .args(["gate", "--lifeline"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    // Held open until the answer comes, so that the request is abandoned if we die.
    let mut lifeline = gate.stdin.take().context("no standard input")?;
    let request = json!({ "session": session, "name": name, "arguments": arguments });
    lifeline.write_all(format!("{request}\n").as_bytes()).await?;
    let output = gate.wait_with_output().await?;
    let answer: Value = serde_json::from_slice(&output.stdout)?;
    if !output.status.success() {
        bail!("Rejected: {}", answer["reason"]);
    }
    Ok(answer["arguments"].clone())
}
