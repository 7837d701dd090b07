//! `orchai doctor`

use crate::session::{Exit, Session};
use orchai_core::Result;

pub async fn run(_session: &Session) -> Result<Exit> {
    Ok(Exit::WrongUsage)
}
