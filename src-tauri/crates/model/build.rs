fn main() {
    // The folder is built into the engine. Without this line, Cargo would not notice a new file in it.
    println!("cargo::rerun-if-changed=../../../locales");
}
