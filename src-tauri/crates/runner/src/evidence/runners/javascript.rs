//! Jest, Vitest, Mocha and `node --test`. Node loads the hook before any script, and the hook gives each its reporter.

use super::{Adapter, PLAIN, Variable};
use crate::evidence::reports::json;

pub const ADAPTER: Adapter = Adapter {
    name: "javascript",
    hooks: &[
        ("preload.cjs", include_str!("hooks/preload.cjs")),
        ("report.cjs", include_str!("hooks/report.cjs")),
        ("jest.cjs", include_str!("hooks/jest.cjs")),
        ("mocha.cjs", include_str!("hooks/mocha.cjs")),
        ("node-test.cjs", include_str!("hooks/node-test.cjs")),
        ("node-test-reporter.mjs", include_str!("hooks/node-test-reporter.mjs")),
        ("vitest.cjs", include_str!("hooks/vitest.cjs")),
        ("vitest-reporter.mjs", include_str!("hooks/vitest-reporter.mjs")),
    ],
    variables: |hooks, _| {
        let preload = serde_json::Value::from(hooks.join("preload.cjs").to_string_lossy());
        vec![Variable::option("NODE_OPTIONS", format!("--require {preload}"))]
    },
    interpreters: &["node"],
    read: |text| json::read(text, " > "),
    ..PLAIN
};
