//! Works out who has claimed a ticket, in team mode. Every copy reads the same notes in the same order and uses the
//! server's dates, so they all agree.

use crate::model::{Claim, NoteKind, Signature, Thread, Ticket, Timestamp, TrackerSyncState};
use chrono::TimeDelta;

/// How long a claim lasts. It is not a setting, because every copy must use the same value. Most tickets finish within
/// it, and need no renewal.
pub const LEASE: TimeDelta = TimeDelta::hours(2);
/// A claim is renewed when it has less than this left.
pub const RENEWAL: TimeDelta = TimeDelta::minutes(30);

/// Returns the current claim. A claim that was made during another one never counts, because its copy has given up the
/// ticket.
pub fn holder(thread: &Thread, own_copy: &str) -> Option<Claim> {
    let expired = |until: Option<Timestamp>, now: Timestamp| until.is_some_and(|until| until <= now);
    let mut in_force: Option<(&Signature, Option<Timestamp>)> = None;
    for note in &thread.notes {
        in_force.take_if(|(_, until)| expired(*until, note.at));
        let (by, lease) = (&note.signature, Some(Timestamp(note.at.0 + LEASE)));
        let may_act = in_force.is_none_or(|(holder, _)| holder.copy == by.copy);
        in_force = match by.kind {
            NoteKind::Takeover => Some((by, lease)),
            NoteKind::Claim | NoteKind::Release | NoteKind::Outcome if !may_act => in_force,
            NoteKind::Claim => Some((by, in_force.map_or(lease, |(_, until)| until.and(lease)))),
            NoteKind::Question => in_force,
            NoteKind::Release => None,
            NoteKind::Outcome => Some((by, None)),
        };
    }
    let (by, until) = in_force.filter(|(_, until)| !expired(*until, thread.now))?;
    Some(Claim { name: by.name.clone(), mine: by.copy == own_copy, until })
}

/// Whether this copy has a claim on the ticket that has not expired.
pub fn is_ours(ticket: &Ticket, sync: &TrackerSyncState, now: Timestamp) -> bool {
    ticket.tracking.claim.as_ref().is_some_and(|claim| claim.mine) && sync.claim_expires_at.is_none_or(|at| at > now)
}

pub fn needs_renewal(claim: &Claim, now: Timestamp) -> bool {
    claim.mine && claim.until.is_some_and(|until| until.0 - now.0 <= RENEWAL)
}

#[cfg(test)]
mod tests {
    use super::NoteKind::{Claim as Claims, Outcome, Release, Takeover};
    use super::*;
    use crate::model::Note;

    /// The holder and the minute at which its claim expires.
    fn in_force(notes: &[(i64, &str, NoteKind)], now: i64) -> Option<(String, Option<i64>)> {
        let minute = |count| Timestamp(chrono::DateTime::UNIX_EPOCH + TimeDelta::minutes(count));
        let note = |&(at, copy, kind): &(i64, &str, NoteKind)| Note {
            signature: Signature { kind, copy: copy.into(), id: at.to_string(), name: copy.into() },
            at: minute(at),
        };
        let claim = holder(&Thread { notes: notes.iter().map(note).collect(), now: minute(now) }, "a")?;
        assert_eq!(claim.mine, claim.name == "a");
        Some((claim.name, claim.until.map(|until| until.0.timestamp() / 60)))
    }

    #[test]
    fn the_earliest_claim_wins_and_a_losing_one_never_takes_effect() {
        let raced = [(0, "b", Claims), (0, "a", Claims), (1, "c", Claims)];
        assert_eq!(in_force(&raced, 119), Some(("b".into(), Some(120))));
        assert_eq!(in_force(&raced, 120), None);
        assert_eq!(in_force(&[&raced[..], &[(2, "b", Release)]].concat(), 3), None);
    }

    #[test]
    fn an_expired_claim_is_taken_once_and_its_holder_cannot_speak_for_it_again() {
        let notes =
            [(0, "a", Claims), (121, "b", Claims), (121, "c", Claims), (122, "a", Outcome), (123, "a", Release)];
        assert_eq!(in_force(&notes, 124), Some(("b".into(), Some(241))));
    }

    #[test]
    fn a_renewal_extends_a_claim_and_an_outcome_keeps_it_until_it_is_taken_over() {
        assert_eq!(in_force(&[(0, "a", Claims), (100, "a", Claims)], 200), Some(("a".into(), Some(220))));
        let finished = [(0, "a", Claims), (5, "a", Outcome), (500, "a", Claims), (900, "b", Claims)];
        assert_eq!(in_force(&finished, 9000), Some(("a".into(), None)));
        assert_eq!(in_force(&[&finished[..], &[(901, "b", Takeover)]].concat(), 902), Some(("b".into(), Some(1021))));
    }
}
