//! A repository as GitHub describes it, and as Gitea does after it.

use super::http::Client;
use super::issues::in_route;
use super::{ForgeDetails, TrackerDetails};
use crate::error::Result;
use crate::message::msg;
use crate::model::BranchName;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Repository<S> {
    id: i64,
    full_name: String,
    default_branch: BranchName,
    #[serde(default)]
    private: bool,
    #[serde(default)]
    archived: bool,
    permissions: Option<Permissions>,
    #[serde(flatten)]
    settings: S,
}

#[derive(Serialize, Deserialize)]
struct Permissions {
    push: bool,
}

/// Reads a repository, with the settings `S` that are its service's own. `name` may be an old name of it.
pub async fn read<S>(client: &Client, name: &str) -> Result<(TrackerDetails, ForgeDetails, S)>
where
    S: Serialize + DeserializeOwned + Send,
{
    let found: Repository<S> = client.get(&msg!("action-read", name), &format!("/repos/{}", in_route(name))).await?;
    let (name, is_public) = (found.full_name, !found.private);
    let url = format!("{}/{name}", client.site());
    let tracker = TrackerDetails { is_public, ..TrackerDetails::new(client, found.id, Some(name.clone()), url) };
    let forge = ForgeDetails {
        key: found.id.to_string(),
        name,
        default_branch: found.default_branch,
        is_public,
        is_archived: found.archived,
        can_push: found.permissions.is_some_and(|permissions| permissions.push),
        account: client.account(),
        git_username: "x-access-token".to_owned(),
    };
    Ok((tracker, forge, found.settings))
}
