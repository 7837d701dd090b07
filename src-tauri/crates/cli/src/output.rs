//! Writes to the terminal. Text from tickets and agents passes through here, and is escaped so that it can't control
//! the terminal.

use crate::escape;
use crate::exit::Exit;
use crate::stdout;
use chrono::Local;
use orchai_core::model::{Timestamp, cut, one_line};
use orchai_core::{Error, ErrorCode};
use serde::Serialize;
use std::io::{Write, stderr};

pub fn json(value: &impl Serialize) {
    stdout::write(&format!("{}\n", escape::in_json(&serde_json::to_string_pretty(value).unwrap_or_default())));
}

pub fn text(text: &str) {
    if !text.is_empty() {
        stdout::write(&(escaped(text.trim_end_matches('\n')) + "\n"));
    }
}

/// Says on stderr what is going on.
pub fn progress(text: &str) {
    let _ = writeln!(stderr(), "{}", escaped(text));
}

pub fn error(error: &Error) {
    progress(&format!("error: {}\n{}", error.message, error.hint));
}

pub fn failure(error: &Error, as_json: bool) -> Exit {
    self::error(error);
    if as_json {
        json(&serde_json::json!({ "error": error }));
    }
    if error.code == ErrorCode::InvalidInput { Exit::WrongUsage } else { Exit::Failed }
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    wide_table(header.map(String::from), rows)
}

/// Like [`table`], for any number of columns.
pub fn wide_table(
    header: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    /// Every row is padded to the widest cell.
    const WIDEST_CELL: usize = 400;
    let mut table = comfy_table::Table::new();
    table.load_preset(comfy_table::presets::NOTHING).set_header(Vec::from_iter(header));
    table.add_rows(rows.into_iter().map(|row| {
        Vec::from_iter(row.into_iter().map(|cell| escaped(&cut(&cell, WIDEST_CELL).replace(['\n', '\r', '\t'], " "))))
    }));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// A ticket's title, cut to fit on a line or two.
pub fn title(title: &str) -> String {
    const LONGEST: usize = 160;
    one_line(&cut(title, LONGEST))
}

pub fn local_time(time: Timestamp) -> String {
    time.0.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string()
}

pub fn escaped(text: &str) -> String {
    escape::in_text(&text.replace("\r\n", "\n"))
}
