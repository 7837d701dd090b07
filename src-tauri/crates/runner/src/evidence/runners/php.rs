//! PHPUnit and Pest. A script that PHP runs before any other adds the option that asks for JUnit XML.

use super::{Adapter, PLAIN, Variable};
use crate::evidence::reports::junit;
use crate::process::platform::PATH_SEPARATOR;

pub const ADAPTER: Adapter = Adapter {
    name: "php",
    hooks: &[
        ("phpunit.php", include_str!("hooks/phpunit.php")),
        ("orchai.ini", "auto_prepend_file = \"${ORCHAI_TEST_RUN}/hooks/phpunit.php\"\n"),
    ],
    // The empty entry stands for PHP's usual folder of settings.
    variables: |hooks, _| {
        let value = format!("{PATH_SEPARATOR}{}", hooks.display());
        vec![Variable { name: "PHP_INI_SCAN_DIR", value, separator: PATH_SEPARATOR, comes_first: false }]
    },
    read: |text| junit::read_with(text, "::"),
    ..PLAIN
};
