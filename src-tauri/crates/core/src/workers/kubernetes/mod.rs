//! Runs each job as a Kubernetes Job, with the `kubectl` program. The pod waits, and the job is sent to it over
//! `kubectl exec` with the same calls as over SSH. Nothing of a job is in the Job's manifest.

mod manifest;
mod pods;

pub use manifest::{Pod, has_cache_volume, read_template};

use super::link::{self, Link};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{JobId, KubernetesAccess};
use crate::process::tool::{Input, Output, Tool};
use orchai_runner::worker::protocol::SERVE;
use pods::PodState;
use std::process::Command;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

const DEADLINE: Duration = Duration::from_secs(60);
/// After this long, a ticket whose pod can't start says why, and gives its place in the queue to others.
const LONGEST_WAIT_FOR_POD: Duration = Duration::from_secs(15);

/// Each `kubectl` takes a tenth of a second of processor time to start.
static STARTING: Semaphore = Semaphore::const_new(8);

#[derive(Clone, Copy)]
pub struct Cluster<'a> {
    pub host: &'a Host,
    pub worker: &'a str,
    pub access: &'a KubernetesAccess,
}

pub enum Connection {
    Open(Box<Link>),
    /// The Job doesn't exist, or its pod has ended. The text is Kubernetes' reason, if it gave one.
    Gone(String),
    /// The cluster may have room for it later, so the Job should stay.
    Unscheduled(Error),
    /// This Job's pod will never start.
    Broken(Error),
}

fn job_name(id: &JobId) -> String {
    format!("orchai-{id}")
}

