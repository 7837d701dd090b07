//! Chooses which commit to test next, to find where a test's result changes. Nothing here does I/O.
//!
//! The commits are a line of first parents. Commit 0 is the newest, and the others are compared with its result.

use std::collections::BTreeMap;

/// Once this many commits in the range can't be tested, the others between them are not tried.
const MOST_SKIPS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Same,
    Different,
    /// The test can't run there.
    Skipped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Test(usize),
    /// The result changes after `different`, and at `same` at the latest. What is between them can't be tested.
    Found {
        same: usize,
        different: usize,
    },
    /// No commit was seen to differ. This is the oldest one that was seen to be the same.
    NoneDiffers {
        oldest: usize,
    },
}

/// `marks` are the results so far, among `count` commits.
pub fn next(count: usize, marks: &BTreeMap<usize, Mark>) -> Next {
    let different = marks.iter().find(|(_, mark)| **mark == Mark::Different).map(|(index, _)| *index);
    if different.is_none() {
        // Long strides find an old commit in few runs. The short ones follow, for a difference that they stepped over.
        let strides = |factor: usize| std::iter::successors(Some(factor), move |it| it.checked_mul(factor));
        let long = strides(8).take_while(|index| *index < count).chain([count - 1]);
        let mut points = long.chain(strides(2).take_while(|index| *index < count));
        if let Some(index) = points.find(|index| *index > 0 && !marks.contains_key(index)) {
            return Next::Test(index);
        }
    }
    let end = different.unwrap_or(count);
    let same = marks.range(..end).rfind(|(_, mark)| **mark == Mark::Same).map_or(0, |(index, _)| *index);
    let skipped = marks.range(..end).map(|(index, _)| *index).filter(|index| *index > same);
    let bounds: Vec<_> = [same].into_iter().chain(skipped).chain([end]).collect();
    let gaps: Vec<_> = bounds.windows(2).map(|pair| pair[0] + 1..pair[1]).collect();
    // Commits that can't be tested come in runs, so the gaps at the two ends are the likeliest to narrow the range.
    let ends = gaps.first().into_iter().chain(gaps.last());
    let widest = gaps.iter().max_by_key(|gap| gap.len()).filter(|_| gaps.len() <= MOST_SKIPS);
    match (ends.chain(widest).find(|gap| !gap.is_empty()), different) {
        (Some(gap), _) => Next::Test(gap.start + (gap.len() - 1) / 2),
        (None, Some(different)) => Next::Found { same, different },
        (None, None) => Next::NoneDiffers { oldest: same },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(count: usize, history: impl Fn(usize) -> Mark) -> (Next, usize) {
        let mut marks = BTreeMap::new();
        loop {
            match next(count, &marks) {
                Next::Test(index) => assert!(marks.insert(index, history(index)).is_none()),
                end => return (end, marks.len()),
            }
        }
    }

    #[test]
    fn any_culprit_among_a_thousand_commits_takes_at_most_thirteen_runs() {
        for culprit in 0..999 {
            let (found, runs) = search(1000, |index| if index <= culprit { Mark::Same } else { Mark::Different });
            assert_eq!(found, Next::Found { same: culprit, different: culprit + 1 });
            assert!(runs <= 13, "{runs} runs for {culprit}");
        }
    }

    #[test]
    fn commits_that_can_t_be_tested_give_the_narrowest_range() {
        let mut random = fastrand::Rng::with_seed(17);
        for _ in 0..2000 {
            let (culprit, first) = (random.usize(..990), random.usize(1..900));
            let broken = first..first + random.usize(1..90);
            let mark = |index| match index {
                _ if broken.contains(&index) => Mark::Skipped,
                _ if index <= culprit => Mark::Same,
                _ => Mark::Different,
            };
            let same = (0..1000).rfind(|index| mark(*index) == Mark::Same).unwrap();
            let different = (0..1000).find(|index| mark(*index) == Mark::Different).unwrap();
            let (found, runs) = search(1000, mark);
            assert_eq!(found, Next::Found { same, different });
            assert!(runs <= 45, "{runs}");
        }
    }

    #[test]
    fn the_good_commits_are_found_between_the_bug_and_the_code_s_arrival() {
        let history = |good: std::ops::Range<usize>| {
            move |index| match index {
                _ if index < good.start => Mark::Same,
                _ if index < good.end => Mark::Different,
                _ => Mark::Skipped,
            }
        };
        assert_eq!(search(1000, history(300..303)).0, Next::Found { same: 299, different: 300 });
        assert_eq!(search(1000, history(300..300)).0, Next::NoneDiffers { oldest: 299 });
        assert_eq!(search(1, |_| Mark::Same), (Next::NoneDiffers { oldest: 0 }, 0));
    }
}
