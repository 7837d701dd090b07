//! `orchai tracker`

use crate::session::{Exit, Session};
use orchai_core::Result;

#[derive(clap::Args)]
pub struct Arguments {}

pub async fn run(_session: &Session, _arguments: Arguments) -> Result<Exit> {
    Ok(Exit::WrongUsage)
}
