//! The tools that prove the caller's own change.
//!
//! A test suite can take longer than a client waits for one call. So each proof runs in a task of its own, and the
//! caller comes back for the result.

use super::answer::Answer;
use super::arguments::{ProveChange, WaitForProof, wait};
use super::{Server, views};
use orchai_core::message::msg;
use orchai_core::model::{Activity, ProveRequest, ProveResult};
use orchai_core::{Error, ErrorCode, Result};
use serde_json::json;
use std::collections::BTreeMap;
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;

const MOST_RUNNING: usize = 4;
/// How many of the latest proofs can still be read.
const MOST_KEPT: u32 = 20;

#[derive(Default)]
pub struct Proofs(Mutex<BTreeMap<u32, Proof>>);

#[derive(Clone)]
struct Proof {
    /// Its sender is dropped when the task ends.
    progress: watch::Receiver<Progress>,
}

enum Progress {
    /// With the last thing that Orchai has said about it.
    Running(String),
    Ended(Box<Result<ProveResult>>),
}

impl Proof {
    fn is_running(&self) -> bool {
        self.progress.has_changed().is_ok()
    }

    async fn ended(&mut self) {
        while self.progress.changed().await.is_ok() {}
    }
}

impl Proofs {
    pub async fn all_ended(&self) {
        for proof in self.0.lock().await.values_mut() {
            proof.ended().await;
        }
    }
}

impl Server {
    pub async fn prove_change(&self, arguments: ProveChange, cancel: &CancellationToken) -> Result<Answer> {
        let ProveChange { folder, base, commit, wait_seconds } = arguments;
        let folder = folder.map_or_else(|| self.folder.clone(), |folder| self.folder.join(folder));
        let stop = self.closing.child_token();
        let request = ProveRequest { folder, base, commit, ..ProveRequest::default() };
        let proof_id = self.start_proof(request, stop.clone()).await?;
        let answer = self.wait_for_proof(WaitForProof { proof_id, wait_seconds }, cancel).await;
        // The caller never gets the proof's id, so nobody would read its result.
        if cancel.is_cancelled() {
            stop.cancel();
        }
        answer
    }

    pub async fn wait_for_proof(&self, arguments: WaitForProof, cancel: &CancellationToken) -> Result<Answer> {
        let id = arguments.proof_id;
        let mut proof = self.proofs.0.lock().await.get(&id).cloned().ok_or_else(|| {
            Error::new(ErrorCode::NotFound, msg!("mcp-proof-unknown", number = id), msg!("mcp-proof-unknown-hint"))
        })?;
        let waited = tokio::time::timeout(wait(arguments.wait_seconds), proof.ended());
        if cancel.run_until_cancelled(waited).await.is_none() {
            return Err(Error::cancelled());
        }
        let is_running = proof.is_running();
        let mut view = match &*proof.progress.borrow() {
            Progress::Running(_) if !is_running => return Err(Error::internal("a proof ended with no result")),
            Progress::Running(note) => {
                json!({"running": true, "next": "Call wait_for_proof.", "untrusted": {"progress": note}})
            }
            Progress::Ended(result) => describe(result.as_ref().as_ref().map_err(Error::clone)?),
        };
        view["proof_id"] = id.into();
        Ok(view.into())
    }

    async fn start_proof(&self, request: ProveRequest, stop: CancellationToken) -> Result<u32> {
        let mut proofs = self.proofs.0.lock().await;
        let count = proofs.values().filter(|proof| proof.is_running()).count();
        if count >= MOST_RUNNING {
            return Err(Error::wrong_state(msg!("mcp-too-many-proofs", count), msg!("mcp-too-many-proofs-hint")));
        }
        let id = proofs.keys().next_back().map_or(1, |last| last + 1);
        proofs.retain(|older, proof| id - older < MOST_KEPT || proof.is_running());

        let (sender, progress) = watch::channel(Progress::Running(String::new()));
        let api = self.api.clone();
        proofs.insert(id, Proof { progress });
        tokio::spawn(async move {
            let note = |activity| {
                if let Activity::Note { text } = activity {
                    sender.send_replace(Progress::Running(text.to_string()));
                }
            };
            let result = api.prove(&request, &note, &stop).await;
            sender.send_replace(Progress::Ended(Box::new(result)));
        });
        Ok(id)
    }
}

fn describe(result: &ProveResult) -> serde_json::Value {
    let mut view = views::evidence(&result.evidence);
    view["running"] = false.into();
    view["project"] = json!(result.project);
    view["base"] = json!(result.base);
    view["uncommitted"] = result.uncommitted.into();
    view["untrusted"]["left_out"] = json!(result.left_out);
    view
}
