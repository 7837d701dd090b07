//! `orchai tracker`

mod options;
mod render;

use crate::exit::Exit;
use crate::session::Session;
use options::{Conditions, Options};
use orchai_core::Result;
use orchai_core::model::{Backlog, TrackerConfig, WatchedTracker};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Watch a tracker. Tickets that match already are queued only with --backlog or --queue
    Add {
        /// The tracker's address, as the browser shows it
        url: String,
        #[command(flatten)]
        options: Options,
    },
    /// Show the tickets that match now, and store nothing
    Preview {
        /// The tracker's address, as the browser shows it
        url: String,
        #[command(flatten)]
        conditions: Conditions,
    },
    /// Show the fields and values that a condition can name
    Fields {
        /// The tracker's address, as the browser shows it
        url: String,
    },
    /// List the project's trackers
    List,
    /// Change a tracker, or queue tickets of its backlog. --where replaces the whole filter
    Set {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        options: Options,
    },
    /// Stop watching a tracker. Its tickets stay
    Remove {
        #[command(flatten)]
        which: Which,
    },
}

#[derive(clap::Args)]
struct Which {
    /// Its number, label or address [default: the project's only tracker]
    tracker: Option<String>,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let api = &session.api;
    let find = |which: Which| api.find_tracker(&session.project()?.id, which.tracker.as_deref());
    match arguments.command {
        Command::Add { url, options } => add(session, &url, options).await?,
        Command::Preview { url, conditions } => {
            let tracker = api.resolve_tracker_url(&url).await?;
            let filters = api.parse_filters(&tracker, &conditions.groups).await?;
            let preview = api.preview_tracker(&tracker, &filters).await?;
            session.print(&preview.matches, |_| render::preview(&preview));
        }
        Command::Fields { url } => {
            session.print(&api.get_tracker_fields(&api.resolve_tracker_url(&url).await?).await?, render::fields);
        }
        Command::List => session.print(&api.list_trackers(&session.project()?.id)?, |all| render::trackers(all)),
        Command::Set { which, options } => set(session, &find(which)?, options).await?,
        Command::Remove { which } => {
            let tracker = find(which)?;
            api.remove_tracker(&tracker.id)?;
            session.print(&tracker, |gone| format!("{} is no longer watched. Its tickets stay.", gone.tracker_label));
        }
    }
    Ok(Exit::Done)
}

async fn add(session: &Session, url: &str, options: Options) -> Result<()> {
    let (api, project) = (&session.api, session.project()?);
    let tracker = api.resolve_tracker_url(url).await?;
    let (config, backlog) = options.applied_to(TrackerConfig::default(), api, &tracker).await?;
    let preview = api.preview_tracker(&tracker, &config.filters).await?;
    let declined = backlog == Backlog::None && !preview.matches.is_empty();
    let added = api.add_tracker(&project.id, &tracker, config, backlog).await?;
    session.print(&added, |added| render::added(added, &preview, declined));
    if !project.settings.network.is_limited() && !session.options.json {
        crate::output::progress("If strangers can write to this tracker, run `orchai project set --network listed`.");
    }
    Ok(())
}

async fn set(session: &Session, before: &WatchedTracker, options: Options) -> Result<()> {
    let (config, backlog) = options.applied_to(before.config(), &session.api, &before.reference()).await?;
    let after = session.api.update_tracker(&before.id, config, backlog).await?;
    session.print(&after, |after| render::changed(before, after));
    Ok(())
}
