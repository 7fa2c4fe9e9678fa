//! A host program on the real enact crate, which leaves writing checkpoints to its host.
//!
//! enact-host play DIR SCRIPT  saves a checkpoint after each move of the script
//! enact-host runner FILE      runs a graph's nodes, saving through enact's runner, into an array
//! enact-host latest FILE      puts one checkpoint or an array in enact's store, and prints the latest
//! enact-host resume FILE NEXT loads a checkpoint, runs the next node and writes the result to NEXT

use anyhow::{bail, Context, Result};
use enact_core::graph::*;
use enact_core::kernel::{GraphId, RunId};
use enact_core::runner::Runner;
use serde::Deserialize;
use serde_json::{json, Map, Value};
use std::{fs, io::Write, path::Path, sync::Arc};

#[derive(Deserialize)]
struct Run {
    /// Ends in `.jsonl` for lines. Without it, each checkpoint gets a file.
    file: Option<String>,
    agent: String,
    start: chrono::DateTime<chrono::Utc>,
    /// Starts from a copy of this step of the run before.
    fork_at: Option<usize>,
    moves: Vec<Move>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Move {
    node: Option<String>,
    micros: i64,
    say: Vec<(String, String)>,
    results: Map<String, Value>,
    /// Keys to set in the state.
    set: Map<String, Value>,
    metadata: Map<String, Value>,
}

fn play(dir: &Path, run: Run, before: &[Checkpoint]) -> Result<Vec<Checkpoint>> {
    let mut last = Checkpoint::new(RunId::new()).with_agent_name(run.agent).with_state(json!({}));
    last.graph_id = Some(GraphId::new());
    if let Some(step) = run.fork_at {
        let parent = &before[step];
        last = Checkpoint { run_id: last.run_id, ..parent.clone() };
        last.metadata.insert("forked_from".into(), json!({ "run_id": parent.run_id, "checkpoint_id": parent.id }));
    }
    last.created_at = run.start;
    let mut saved = vec![];
    for next in run.moves {
        last.id = Checkpoint::new(last.run_id.clone()).id;
        last.current_node = next.node;
        last.created_at += chrono::Duration::microseconds(next.micros);
        next.say.into_iter().for_each(|(role, content)| last.add_message(role, content));
        next.results.into_iter().for_each(|(tool, result)| last.add_tool_result(tool, result));
        last.state.as_object_mut().context("state")?.extend(next.set);
        last.metadata.extend(next.metadata);
        match &run.file {
            Some(name) => {
                let mut file = fs::File::options().create(true).append(true).open(dir.join(name))?;
                file.write_all((serde_json::to_string(&last)? + "\n").as_bytes())?;
            }
            None => fs::write(dir.join(format!("{}.json", last.id)), serde_json::to_vec_pretty(&last)?)?,
        }
        saved.push(last.clone());
    }
    Ok(saved)
}

fn graph() -> Result<CompiledGraph> {
    StateGraph::new()
        .add_node("draft", |state: NodeState| async move {
            Ok(NodeState::from_string(&format!("Draft about {}", state.as_str().unwrap_or_default())))
        })
        .add_node("polish", |state: NodeState| async move {
            Ok(NodeState::from_string(&format!("{}, polished", state.as_str().unwrap_or_default())))
        })
        .add_edge("draft", "polish")
        .add_edge_to_end("polish")
        .set_entry_point("draft")
        .compile()
}

async fn run_node(name: &str, state: NodeState) -> Result<NodeState> {
    graph()?.get_node(name).context("no such node")?.execute(state).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let store = Arc::new(InMemoryCheckpointStore::new());
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["play", dir, script] => {
            fs::create_dir_all(dir)?;
            let mut before = vec![];
            for run in serde_json::from_slice::<Vec<Run>>(&fs::read(script)?)? {
                before = play(Path::new(dir), run, &before)?;
            }
        }
        ["runner", file] => {
            let runner = Runner::new(store.clone());
            let mut state = NodeState::from_string("tides");
            for node in ["draft", "polish"] {
                state = run_node(node, state).await?;
                runner.save_checkpoint(state.clone(), Some(node), Some("writer")).await?;
            }
            fs::write(file, serde_json::to_vec_pretty(&store.list(runner.execution_id().as_str()).await?)?)?;
        }
        ["latest", file] => {
            let text = fs::read_to_string(file)?;
            let all: Vec<Checkpoint> =
                if text.starts_with('[') { serde_json::from_str(&text)? } else { vec![serde_json::from_str(&text)?] };
            for checkpoint in &all {
                store.save(checkpoint.clone()).await?;
            }
            print!("{}", serde_json::to_string(&store.load_latest(all[0].run_id.as_str()).await?)?);
        }
        ["resume", file, next_file] => {
            let checkpoint: Checkpoint = serde_json::from_slice(&std::fs::read(file)?)?;
            let targets = graph()?.get_next(&checkpoint.current_node.context("no node")?, "");
            let [EdgeTarget::Node(node)] = &targets[..] else { bail!("the run has ended") };
            let state = run_node(node, NodeState::from_value(checkpoint.state)).await?;
            let next = Checkpoint::new(checkpoint.run_id).with_node(node).with_state(state.data);
            fs::write(next_file, serde_json::to_vec(&next)?)?;
        }
        _ => bail!("unknown command"),
    }
    Ok(())
}
