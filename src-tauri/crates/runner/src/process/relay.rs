//! Runs a program on behalf of a command that is itself supervised, and so needs no deadline of its own.

use super::platform;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;

const LONGEST_LINE: u64 = 1024 * 1024;

/// Returns the exit code. The program shares this process's streams.
pub fn hand_over(program: &str, args: &[OsString]) -> io::Result<i32> {
    Command::new(program).args(args).status().map(platform::exit_code)
}

/// Passes each line of both streams to `on_line`, in the order that they were written, and returns the exit code.
/// A variable with no value is removed.
pub fn relay(
    program: &str,
    args: &[OsString],
    variables: &[(String, Option<OsString>)],
    mut on_line: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<i32> {
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(program);
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let mut child = command.args(args).stdout(writer.try_clone()?).stderr(writer.try_clone()?).spawn()?;
    drop(command);
    // A server that a test left running may keep the pipe open forever, so write a marker to it when the program ends.
    let end_mark = format!("{}\n", uuid::Uuid::new_v4()).into_bytes();
    let waiter = std::thread::spawn({
        let end_mark = end_mark.clone();
        move || child.wait().and_then(|status| (&writer).write_all(&end_mark).map(|()| platform::exit_code(status)))
    });
    let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
    while (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if let Some(last_words) = line.strip_suffix(end_mark.as_slice()) {
            on_line(last_words)?;
            break;
        }
        on_line(&line)?;
        line.clear();
    }
    waiter.join().unwrap_or(Ok(1))
}
