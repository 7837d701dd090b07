//! Finds the parts of a fix that its proof speaks for, by taking each one out and running the proving tests.

use super::change::lines::{self, Hunk};
use super::change::{Change, File, Side};
use super::tester::{Tester, tally};
use super::{Fix, JobContext};
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Blob, Edit, Repository};
use crate::model::{ChangeKind, CommitId, FixPart, PartResult, TestOutcome, TestSet};
use std::sync::Arc;
use std::time::Duration;

/// Further parts are not listed. No budget would reach them.
const MOST_PARTS: usize = 200;

struct Part {
    place: FixPart,
    /// The file without the fix and with it, and the lines that are this part. None for a whole file.
    hunk: Option<(Arc<[String; 2]>, Hunk)>,
}

/// Lists the parts of a fix's code side, if it has several.
pub(super) async fn list(repository: &Repository, fix: &Fix<'_>, change: &Change) -> Result<Vec<FixPart>> {
    let parts = split(repository, [fix.base, fix.commit], change).await?;
    Ok(if parts.len() > 1 { parts.into_iter().map(|part| part.place).collect() } else { Vec::new() })
}

/// Tests each part in turn. When the budget is used up, the run in progress is stopped, and the rest are not tried.
pub async fn test(job: JobContext<'_>, proving: &TestSet, budget: Duration) -> Result<Vec<FixPart>> {
    let in_time = job.cancel.child_token();
    let mut tester = Tester::open(JobContext { cancel: &in_time, ..job }).await?;
    let change = tester.change(proving).await?;
    let mut parts = split(&tester.repository, [&proving.base, &proving.commit], &change).await?;
    let timer = async {
        in_time.run_until_cancelled(tokio::time::sleep(budget)).await;
        in_time.cancel();
    };
    let work = async {
        let _stops_timer = in_time.drop_guard_ref();
        for part in parts.iter_mut().take_while(|_| !in_time.is_cancelled()) {
            part.place.result = test_without(&mut tester, proving, part).await?;
        }
        Ok::<_, Error>(())
    };
    let (tested, ()) = tokio::join!(work, timer);
    tester.close().await;
    match tested {
        Err(error) if error.code != ErrorCode::Cancelled || job.cancel.is_cancelled() => Err(error),
        Ok(()) | Err(_) => Ok(parts.into_iter().map(|part| part.place).collect()),
    }
}

async fn test_without(tester: &mut Tester<'_>, proving: &TestSet, part: &Part) -> Result<PartResult> {
    let blob = part.hunk.as_ref().map_or(Blob::OfOther, |(texts, hunk)| {
        let [old, new] = texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let pieces = [new.get(..hunk.new.start), old.get(hunk.old.clone()), new.get(hunk.new.end..)];
        Blob::Text(pieces.into_iter().flatten().flatten().copied().collect())
    });
    let edit = Edit { path: part.place.path.clone(), blob };
    let commit = tester.repository.edited_commit(&proving.commit, &proving.base, &[edit]).await?;
    let run = tester.run_set(proving, &commit).await?;
    Ok(match tally(proving, &*tester.change(proving).await?, &run).0.outcome() {
        _ if run.fault.is_some() => PartResult::NotTried,
        TestOutcome::Passes => PartResult::NoDifference,
        TestOutcome::Fails | TestOutcome::CantRun => PartResult::Needed,
    })
}

async fn split(repository: &Repository, commits: [&CommitId; 2], change: &Change) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for file in change.files.iter().filter(|file| file.has_code()).take(MOST_PARTS) {
        let place = |line, lines| FixPart { path: file.path.clone(), line, lines, result: PartResult::NotTried };
        let Some(texts) = texts(repository, commits, file).await?.filter(|[old, new]| old != new).map(Arc::new) else {
            parts.push(Part { place: place(None, 0), hunk: None });
            continue;
        };
        let [old, new] = texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
        for hunk in lines::hunks(&texts[0], &texts[1]) {
            let mut changed = old.get(hunk.old.clone()).into_iter().chain(new.get(hunk.new.clone())).flatten();
            if changed.any(|line| !line.trim().is_empty()) {
                let place = place(Some(hunk.new.start as u32 + 1), hunk.new.len() as u32);
                parts.push(Part { place, hunk: Some((texts.clone(), hunk)) });
            }
        }
    }
    parts.truncate(MOST_PARTS);
    Ok(parts)
}

/// The file's text without the fix and with it. None if it was added or deleted, or can't be split by lines.
async fn texts(repository: &Repository, [base, fix]: [&CommitId; 2], file: &File) -> Result<Option<[String; 2]>> {
    if let Side::Both { without_fix, .. } = &file.side {
        return Ok(Some([without_fix.clone(), file.fix.clone()]));
    }
    if file.kind != ChangeKind::Modified || super::change::paths::is_lock_file(&file.path) {
        return Ok(None);
    }
    let text = |bytes: Option<Vec<u8>>| String::from_utf8(bytes?).ok().filter(|text| !text.contains('\0'));
    let (old, new) = (repository.file_bytes(base, &file.path).await?, repository.file_bytes(fix, &file.path).await?);
    Ok(text(old).zip(text(new)).map(Into::into))
}
