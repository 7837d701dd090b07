//! Writes the hooks and shims of one run, and gives the variables that lead to them.

use super::{ADAPTERS, Variable, shim};
use crate::evidence::reports::TestResult;
use crate::host::Host;
use crate::process::{Environment, find_program, platform, quote};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Names the run's folder, which contains `request.json`, `hooks`, `shims` and `reports`.
pub const FOLDER_VARIABLE: &str = "ORCHAI_TEST_RUN";

/// What the hooks and shims of one run are asked to do.
#[derive(Default, Serialize, Deserialize)]
pub struct Request {
    /// The checkout, as the run sees it.
    pub root: PathBuf,
    /// The user's own checkout, if the run could reach it by mistake.
    pub users_checkout: Option<PathBuf>,
    /// None runs every test.
    pub chosen: Option<Vec<TestResult>>,
    /// The text that was added to each variable.
    pub added: BTreeMap<String, String>,
}

impl Request {
    pub(super) fn chosen_of(&self, adapter: &str) -> Option<Vec<&TestResult>> {
        Some(self.chosen.as_ref()?.iter().filter(|test| test.runner == adapter).collect())
    }
}

/// Fills `folder`, which the run must be able to write to.
pub fn install(host: &Host, folder: &Path, mut request: Request) -> io::Result<Environment> {
    let [hooks, shims, reports] = ["hooks", "shims", "reports"].map(|name| folder.join(name));
    [&hooks, &shims, &reports].into_iter().try_for_each(fs::create_dir_all)?;
    // A command may ask whether a program is installed, so only one that is gets a shim.
    let write_shim = |program: &str, body: String| {
        if find_program(host, program, Path::new("/")).is_none() {
            return Ok(());
        }
        let own_folder = quote(&format!("{}:", shims.display()));
        let leave_path = format!("own={own_folder}\nPATH=${{PATH%%\"$own\"*}}${{PATH#*\"$own\"}}");
        fs::write(shims.join(program), format!("#!/bin/sh\n{leave_path}\n{body}\n"))?;
        platform::make_private(&shims.join(program))
    };

    let mut variables = vec![Variable::folder("PATH", &shims)];
    for adapter in ADAPTERS {
        adapter.hooks.iter().try_for_each(|(name, content)| fs::write(hooks.join(name), content))?;
        let own = (adapter.variables)(&hooks, &request);
        for (program, variable) in adapter.interpreters.iter().zip(own.first().into_iter().cycle()) {
            write_shim(program, format!("{}\nexec {program} \"$@\"", put_back(variable)))?;
        }
        if let Some(program) = adapter.shim.as_ref().map(|shim| shim.program) {
            let helper = quote(&host.helper.to_string_lossy());
            write_shim(program, format!("exec {helper} {} {program} \"$@\"", shim::ARGUMENT))?;
        }
        variables.extend(own);
    }

    let mut env = Environment::from_iter([(FOLDER_VARIABLE.into(), folder.into())]);
    for Variable { name, value, separator, comes_first } in variables {
        let (added, whole) = match host.var(name).map(|old| old.to_string_lossy()).filter(|old| !old.is_empty()) {
            None => (value.clone(), value),
            Some(old) if comes_first => (format!("{value}{separator}"), format!("{value}{separator}{old}")),
            Some(old) => (format!("{separator}{value}"), format!("{old}{separator}{value}")),
        };
        env.insert(name.into(), whole.into());
        request.added.insert(name.to_owned(), added);
    }
    if request.users_checkout.is_some() {
        // Cheaper for a hook to look for than the request is to read.
        fs::write(folder.join("no-sandbox"), "")?;
    }
    fs::write(folder.join("request.json"), serde_json::to_vec(&request)?)?;
    Ok(env)
}

/// The shell line that adds `variable` again if the command has replaced it.
fn put_back(Variable { name, value, separator, .. }: &Variable) -> String {
    let value = quote(value);
    format!("case ${name} in *{value}*) ;; *) export {name}={value}\"${{{name}:+{separator}${name}}}\";; esac")
}
