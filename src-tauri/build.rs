fn main() {
    // On Windows the main thread has 1 MiB of stack. Give it the 8 MiB that it has elsewhere.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
    tauri_build::build();
}
