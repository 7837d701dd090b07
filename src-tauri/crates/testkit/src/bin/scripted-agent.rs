//! The agent of the tests. Its one argument holds its scripts: see `orchai_testkit::agent`.

fn main() -> std::io::Result<()> {
    orchai_testkit::agent::perform(&std::env::args().nth(1).unwrap_or_default())
}
