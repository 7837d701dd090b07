//! Checks a worker as the user has typed it, and puts it in its usual form.

use super::kubernetes;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{KubernetesAccess, MOST_AT_ONCE, SshAccess, Worker, WorkerAccess, worker_name};
use crate::projects::location::{self, unquote};
use std::path::PathBuf;

const LONGEST_NAME: usize = 40;
const LONGEST_WORD: usize = 500;

pub fn tidy(host: &Host, Worker { name: typed, slots, access }: Worker) -> Result<Worker> {
    let name = worker_name(&typed);
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if !is_plain || !name.starts_with(|first: char| first.is_ascii_alphanumeric()) || name.len() > LONGEST_NAME {
        let message = msg!("worker-name-invalid", name = format!("{:?}", crate::model::cut(&typed, 60)));
        return Err(Error::invalid(message, msg!("worker-name-hint", limit = LONGEST_NAME)));
    }
    if !(1..=MOST_AT_ONCE).contains(&slots) {
        let message = msg!("limit-out-of-range", name = msg!("limit-worker-slots"), count = slots);
        return Err(Error::invalid(message, msg!("limit-out-of-range-hint", limit = MOST_AT_ONCE)));
    }
    let access = match access {
        WorkerAccess::Ssh(SshAccess { destination, config, program }) => WorkerAccess::Ssh(SshAccess {
            destination: tidy_destination(&destination)?,
            config: file(host, config)?,
            program: filled(program),
        }),
        WorkerAccess::Kubernetes(access) => WorkerAccess::Kubernetes(tidy_cluster(host, access)?),
    };
    Ok(Worker { name, slots, access })
}

fn tidy_cluster(host: &Host, access: KubernetesAccess) -> Result<KubernetesAccess> {
    let optional = |what: Message, typed| filled(typed).map(|typed| word(what, &typed.to_lowercase())).transpose();
    let pod_template = file(host, access.pod_template)?;
    pod_template.as_deref().map(kubernetes::read_template).transpose()?;
    let context = filled(Some(access.context));
    Ok(KubernetesAccess {
        context: context.ok_or_else(|| not_a_word(msg!("subject-context"), ""))?,
        image: word(msg!("subject-image"), unquote(&access.image).trim_start_matches("docker pull "))?,
        namespace: optional(msg!("subject-namespace"), access.namespace)?,
        kubeconfig: file(host, access.kubeconfig)?,
        secret: optional(msg!("subject-secret"), access.secret)?,
        pod_template,
    })
}

/// Accepts a destination with the `ssh` in front of it, and with a port after a colon.
fn tidy_destination(typed: &str) -> Result<String> {
    let typed = unquote(typed);
    let destination =
        word(msg!("subject-destination"), typed.strip_prefix("ssh ").unwrap_or(typed).trim_end_matches('/'))
            .map_err(|error| error.with_hint(msg!("worker-destination-hint")))?;
    Ok(match destination.split_once(':') {
        Some((_, port)) if port.parse::<u16>().is_ok() => format!("ssh://{destination}"),
        Some(_) | None => destination,
    })
}

fn filled(typed: Option<String>) -> Option<String> {
    Some(unquote(&typed?).trim().to_owned()).filter(|text| !text.is_empty())
}

/// One argument for `ssh` or `kubectl`, which can't be mistaken for an option.
fn word(what: Message, typed: &str) -> Result<String> {
    let word = typed.trim();
    let has_gap = word.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    if word.is_empty() || word.starts_with('-') || has_gap || word.len() > LONGEST_WORD {
        return Err(not_a_word(what, word));
    }
    Ok(word.to_owned())
}

fn not_a_word(what: Message, typed: &str) -> Error {
    let typed = format!("{:?}", crate::model::cut(typed, 60));
    Error::invalid(msg!("worker-word-invalid", what, typed), msg!("worker-word-hint"))
}

/// The full path of a file that exists.
fn file(host: &Host, typed: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let Some(typed) = filled(typed.map(|path| path.to_string_lossy().into_owned())) else { return Ok(None) };
    let path = location::path(host, &typed);
    match std::path::absolute(&path) {
        Ok(path) if path.exists() && !path.is_dir() => Ok(Some(path)),
        Ok(_) | Err(_) => Err(Error::invalid(msg!("worker-file-missing", path), msg!("worker-file-missing-hint"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_is_read_as_people_paste_it() {
        for (typed, tidy) in [
            (" dev@build ", "dev@build"),
            ("ssh dev@build", "dev@build"),
            ("'dev@build'", "dev@build"),
            ("dev@build:2222", "ssh://dev@build:2222"),
            ("ssh://dev@build:2222/", "ssh://dev@build:2222"),
            ("fe80::1", "fe80::1"),
        ] {
            assert_eq!(tidy_destination(typed).unwrap(), tidy);
        }
        for typed in ["", "-oProxyCommand=x", "ssh -p 22 build", "build\nother"] {
            assert!(tidy_destination(typed).is_err(), "{typed}");
        }
    }
}
