//! Reads the CI result of a merge request.

use super::Project;
use super::wire::{Commit, Pipeline, Status};
use crate::error::Result;
use crate::message::msg;
use crate::model::Ci;
use crate::services::{Pull, failed_job};

impl Project {
    pub(super) async fn pipeline_results(&self, pull: &Pull) -> Result<Vec<Ci>> {
        let Some(pipeline) = self.pipeline_of_head(pull).await? else { return Ok(Vec::new()) };
        Ok(match &*pipeline.status {
            "success" | "skipped" => vec![Ci::Passed],
            "canceled" | "manual" => vec![Ci::NeedsPerson],
            "failed" => self.failures(&pipeline).await?,
            _ => vec![Ci::Pending],
        })
    }

    pub(super) async fn has_pipelines(&self) -> Result<bool> {
        let latest: Option<Vec<Pipeline>> =
            self.client.get_if_allowed(&msg!("action-read-checks"), &self.path("pipelines?per_page=1")).await?;
        Ok(latest.is_some_and(|latest| !latest.is_empty()))
    }

    /// The newest pipeline, provided that it ran on the present head. The request's own `head_pipeline` may be older.
    async fn pipeline_of_head(&self, pull: &Pull) -> Result<Option<Pipeline>> {
        let (what, path) =
            (&msg!("action-read-checks"), self.path(format!("merge_requests/{}/pipelines", pull.number)));
        let pipelines: Vec<Pipeline> = self.client.get_if_allowed(what, &path).await?.unwrap_or_default();
        let Some(newest) = pipelines.into_iter().next() else { return Ok(None) };
        // A pipeline for merged results runs on a merge commit, one of whose parents is the head.
        if newest.name.as_ref().is_some_and(|name| name.starts_with("refs/merge-requests/")) && newest.sha != pull.head
        {
            let commit: Option<Commit> =
                self.client.find(what, &self.path(format!("repository/commits/{}", newest.sha))).await?;
            return Ok(commit.is_some_and(|commit| commit.parent_ids.contains(&pull.head)).then_some(newest));
        }
        Ok((newest.sha == pull.head).then_some(newest))
    }

    async fn failures(&self, pipeline: &Pipeline) -> Result<Vec<Ci>> {
        let path = self.path(format!("repository/commits/{}/statuses", pipeline.sha));
        let jobs: Vec<Status> = self.client.list_if_allowed(&msg!("action-read-statuses"), &path).await?;
        let failed = jobs.iter().filter(|job| job.status == "failed" && job.allow_failure != Some(true));
        let failed: Vec<_> = failed
            .map(|job| {
                failed_job(job.name.as_deref().unwrap_or("A job"), "failed", [&job.description, &job.target_url])
            })
            .collect();
        Ok(if failed.is_empty() { vec![failed_job("The pipeline", "failed", [&pipeline.web_url])] } else { failed })
    }
}
