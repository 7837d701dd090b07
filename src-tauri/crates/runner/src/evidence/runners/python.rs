//! pytest and unittest. Python imports a module named `sitecustomize` when it starts, and that is the hook.

use super::request::FOLDER_VARIABLE;
use super::{Adapter, PLAIN, Variable};
use crate::evidence::reports::json;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub const ADAPTER: Adapter = Adapter {
    name: "python",
    hooks: &[
        ("sitecustomize.py", include_str!("hooks/sitecustomize.py")),
        ("orchai_hook.py", include_str!("hooks/orchai_hook.py")),
        ("orchai_pytest.py", include_str!("hooks/orchai_pytest.py")),
        ("orchai_unittest.py", include_str!("hooks/orchai_unittest.py")),
    ],
    variables: |hooks, _| {
        // tox passes on only the variables that it is told to.
        let for_tox = format!("testenv.pass_env+=PYTHONPATH;testenv.pass_env+={FOLDER_VARIABLE}");
        let for_tox = Variable { separator: ';', ..Variable::option("TOX_OVERRIDE", for_tox) };
        vec![Variable::folder("PYTHONPATH", hooks), for_tox]
    },
    interpreters: &["python", "python3", "pytest"],
    read: |text| json::read(text, "::"),
    ..PLAIN
};

/// Loads the hook in the virtual environments at the top of `layers`, even for a command that replaces `PYTHONPATH`.
/// The files go to `writable`, which the run sees above the layers.
pub fn hook_environments(layers: &[PathBuf], writable: &Path) -> io::Result<()> {
    let line = format!(
        "import os, sys; run = os.environ.get('{FOLDER_VARIABLE}'); \
         run and (sys.path.append(os.path.join(run, 'hooks')), __import__('orchai_hook'))\n"
    );
    for layer in layers {
        // Links are not followed, so nothing is written outside.
        let entries = walkdir::WalkDir::new(layer).max_depth(4).into_iter();
        let in_environment = |entry: &walkdir::DirEntry| entry.depth() != 1 || entry.path().join("pyvenv.cfg").exists();
        for entry in entries.filter_entry(in_environment).flatten() {
            if let Ok(relative) = entry.path().strip_prefix(layer)
                && entry.file_type().is_dir()
                && relative.ends_with("site-packages")
            {
                let file = writable.join(relative).join("orchai_hook.pth");
                fs::create_dir_all(writable.join(relative))?;
                crate::process::platform::remove_all(&file).and_then(|()| fs::write(file, &line))?;
            }
        }
    }
    Ok(())
}
