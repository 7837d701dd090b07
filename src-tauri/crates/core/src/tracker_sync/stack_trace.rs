//! Writes the stack trace of a crash, with each frame's file as the repository names it.
//!
//! A program knows its files by where they were deployed or bundled. Anyone can forge a crash report, so a frame only
//! ever selects among the repository's own paths.

use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{Project, TicketField, fenced, one_line};
use crate::services::{Exception, Frame};
use std::collections::HashMap;

pub const LABEL: &str = "Stack trace";
/// How many frames outside the repository an exception shows.
const MOST_OTHER_FRAMES: usize = 10;
const MOST_OWN_FRAMES: usize = 40;
const LIBRARY_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "dist-packages", ".cargo"];

pub async fn field(cx: &Context, project: &Project, exceptions: &[Exception]) -> Result<TicketField> {
    let repository = Repository::of(&cx.host, project).await?;
    let paths = match repository.tip(&project.base_branch).await? {
        Some(tip) => repository.files_in(&tip).await?,
        None => repository.files_in("HEAD").await?,
    };
    let files = Files::new(&paths);
    let traces: Vec<_> = exceptions.iter().map(|exception| describe(exception, &files)).collect();
    let lead = "The frame that failed comes first. A frame with `>` is in this repository. Line numbers are those of the release that crashed.";
    Ok(TicketField {
        label: LABEL.to_owned(),
        value: format!("{lead}\n\n{}", fenced("text", &traces.join("\n\nCaused by "))),
    })
}

fn describe(exception: &Exception, files: &Files) -> String {
    let (mut lines, mut own, mut others) = (vec![one_line(&exception.summary)], 0, 0);
    for frame in &exception.frames {
        let line = frame.line.map(|line| format!(":{line}")).unwrap_or_default();
        let function = frame.function.as_ref().map(|name| format!(" in {}", one_line(name))).unwrap_or_default();
        match files.of(frame) {
            Some(path) if own < MOST_OWN_FRAMES => {
                own += 1;
                lines.push(format!("> {path}{line}{function}"));
                lines.extend(frame.code.as_ref().map(|code| format!("      {}", one_line(code))));
            }
            None if others < MOST_OTHER_FRAMES => {
                others += 1;
                lines
                    .push(format!("  {}{line}{function}", one_line(frame.paths.last().map_or("unknown", |path| path))));
            }
            Some(_) | None => {}
        }
    }
    let left_out = exception.frames.len() - own - others;
    lines.extend((left_out > 0).then(|| format!("  and {left_out} more frames")));
    lines.join("\n")
}

/// The repository's paths, by file name.
struct Files<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Files<'a> {
    fn new(paths: &'a [String]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        paths
            .iter()
            .for_each(|path| by_name.entry(path.rsplit('/').next().unwrap_or(path)).or_default().push(path.as_str()));
        Self(by_name)
    }

    fn of(&self, frame: &Frame) -> Option<&'a str> {
        let is_in_library = |path: &String| path.split(['/', '\\']).any(|folder| LIBRARY_FOLDERS.contains(&folder));
        if frame.is_library || frame.paths.iter().any(is_in_library) {
            return None;
        }
        let found = frame.paths.iter().filter_map(|path| self.closest(path));
        found.rev().max_by_key(|(shared, _)| *shared).map(|(_, path)| path)
    }

    /// The one file whose path ends most like this one, and how many segments they share. A tie gives none, unless one
    /// of the files has no segment left over.
    fn closest(&self, path: &str) -> Option<(usize, &'a str)> {
        let segments: Vec<_> = path.split(['?', '#']).next()?.rsplit(['/', '\\']).collect();
        let score = |file: &&'a str| {
            let shared = file.rsplit('/').zip(&segments).take_while(|(a, b)| a == *b).count();
            ((shared, shared == file.split('/').count()), *file)
        };
        let mut scored: Vec<_> = self.0.get(segments.first()?)?.iter().map(score).collect();
        scored.sort_unstable();
        let (best, file) = scored.pop()?;
        scored.last().is_none_or(|(second, _)| *second < best).then_some((best.0, file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_finds_its_file_however_the_program_was_deployed() {
        let paths = [
            "api/shop/cart.py",
            "api/shop/util.py",
            "web/util.py",
            "web/src/Cart.tsx",
            "app/src/main/java/com/acme/Cart.java",
            "index.js",
            "web/index.js",
        ]
        .map(String::from);
        let files = Files::new(&paths);
        for (seen, expected) in [
            ("/srv/app/shop/cart.py", Some("api/shop/cart.py")),
            (r"C:\deploy\shop\util.py", Some("api/shop/util.py")),
            ("webpack:///./src/Cart.tsx?3f2a", Some("web/src/Cart.tsx")),
            ("com/acme/Cart.java", Some("app/src/main/java/com/acme/Cart.java")),
            ("/app/index.js", Some("index.js")),
            ("/opt/util.py", None),
            ("/app/node_modules/left-pad/index.js", None),
            ("../../etc/passwd", None),
        ] {
            assert_eq!(files.of(&Frame { paths: vec![seen.to_owned()], ..Frame::default() }), expected, "{seen}");
        }
    }
}
