//! Links at a fixed address on glibc Linux. Relocating this large a binary would take a fifth of a warm query's time.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=client/build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
