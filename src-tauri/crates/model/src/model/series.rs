//! A series is the attempts of one sweep or one trial, which share a budget.

use super::{ProjectId, SeriesId, Timestamp};
use crate::error::{Error, Result};
use crate::message::msg;

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub id: SeriesId,
    pub project_id: ProjectId,
    pub budget_usd: Option<f64>,
    /// Set for a trial.
    pub isolation: Option<super::Isolation>,
    pub created_at: Timestamp,
}

impl Series {
    pub fn new(project_id: &ProjectId, budget_usd: Option<f64>) -> Result<Self> {
        if let Some(budget) = budget_usd.filter(|budget| !budget.is_finite() || *budget <= 0.0) {
            return Err(Error::invalid(
                msg!("budget-invalid", budget = budget.to_string()),
                msg!("budget-invalid-hint"),
            ));
        }
        let (id, project_id) = (SeriesId::random(), project_id.clone());
        Ok(Self { id, project_id, budget_usd, isolation: None, created_at: Timestamp::now() })
    }
}
