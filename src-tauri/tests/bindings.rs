use specta_typescript::Typescript;
use std::fs;
use std::path::Path;

#[test]
fn the_committed_bindings_match_the_commands_and_events() {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/api/bindings.ts");
    let folder = tempfile::tempdir().unwrap();
    let generated = folder.path().join("bindings.ts");
    orchai_desktop::ipc().export(Typescript::default(), &generated).unwrap();
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        fs::copy(&generated, &committed).unwrap();
    }
    let (generated, committed) = (fs::read_to_string(generated).unwrap(), fs::read_to_string(committed).unwrap());
    assert!(generated.lines().eq(committed.lines()), "src/api/bindings.ts is out of date: run `npm run bindings`");
}
