//! `orchai login SERVICE`. There is one subcommand for each service that the engine knows.

use super::{read_secret, role};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand, value_parser};
use orchai_core::model::{ServiceInfo, ServiceLogin, UsernameField};
use orchai_core::{Api, Result};
use std::path::PathBuf;

pub struct ServiceArguments {
    service: Box<ServiceInfo>,
    matches: ArgMatches,
}

impl ServiceArguments {
    /// Reads the secret from a prompt or from stdin.
    pub fn into_login(self) -> Result<ServiceLogin> {
        let text = |name: &str| self.matches.try_get_one::<String>(name).ok().flatten().cloned();
        let flag = |name: &str| self.matches.try_get_one::<bool>(name).ok().flatten() == Some(&true);
        let username = text("user");
        let is_password = username.is_some() && self.service.username == UsernameField::LoginForPassword;
        let prompt = if is_password { "Password: " } else { "Token: " };
        Ok(ServiceLogin {
            service: self.service.id.clone(),
            url: text("url").or_else(|| text("api_url")),
            username,
            secret: if flag("gh") { None } else { Some(read_secret(prompt)?.into()) },
            role: role(flag("reviewer")),
            ca_file: self.matches.get_one::<PathBuf>("ca_file").cloned(),
        })
    }
}

fn command(service: &ServiceInfo) -> Command {
    let option = |id: &'static str, name: &'static str, help: &'static str| {
        Arg::new(id).long(id.replace('_', "-")).value_name(name).help(help)
    };
    let flag = |id: &'static str, help: &'static str| Arg::new(id).long(id).action(ArgAction::SetTrue).help(help);
    let default = service.default_site.as_ref().map(|site| format!(" [default: {site}]"));
    let url = Arg::new("url")
        .value_name("URL")
        .required(default.is_none())
        .help(format!("Any address on the site{}", default.unwrap_or_default()));
    let username = match service.username {
        UsernameField::None => None,
        UsernameField::LoginForPassword => {
            Some(option("user", "LOGIN", "Log in as this user, with a password in place of the token"))
        }
        UsernameField::Email => {
            Some(option("user", "LOGIN", "The account's email address, if the site is in the cloud"))
        }
    };
    let for_gh = [
        option("api_url", "URL", "The site's API, if that is not where it usually is").conflicts_with("url"),
        flag("gh", "Store no token, and ask `gh auth token` for one when it is needed"),
    ];
    let reviewer =
        flag("reviewer", "Make this the second account, which posts the reviewer agent's verdicts as real reviews");
    // A name such as "Gitea / Forgejo" gives a second command.
    let other_names = service.name.split(" / ").skip(1).map(str::to_lowercase);
    Command::new(service.id.0.clone())
        .visible_aliases(other_names)
        .about(format!("Log in to {} with a token, read from a prompt or from stdin", service.name))
        .after_help(service.token_hint.to_string())
        .arg(url)
        .args(username)
        .args(for_gh.into_iter().filter(|_| service.works_with_gh))
        .args(service.takes_reviewer_account().then_some(reviewer))
        .arg(
            option("ca_file", "FILE", "A PEM file of certificates to trust besides the system's")
                .value_parser(value_parser!(PathBuf)),
        )
}

impl FromArgMatches for ServiceArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let found = matches.subcommand().and_then(|(name, matches)| {
            Some(Self {
                service: Box::new(Api::services().into_iter().find(|service| service.id == name)?),
                matches: matches.clone(),
            })
        });
        found.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::InvalidSubcommand))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Subcommand for ServiceArguments {
    fn augment_subcommands(parent: Command) -> Command {
        parent.subcommands(Api::services().iter().map(command))
    }

    fn augment_subcommands_for_update(parent: Command) -> Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        Api::services().iter().any(|service| service.id == name)
    }
}
