//! Links the debug build at a fixed address on Linux. It would otherwise apply about 250,000 relocations at each start,
//! and the tests start it thousands of times. A release stays position-independent.
//!
//! On Windows it gives the main thread the 8 MiB of stack that it has elsewhere, instead of 1 MiB.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, value| std::env::var(name).is_ok_and(|found| found == value);
    if is("PROFILE", "debug") && is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    if is("CARGO_CFG_TARGET_ENV", "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
}
