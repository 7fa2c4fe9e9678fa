//! A host program on the real ares crate.
//!
//! ares-host play DIR SCRIPT     saves a checkpoint after each move of the script
//! ares-host latest DIR SESSION  prints what ares would resume from
//! ares-host list DIR SESSION    prints the steps that ares lists
//! ares-host resume DIR SESSION  loads the latest step and saves one more
//! ares-host load FILE           prints the checkpoint in a file
//! ares-host expire DIR NOW      deletes expired checkpoints
//! ares-host cleanup DIR SESSION deletes a session
//! ares-host default             saves a step in the crate's default folder

use anyhow::{bail, Context, Result};
use ares_agent::checkpoint::*;
use serde::Deserialize;
use std::{fs, path::Path};

#[derive(Deserialize)]
struct Run {
    agent: String,
    session: String,
    start: u64,
    ttl: Option<u64>,
    moves: Vec<Move>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Move {
    seconds: u64,
    /// Drops the messages so far, as a compaction does.
    forget: bool,
    say: Vec<(String, String)>,
    /// The result of the last call, which was left open.
    answer: Option<String>,
    call: Vec<(String, String, Option<String>, bool)>,
    found: Vec<String>,
    status: Option<CheckpointStatus>,
}

fn play(manager: &CheckpointManager, run: Run) -> Result<()> {
    let (mut messages, mut calls, mut found) = (vec![], Vec::<ToolCallRecord>::new(), vec![]);
    let mut now = run.start;
    for (step, next) in run.moves.into_iter().enumerate() {
        now += next.seconds;
        if next.forget {
            messages.clear();
        }
        if let Some(result) = next.answer {
            let open = calls.last_mut().context("no call to answer")?;
            (open.result, open.success) = (Some(result), true);
        }
        messages.extend(next.say.into_iter().map(|(role, content)| CheckpointMessage { role, content }));
        for (tool_name, arguments, result, success) in next.call {
            calls.push(ToolCallRecord { tool_name, arguments, result, success });
        }
        found.extend(next.found);
        let status = next.status.unwrap_or(CheckpointStatus::InProgress);
        let (messages, calls, found) = (messages.clone(), calls.clone(), found.clone());
        manager.save(&create_checkpoint_with_ttl(
            &run.agent, &run.session, step, messages, calls, found, now, run.ttl, status,
        ))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let open = |dir: &str| CheckpointManager::new(Path::new(dir));
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["play", dir, script] => {
            for run in serde_json::from_slice::<Vec<Run>>(&fs::read(script)?)? {
                play(&open(dir)?, run)?;
            }
        }
        ["latest", dir, session] => print!("{}", serde_json::to_string(&open(dir)?.load_latest(session)?)?),
        ["list", dir, session] => {
            let steps: Vec<_> = open(dir)?.list_checkpoints(session)?.iter().map(|saved| saved.step).collect();
            print!("{steps:?}");
        }
        ["resume", dir, session] => {
            let mut next = open(dir)?.load_latest(session)?.context("nothing to resume")?;
            next.step += 1;
            next.messages.push(CheckpointMessage { role: "assistant".into(), content: "Resumed.".into() });
            next.status = CheckpointStatus::Completed;
            open(dir)?.save(&next)?;
        }
        ["load", file] => print!("{}", serde_json::to_string(&restore_checkpoint(&fs::read(file)?)?)?),
        ["expire", dir, now] => print!("{}", open(dir)?.cleanup_expired(now.parse()?)?),
        ["cleanup", dir, session] => print!("{}", open(dir)?.cleanup(session)?),
        ["default"] => {
            let first = create_checkpoint("agent", "usual", 0, vec![], vec![], vec![], 1, CheckpointStatus::Completed);
            CheckpointManager::default_dir()?.save(&first)?;
        }
        _ => bail!("unknown command"),
    }
    Ok(())
}
