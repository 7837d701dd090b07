//! Ways to read output of any size, and any bytes, in a fixed amount of memory.

use crate::model::Activity;
use bytesize::ByteSize;
use std::collections::VecDeque;

/// The start and the end of a stream.
pub struct Excerpt {
    head: Vec<u8>,
    head_limit: usize,
    tail: VecDeque<u8>,
    tail_limit: usize,
    left_out: u64,
}

impl Excerpt {
    pub fn new(head_limit: usize, tail_limit: usize) -> Self {
        Self { head: Vec::new(), head_limit, tail: VecDeque::new(), tail_limit, left_out: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.head_limit - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(self.tail_limit);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
    }

    pub fn text(&self) -> String {
        let mut bytes = self.head.clone();
        if self.left_out > 0 && !bytes.is_empty() {
            bytes.extend(format!("\n\n[{} left out]\n\n", ByteSize(self.left_out)).bytes());
        }
        bytes.extend(&self.tail);
        plain(&bytes)
    }
}

/// Splits plain output into small activities, at line breaks where possible.
#[derive(Default)]
pub struct Pieces {
    pending: Vec<u8>,
}

impl Pieces {
    const SIZE: usize = 4096;

    pub fn push(&mut self, bytes: &[u8], emit: impl Fn(Activity)) {
        self.pending.extend(bytes);
        let mut rest = self.pending.as_slice();
        loop {
            let window = &rest[..rest.len().min(Self::SIZE)];
            let (piece, taken) = match window.iter().rposition(|&byte| byte == b'\n') {
                Some(end) => (&rest[..end], end + 1),
                None if rest.len() > Self::SIZE => {
                    let starts_character = |&at: &usize| rest[at] & 0xC0 != 0x80;
                    let end = (Self::SIZE - 3..=Self::SIZE).rfind(starts_character).unwrap_or(Self::SIZE);
                    (&rest[..end], end)
                }
                None => break,
            };
            emit(Activity::Output { text: plain(piece) });
            rest = &rest[taken..];
        }
        self.pending.drain(..self.pending.len() - rest.len());
    }

    /// Passes on a last line that had no line break.
    pub fn finish(&mut self, emit: impl Fn(Activity)) {
        if !self.pending.is_empty() {
            self.push(b"\n", emit);
        }
    }
}

/// Splits output into whole lines.
pub struct Lines {
    limit: usize,
    pending: Vec<u8>,
    too_long: bool,
}

impl Default for Lines {
    fn default() -> Self {
        Self::with_limit(Self::LIMIT)
    }
}

impl Lines {
    pub const LIMIT: usize = 1024 * 1024;

    pub fn with_limit(limit: usize) -> Self {
        Self { limit, pending: Vec::new(), too_long: false }
    }

    /// Adds output, and passes on each complete line. A line over the length limit is passed as None.
    pub fn push(&mut self, bytes: &[u8], mut emit: impl FnMut(Option<&str>)) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.too_long |= self.pending.len() + part.len() > self.limit;
            if !self.too_long {
                self.pending.extend(part);
            }
            if part.ends_with(b"\n") {
                let line = (!self.too_long).then(|| String::from_utf8_lossy(&self.pending));
                emit(line.as_deref().map(str::trim_end));
                self.pending.clear();
                self.too_long = false;
            }
        }
    }
}

fn plain(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    // Stripping escape codes also removes tabs, which the code in a report needs.
    if text.contains('\x1b') { strip_ansi_escapes::strip_str(text.replace('\t', "    ")) } else { text.into_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    #[test]
    fn an_excerpt_keeps_both_ends_and_says_what_it_left_out() {
        let mut excerpt = Excerpt::new(4, 4);
        excerpt.push("abcé".as_bytes());
        assert_eq!(excerpt.text(), "abcé");
        excerpt.push(b"0123456789");
        assert_eq!(excerpt.text(), "abc\u{FFFD}\n\n[7 B left out]\n\n6789");
    }

    #[test]
    fn pieces_lose_no_character_wherever_the_reads_fall() {
        let text = format!("first\n{}\n\tlast", "é€".repeat(3000));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let (mut pieces, seen) = (Pieces::default(), RefCell::new(Vec::new()));
            let note = |activity: Activity| seen.borrow_mut().push(activity.to_string());
            text.as_bytes().chunks(random.usize(1..9000)).for_each(|chunk| pieces.push(chunk, note));
            pieces.finish(note);
            assert!(seen.borrow().iter().all(|piece| piece.len() <= Pieces::SIZE));
            assert_eq!(seen.borrow().concat().replace('\n', ""), text.replace('\n', ""));
        }
    }

    #[test]
    fn a_line_over_the_limit_is_dropped_alone() {
        let (mut lines, mut seen) = (Lines::default(), Vec::new());
        let bytes = [b"one\r\n".as_slice(), &vec![b'x'; Lines::LIMIT + 1], b"\ntw\xffo\n"].concat();
        bytes.chunks(1000).for_each(|chunk| lines.push(chunk, |line| seen.push(line.map(str::to_owned))));
        assert_eq!(seen, [Some("one".to_owned()), None, Some("tw\u{FFFD}o".to_owned())]);
    }
}
