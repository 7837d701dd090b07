//! A job's log on a worker: one activity on each line. However much a program prints, the file keeps its start and its
//! end, and stays small.

use crate::message::msg;
use crate::model::Activity;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

const HEAD_BYTES: usize = 8 << 20;
const TAIL_BYTES: usize = 256 << 10;
/// How much is read for one answer to the engine.
const BATCH_BYTES: u64 = 256 << 10;

pub struct JobLog(Mutex<State>);

struct State {
    file: File,
    head_bytes: usize,
    /// The latest lines past the head. They are written when the job ends.
    tail: VecDeque<Vec<u8>>,
    tail_bytes: usize,
    has_gap: bool,
}

fn line(activity: &Activity) -> Vec<u8> {
    [serde_json::to_vec(activity).unwrap_or_default(), b"\n".into()].concat()
}

impl JobLog {
    pub fn create(path: &Path) -> io::Result<Self> {
        let state =
            State { file: File::create(path)?, head_bytes: 0, tail: VecDeque::new(), tail_bytes: 0, has_gap: false };
        Ok(Self(Mutex::new(state)))
    }

    /// A log that can't be written is not a reason to stop a job.
    pub fn push(&self, activity: &Activity) {
        let (line, mut state) = (line(activity), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if state.head_bytes < HEAD_BYTES {
            state.head_bytes += line.len();
            return drop(state.file.write_all(&line));
        }
        state.tail_bytes += line.len();
        state.tail.push_back(line);
        while state.tail_bytes > TAIL_BYTES
            && let Some(oldest) = state.tail.pop_front()
        {
            state.tail_bytes -= oldest.len();
            state.has_gap = true;
        }
    }

    pub fn finish(self) {
        let State { mut file, tail, has_gap, .. } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let gap = has_gap.then(|| line(&Activity::Note { text: msg!("note-output-shortened") }));
        let _ = gap.into_iter().chain(tail).try_for_each(|line| file.write_all(&line));
    }
}

/// Reads some whole lines from `offset` on. Also returns the offset after them.
pub fn read(path: &Path, offset: u64) -> (Vec<Activity>, u64) {
    let (mut activities, mut end) = (Vec::new(), offset);
    let Ok(mut file) = File::open(path).map(BufReader::new) else { return (activities, end) };
    let (is_there, mut line) = (file.seek(SeekFrom::Start(offset)).is_ok(), Vec::new());
    while is_there && end - offset < BATCH_BYTES && file.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
        activities.extend(serde_json::from_slice::<Activity>(&line));
        end += line.len() as u64;
        line.clear();
    }
    (activities, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_start_and_its_end_and_is_read_in_batches() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (log, output) =
            (JobLog::create(file.path()).unwrap(), |n: usize| Activity::Output { text: format!("{n:10000}") });
        (0..2000).for_each(|number| log.push(&output(number)));
        log.finish();

        let (mut all, mut offset) = (Vec::new(), 0);
        while let (batch, end) = read(file.path(), offset)
            && end > offset
        {
            assert!(batch.len() < 30);
            all.extend(batch);
            offset = end;
        }
        assert!(offset < 9 << 20);
        assert_eq!([all.first(), all.last()], [Some(&output(0)), Some(&output(1999))]);
        assert_eq!(all.iter().filter(|activity| matches!(activity, Activity::Note { .. })).count(), 1);
    }
}
