// The same program for each mobius version: `src/bin/` names the crates and includes this file.

use gateway::server::GatewayServer;
use mobius::backend::checkpoint::{Checkpoint, CheckpointStore, sqlite::SqliteCheckpoint};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs the gateway on a free loopback port until SIGTERM. A later run keeps the port and prints no code.
async fn serve(state: &str) -> Outcome {
    let (server, code) = if std::path::Path::new(state).exists() {
        (GatewayServer::open(state.into()).await?, None)
    } else {
        let (server, grant) = GatewayServer::bootstrap(state.into(), "127.0.0.1:0".parse()?).await?;
        (server, Some(grant.code))
    };
    let port = server.listen_addr().port();
    let version = gateway::wire::PROTOCOL_VERSION;
    println!("{}", serde_json::json!({ "port": port, "version": version, "code": code }));
    Ok(server.serve().await?)
}

/// Prints a session's checkpoint as mobius loads and serializes it.
async fn load(database: &str, session: &str) -> Outcome {
    let store = SqliteCheckpoint::new(database)?;
    let id: SessionId = serde_json::from_value(session.into())?;
    let checkpoint = store.load(&id).await?.ok_or("no such session")?;
    print!("{}", serde_json::to_string(&checkpoint)?);
    Ok(())
}

/// Parses a checkpoint file and saves it in a database, which is how a host program continues one.
async fn save(database: &str, file: &str) -> Outcome {
    let checkpoint: Checkpoint = serde_json::from_slice(&std::fs::read(file)?)?;
    Ok(save_whole!(SqliteCheckpoint::new(database)?, checkpoint).await?)
}

#[tokio::main]
async fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", state] => serve(state).await,
        ["load", database, session] => load(database, session).await,
        ["save", database, file] => save(database, file).await,
        _ => Err("usage: serve STATE_DIR | load DATABASE SESSION | save DATABASE FILE".into()),
    }
}
