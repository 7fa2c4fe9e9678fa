//! A host program on the codetether-agent crate, for what its own binary cannot do in 4.7.4.

use codetether_agent::cli::{ServeArgs, run_loop};
use codetether_agent::session::thread_events::{ThreadEventContext, ThreadEventMapper};
use codetether_agent::session::thread_store::ThreadStore;
use codetether_agent::session::{RunCheckpoint, Session, auto_resume_prompt};
use codetether_agent::{server, tls};
use std::env;

type Outcome = Result<(), Box<dyn std::error::Error>>;

async fn open(id: &str) -> Result<Session, Box<dyn std::error::Error>> {
    let mut session = match id {
        "new" => Session::new().await?,
        id => Session::load(id).await?,
    };
    session.metadata.model = Some(env::var("CODETETHER_DEFAULT_MODEL")?);
    Ok(session)
}

/// The crate's run loop that writes a RunCheckpoint when the steps run out.
async fn budget(id: &str, steps: usize, prompt: &str) -> Outcome {
    let mut session = open(id).await?;
    session.max_steps = Some(steps);
    run_loop::execute_prompt_with_resume(&mut session, prompt, Some(steps), None, &env::current_dir()?).await?;
    println!("{}", session.id);
    Ok(())
}

/// An agent that waits for its approvals, and logs its thread as `codetether run` does.
async fn logged_run(prompt: &str) -> Outcome {
    let mut session = open("new").await?;
    let mut mapper = ThreadEventMapper::new(ThreadEventContext::for_session(&session.id));
    let thread = ThreadStore::from_config()?;
    thread.append(mapper.turn_started(prompt)).await?;

    let workspace = env::current_dir()?;
    let (sender, mut receiver) = tokio::sync::mpsc::channel(256);
    let run = run_loop::execute_prompt_with_resume_events(&mut session, prompt, None, None, &workspace, sender);
    let log = async {
        while let Some(event) = receiver.recv().await {
            for line in mapper.map_session_event(&event) {
                thread.append(line).await.expect("the thread log is writable");
            }
        }
    };
    let (result, ()) = tokio::join!(run, log);
    thread.append(mapper.turn_completed(&result?.text)).await?;
    Ok(())
}

/// The crate's server with that agent in its process, which is where a decision can wake it.
async fn serve(port: u16, prompt: &str) -> Outcome {
    let settings = ServeArgs { port, hostname: "127.0.0.1".to_string(), mdns: false };
    tokio::try_join!(async { Ok(server::serve(settings).await?) }, logged_run(prompt))?;
    Ok(())
}

/// Loads a checkpoint the way a resumed run does, and prints the prompt that it gives.
async fn resume_prompt(id: &str) -> Outcome {
    let checkpoint: Option<RunCheckpoint> = Session::load(id).await?.load_run_checkpoint().await?;
    println!("{}", auto_resume_prompt(&checkpoint.ok_or("no checkpoint")?));
    Ok(())
}

fn main() -> Outcome {
    tls::ensure_rustls_crypto_provider();
    let arguments: Vec<String> = env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    tokio::runtime::Runtime::new()?.block_on(async {
        match words[..] {
            ["budget", id, steps, prompt] => budget(id, steps.parse()?, prompt).await,
            ["serve", port, prompt] => serve(port.parse()?, prompt).await,
            ["resume-prompt", id] => resume_prompt(id).await,
            _ => Err("usage: budget ID STEPS PROMPT | serve PORT PROMPT | resume-prompt ID".into()),
        }
    })
}
