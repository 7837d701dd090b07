//! Functions of the model that queries and migrations can call.

use super::Db;
use super::column::Json;
use crate::error::Result;
use crate::model::{Choice, Priority, fold};
use rusqlite::functions::FunctionFlags;

pub fn add(db: &Db) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("fold", 1, flags, |call| Ok(fold(&call.get::<String>(0)?)))?;
    db.create_scalar_function("priority_rank", 1, flags, |call| {
        Ok(Priority::rank(call.get::<Option<String>>(0)?.as_deref().and_then(Priority::of_label)))
    })?;
    // Whether a JSON list of people has one with this name or login.
    db.create_scalar_function("has_person", 2, flags, |call| {
        let (Json::<Vec<String>>(people), name) = (call.get(0)?, call.get::<String>(1)?);
        Ok(people.iter().any(|person| Choice::text(person).is_named(&name)))
    })?;
    Ok(())
}
