//! `orchai worker`

use crate::doctor;
use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{
    DEFAULT_WORKER_SLOTS, KubernetesAccess, SshAccess, Worker, WorkerAccess, WorkerStatus, WorkerTest,
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a machine that you reach with ssh, or a Kubernetes cluster
    Add(Box<Add>),
    /// List the workers, and how many of their slots are in use
    List,
    /// Check Orchai, git, the sandbox, the agents' logins and the project's commands on a worker
    Test {
        /// The worker to test [default: every worker]
        name: Option<String>,
    },
    /// Remove a worker, and the copies of your repositories on it
    Remove {
        name: String,
        /// Give up its jobs, and remove it even if it can't be reached
        #[arg(long)]
        force: bool,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("access").required(true))]
pub struct Add {
    name: String,
    /// What you would type after ssh, such as user@host or a Host of your SSH settings
    #[arg(long, value_name = "DESTINATION", group = "access")]
    ssh: Option<String>,
    /// A file of SSH settings to use in place of ~/.ssh/config
    #[arg(long, value_name = "FILE", conflicts_with = "kubernetes")]
    ssh_config: Option<PathBuf>,
    /// Where orchai is on the worker [default: on its PATH, or in ~/.cargo/bin or ~/.local/bin]
    #[arg(long, value_name = "PATH", conflicts_with = "kubernetes")]
    program: Option<String>,
    /// A context of kubectl
    #[arg(long, value_name = "CONTEXT", group = "access", requires = "image")]
    kubernetes: Option<String>,
    /// The image of each pod, which contains orchai, git, the agent and the project's tools
    #[arg(long, conflicts_with = "ssh")]
    image: Option<String>,
    /// The namespace of the Jobs [default: the context's]
    #[arg(long, value_name = "NAME", conflicts_with = "ssh")]
    namespace: Option<String>,
    /// A file to use in place of kubectl's own
    #[arg(long, value_name = "FILE", conflicts_with = "ssh")]
    kubeconfig: Option<PathBuf>,
    /// The Secret that has the agent's key, as a variable such as ANTHROPIC_API_KEY
    #[arg(long, value_name = "NAME", conflicts_with = "ssh")]
    secret: Option<String>,
    /// A YAML file with the metadata and spec that each pod starts from
    #[arg(long, value_name = "FILE", conflicts_with = "ssh")]
    pod_template: Option<PathBuf>,
    /// How many jobs it runs at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WORKER_SLOTS)]
    slots: u32,
    /// Replace the worker that has this name
    #[arg(long)]
    replace: bool,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit> {
    match command {
        Command::Add(arguments) => add(session, *arguments)?,
        Command::List => session.print(&session.api.list_workers()?, |workers| list(workers)),
        Command::Test { name } => return test(session, name).await,
        Command::Remove { name, force } => {
            let left = session.api.remove_worker(&name, force).await?;
            session.print(&serde_json::json!({ "removed": name, "not_cleaned": left }), |_| match &left {
                None => format!("Removed the worker {name}."),
                Some(error) => {
                    format!("Removed the worker {name}, but its files may still be there. {}", error.message)
                }
            });
        }
    }
    Ok(Exit::Done)
}

fn add(session: &Session, arguments: Add) -> Result<()> {
    let Add { name, slots, replace, namespace, kubeconfig, secret, pod_template, .. } = arguments;
    let access = match arguments.ssh {
        Some(destination) => {
            WorkerAccess::Ssh(SshAccess { destination, config: arguments.ssh_config, program: arguments.program })
        }
        None => {
            let (context, image) = (arguments.kubernetes.unwrap_or_default(), arguments.image.unwrap_or_default());
            WorkerAccess::Kubernetes(KubernetesAccess { context, image, namespace, kubeconfig, secret, pod_template })
        }
    };
    session.print(&session.api.add_worker(Worker { name, slots, access }, replace)?, |status| {
        let name = &status.worker.name;
        format!(
            "Saved the worker {name}.\nTest it: orchai worker test {name}\nUse it:  orchai project set --worker {name}"
        )
    });
    Ok(())
}

fn list(workers: &[WorkerStatus]) -> String {
    if workers.is_empty() {
        return "There is no worker, so jobs run on this machine. Add one with `orchai worker add`.".to_owned();
    }
    let row = |WorkerStatus { worker, running_jobs, projects, .. }: &WorkerStatus| {
        [
            worker.name.clone(),
            worker.access.address(),
            format!("{running_jobs} of {}", worker.slots),
            projects.join(", "),
        ]
    };
    let problems: String = workers.iter().filter_map(|it| Some(format!("\n\n{}", it.problem.as_ref()?))).collect();
    output::table(["NAME", "WHERE", "JOBS", "PROJECTS"], workers.iter().map(row)) + &problems
}

/// Prints one test for a name, and a list of them for every worker.
async fn test(session: &Session, name: Option<String>) -> Result<Exit> {
    let all = || Ok(session.api.list_workers()?.into_iter().map(|status| status.worker.name).collect());
    let names: Result<Vec<_>> = name.clone().map_or_else(all, |name| Ok(vec![name]));
    let (project, mut tests) = (session.project_if_clear()?, Vec::new());
    for name in names? {
        output::progress(&format!("Testing the worker {name}…"));
        tests.push(session.api.test_worker(&name, project.as_ref()).await?);
    }
    let describe = |test: &WorkerTest| format!("Worker {}\n{}\n\n", test.worker, doctor::table(&test.findings));
    match &tests[..] {
        [test] if name.is_some() => session.print(test, describe),
        [] => session.print(&tests, |_| list(&[])),
        _ => session.print(&tests, |tests| tests.iter().map(describe).collect()),
    }
    Ok(doctor::exit(tests.iter().flat_map(|test| &test.findings)))
}
