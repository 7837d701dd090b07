//! `orchai completions`

use crate::exit::Exit;
use crate::output;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(Arguments { shell }: &Arguments, json: bool) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut crate::Arguments::command(), "orchai", &mut script);
    let script = String::from_utf8_lossy(&script);
    if json {
        output::json(&script)
    } else {
        output::text(&script)
    }
    Exit::Done
}