impl Cluster<'_> {
    /// Creates the Job, unless it exists. A refusal fails as `WorkerUnavailable`, and means that nothing was created.
    pub async fn create(self, id: &JobId, pod: Pod) -> Result<()> {
        let manifest = manifest::job(self.access, &job_name(id), pod)?;
        let output = self.run(&["create", "--validate=false", "-o", "name", "-f", "-"], manifest.to_string()).await?;
        match output.stderr.as_str() {
            said if output.code == Some(0) || said.contains("(AlreadyExists)") => Ok(()),
            said if ["(Forbidden)", "(NotFound)", "(BadRequest)", "is invalid"].iter().any(|it| said.contains(it)) => {
                Err(self.refusal(link::end_of_stderr(said)))
            }
            said => Err(self.unreachable(said)),
        }
    }

    /// Fails unless the cluster answers, and lets Orchai list pods.
    pub async fn require_reachable(self) -> Result<()> {
        pods::recent_state(self, "").await.map(drop)
    }

    /// Waits for the Job's pod, and opens a link to it.
    pub async fn connect(self, id: &JobId) -> Result<Connection> {
        let (name, worker, mut stuck_since) = (job_name(id), self.worker, Instant::now());
        loop {
            let is_late = stuck_since.elapsed() > LONGEST_WAIT_FOR_POD;
            match pods::state(self, &name).await? {
                PodState::Running(pod) => {
                    return Ok(Connection::Open(Box::new(self.exec(&pod, manifest::CONTAINER).await?)));
                }
                PodState::Ended(reason) => return Ok(Connection::Gone(reason)),
                PodState::CantPull(reason) => {
                    let message = msg!("pod-cant-pull", worker, image = self.access.image, reason);
                    return Ok(Connection::Broken(link::unavailable(message, msg!("pod-cant-pull-hint"))));
                }
                PodState::CantStart(reason) => {
                    let message = msg!("pod-cant-start", worker, reason);
                    return Ok(Connection::Broken(link::unavailable(message, msg!("pod-cant-start-hint"))));
                }
                PodState::Unscheduled(reason) if is_late => {
                    let message = msg!("pod-unscheduled", worker, reason);
                    return Ok(Connection::Unscheduled(link::unavailable(message, msg!("pod-unscheduled-hint"))));
                }
                PodState::Absent if is_late => match self.why_no_pod(&name).await? {
                    Some(connection) => return Ok(connection),
                    None => stuck_since = Instant::now(),
                },
                PodState::Starting => stuck_since = Instant::now(),
                PodState::Absent | PodState::Unscheduled(_) => {}
            }
        }
    }

    /// Opens a link to the container of a running pod that fills the shared cache.
    pub async fn connect_to_cache(self, id: &JobId) -> Result<Link> {
        match pods::recent_state(self, &job_name(id)).await? {
            PodState::Running(pod) => self.exec(&pod, manifest::CACHE).await,
            _ => Err(self.unreachable("")),
        }
    }

    async fn exec(self, pod: &str, container: &str) -> Result<Link> {
        let (_turn, mut command) = (STARTING.acquire().await.map_err(Error::internal)?, self.command());
        command.args(["exec", "-i", pod, "-c", container, "--", "orchai", SERVE]);
        Link::open(self.worker, command, self.hint()).await
    }

    /// Whether the Job has a pod, in any state.
    pub async fn has_pod(self, id: &JobId) -> Result<bool> {
        Ok(!matches!(pods::state(self, &job_name(id)).await?, PodState::Absent))
    }

    /// None if the Job's pod may still come.
    async fn why_no_pod(self, name: &str) -> Result<Option<Connection>> {
        let conditions = "jsonpath={.metadata.name} {.status.conditions[*].type}";
        let job = self.text(&["get", "job", name, "--ignore-not-found", "-o", conditions]).await?;
        if job.trim().is_empty() || job.contains("Fail") || job.contains("Complete") {
            return Ok(Some(Connection::Gone(String::new())));
        }
        let selector = format!("involvedObject.name={name},reason=FailedCreate");
        let messages = r#"jsonpath={range .items[*]}{.message}{"\n"}{end}"#;
        let events = self.text(&["get", "events", "--field-selector", &selector, "-o", messages]).await?;
        let refusal = events.lines().last().map(|reason| self.refusal(link::end_of_stderr(reason)));
        Ok(refusal.map(Connection::Unscheduled))
    }

    /// Deletes the Jobs with their pods.
    pub async fn delete(self, ids: &[&JobId]) -> Result<()> {
        let names: Vec<_> = ids.iter().map(|id| job_name(id)).collect();
        let arguments = ["delete", "job", "--ignore-not-found", "--wait=false"].into_iter();
        self.text(&arguments.chain(names.iter().map(String::as_str)).collect::<Vec<_>>()).await.map(drop)
    }

    fn command(self) -> Command {
        let KubernetesAccess { context, namespace, kubeconfig, .. } = self.access;
        let mut command = Command::new("kubectl");
        command.env_clear().envs(&self.host.env).current_dir(&self.host.data_dir).arg(format!("--context={context}"));
        command.args(namespace.iter().map(|name| format!("--namespace={name}")));
        command.args(kubeconfig.iter().flat_map(|file| ["--kubeconfig".as_ref(), file.as_os_str()]));
        command
    }

    async fn run(self, arguments: &[&str], input: String) -> Result<Output> {
        let (_turn, mut command) = (STARTING.acquire().await.map_err(Error::internal)?, self.command());
        command.args(arguments);
        let tool = Tool { command, input: Input::Bytes(input.into()), deadline: DEADLINE };
        tool.run(&|_| ()).await.map_err(|cause| match cause.kind() {
            std::io::ErrorKind::Interrupted => Error::cancelled(),
            std::io::ErrorKind::TimedOut => link::unreachable(self.worker, msg!("worker-link-silent"), self.hint()),
            _ => link::not_started("kubectl", cause),
        })
    }

    async fn text(self, arguments: &[&str]) -> Result<String> {
        match self.run(arguments, String::new()).await? {
            Output { code: Some(0), stdout, .. } => Ok(String::from_utf8_lossy(&stdout).into_owned()),
            Output { stderr, .. } if stderr.contains("(Forbidden)") => Err(self.refusal(link::end_of_stderr(&stderr))),
            Output { stderr, .. } => Err(self.unreachable(&stderr)),
        }
    }

    fn hint(self) -> Message {
        msg!("worker-kubernetes-hint", context = self.access.context)
    }

    fn unreachable(self, stderr: &str) -> Error {
        // Before its last line, kubectl logs each of its failed requests.
        link::unreachable(
            self.worker,
            link::end_of_stderr(stderr.trim().lines().last().unwrap_or_default()),
            self.hint(),
        )
    }

    fn refusal(self, reason: Message) -> Error {
        link::unavailable(msg!("cluster-refused", worker = self.worker, reason), msg!("cluster-refused-hint"))
    }
}
