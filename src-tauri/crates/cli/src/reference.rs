//! Keeps `docs/commands.md` the same as `--help`.

use clap_markdown::MarkdownOptions;
use std::fs;
use std::path::Path;

const HEADING: &str = "# Command reference

`npm run reference` generates this page from `--help`. [The command line](command-line.md) explains JSON and exit codes.
";

#[test]
fn the_committed_reference_matches_the_help() {
    let options = MarkdownOptions::new().show_footer(false);
    let page = clap_markdown::help_markdown_custom::<crate::Arguments>(&options);
    let (_, commands) = page.split_once("**Command Overview:**").expect("the page opens with a list of commands");
    let generated = format!("{HEADING}{}\n", commands.replace('↴', "").trim_end().replacen('\n', "", 1));

    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/commands.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(&file, &generated).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap();
    assert!(generated.lines().eq(committed.lines()), "docs/commands.md is out of date: run `npm run reference`");
}
