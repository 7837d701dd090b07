//! Gradle, which always writes JUnit XML. `./gradlew` can't be given a filter from outside, so every test is run.

use super::{Adapter, PLAIN, Variable};

pub const ADAPTER: Adapter = Adapter {
    name: "gradle",
    // The build cache would give a result back without running the test.
    variables: |_, _| {
        vec![Variable::option("GRADLE_OPTS", "-Dorg.gradle.caching=false -Dorg.gradle.continue=true".to_owned())]
    },
    written: &["**/build/test-results/**/TEST-*.xml"],
    ..PLAIN
};
