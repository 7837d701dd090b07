//! `orchai login`

use crate::output;
use crate::session::{Exit, Session};
use orchai_core::model::{TuleapAccount, TuleapLogin, TuleapSite};
use orchai_core::{Error, Result};
use std::io::{BufRead, IsTerminal, Read, stdin};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Log in to a Tuleap site with an access key, read from a prompt or from stdin
    Tuleap {
        /// Any address on the site
        url: String,
        /// Log in as this user, with a password in place of the key
        #[arg(long, value_name = "LOGIN")]
        user: Option<String>,
        /// A PEM file of certificates to trust besides the system's
        #[arg(long, value_name = "FILE")]
        ca_file: Option<PathBuf>,
    },
    /// List the sites that Orchai is logged in to
    List,
    /// Try a stored login
    Test {
        /// Any address on the site [default: the only site]
        url: Option<String>,
    },
    /// Forget a stored login
    Remove {
        /// Any address on the site
        url: String,
    },
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let api = &session.api;
    match arguments.command {
        Command::Tuleap { url, user, ca_file } => {
            let secret = read_secret(if user.is_some() { "Password: " } else { "Access key: " })?.into();
            let account = api.set_tuleap_credentials(TuleapLogin { url, username: user, secret, ca_file }).await?;
            session.print(&account, logged_in);
        }
        Command::List => session.print(&api.list_tuleap_sites()?, |sites| match &sites[..] {
            [] => "Orchai is logged in nowhere. Log in with `orchai login tuleap URL`.".to_owned(),
            sites => output::table(["SITE", "LOGIN", "STATE"], sites.iter().map(row)),
        }),
        Command::Test { url } => session.print(&api.test_tuleap_connection(None, url.as_deref()).await?, logged_in),
        Command::Remove { url } => {
            api.remove_tuleap_credentials(&url).await?;
            session.print(&api.list_tuleap_sites()?, |_| "The login is forgotten.".to_owned());
        }
    }
    Ok(Exit::Done)
}

fn read_secret(prompt: &str) -> Result<String> {
    const LONGEST: u64 = 4096;
    let failed = |cause| Error::io("read the secret", &cause);
    if stdin().is_terminal() {
        return rpassword::prompt_password(prompt).map_err(failed);
    }
    let mut line = String::new();
    if stdin().lock().take(LONGEST).read_line(&mut line).map_err(failed)? as u64 == LONGEST {
        return Err(Error::invalid("What came on stdin is too long to be a secret.", "Pass the secret alone."));
    }
    Ok(line.trim_end_matches(['\r', '\n']).to_owned())
}

fn logged_in(account: &TuleapAccount) -> String {
    let expiry = account.key_expires_at.map(|at| format!(" The key expires on {}.", output::local_time(at)));
    format!("Logged in to {} as {}.{}", account.site_url, account.display_name, expiry.unwrap_or_default())
}

fn row(site: &TuleapSite) -> [String; 3] {
    let state =
        site.rejected_at.map_or_else(|| "stored".to_owned(), |at| format!("refused on {}", output::local_time(at)));
    [site.url.clone(), site.username.clone().unwrap_or_else(|| "access key".to_owned()), state]
}
