//! Timeouts for a run. Time is added up tick by tick, so that the time during which the machine sleeps doesn't count.

use std::time::Duration;

pub const TICK: Duration = Duration::from_millis(250);
/// A longer gap between two ticks means that the machine was asleep.
const LONGEST_TICK: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    /// How long the program may print nothing. None means no limit.
    pub stall: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The program exited with this code. As in a shell, a signal gives 128 plus its number.
    Exited(i32),
    TimedOut,
    Stalled,
    Cancelled,
}

pub struct Deadline {
    limits: Limits,
    awake: Duration,
    silent: Duration,
}

impl Deadline {
    pub fn new(limits: Limits) -> Self {
        Self { limits, awake: Duration::ZERO, silent: Duration::ZERO }
    }

    pub fn heard(&mut self) {
        self.silent = Duration::ZERO;
    }

    pub fn advance(&mut self, gap: Duration) -> Option<Ending> {
        let gap = gap.min(LONGEST_TICK);
        self.awake += gap;
        self.silent += gap;
        if self.awake >= self.limits.timeout {
            return Some(Ending::TimedOut);
        }
        self.limits.stall.is_some_and(|stall| self.silent >= stall).then_some(Ending::Stalled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn deadline() -> Deadline {
        Deadline::new(Limits { timeout: 10 * SECOND, stall: Some(4 * SECOND) })
    }

    #[test]
    fn a_night_asleep_is_neither_a_timeout_nor_a_stall() {
        assert_eq!(deadline().advance(8 * 3600 * SECOND), None);
    }

    #[test]
    fn output_puts_off_a_stall_but_not_the_timeout() {
        let (mut silent, mut talking) = (deadline(), deadline());
        let stalled = (1..).find_map(|second| Some((second, silent.advance(SECOND)?)));
        let timed_out = (1..).find_map(|second| {
            talking.heard();
            Some((second, talking.advance(SECOND)?))
        });
        assert_eq!((stalled, timed_out), (Some((4, Ending::Stalled)), Some((10, Ending::TimedOut))));
    }
}
