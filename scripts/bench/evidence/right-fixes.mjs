// The right fixes. They are chosen by their truth (see truth.mjs), never by what Orchai says of them.
//
//   releases      The base, and the agent's work. Debian has one release, and `bug` makes the base from it
//   prepare       Edits to both versions, for what a repository has and an archive lacks
//   tests         Edits to the fix, for a case that writes its test in another way than the release did
//   inlineTests   Edits that give the base those tests of the fix that are inside source files
//   test          Part of the name of a test that fails without the fix
//   failure       What that test prints, if it is not a failed assertion
//   changedTests  Parts of the names of tests that the release renames or removes
import { npmTests, remove, replace, tailOfFix, write } from "./edits.mjs";
import * as runners from "./runners.mjs";

const { cargo, ctest, go, jest, mocha, nodeTest, phpunit, pytest, surefire, tape, unittest, vitest } = runners;

const release = (client) => (project, from, to, runner, test, more) => ({
  name: `${project} ${to}`,
  ...{ client, project, releases: [from, to], runner, test, ...more },
});
const [pypi, npm, crate] = [release("pip"), release("npm"), release("cargo")];
const debian = (name, project, runner, test, more) => ({ name, client: "apt", project, runner, test, ...more });

const python = [
  pypi("parse", "1.20.1", "1.20.2", pytest, "test_hyphen_inside_field_name"),
  pypi("sqlparse", "0.5.1", "0.5.2", pytest, "test_strip_comments"),
  pypi("inflection", "0.3.1", "0.4.0", pytest, "passerby"),
  pypi("semver", "3.0.1", "3.0.2", { ...pytest, setup: `${pytest.setup} pytest-cov` }, "test_replace_from_subclass", {
    name: "python-semver 3.0.2",
  }),
  pypi("pathspec", "0.12.0", "0.12.1", unittest, "match_file", {
    changedTests: ["test_01_match_file", "test_01_check_files"],
  }),
  pypi("cachetools", "5.5.1", "5.5.2", unittest, "test_decorator_lock_info"),
];

const objectPath = { prepare: [npmTests("mocha test.js", { mocha: "10.8.2", chai: "4.5.0" })] };
const jsonPointer = {
  prepare: [npmTests("mocha", { mocha: "10.8.2", chai: "1.10.0", "seamless-immutable": "5.2.0" })],
};
const slowRedact = { prepare: [npmTests("node --test", { "fast-redact": "3.5.0" })] };
const commonJs = "@babel/plugin-transform-modules-commonjs";
const cssToReactNative = {
  prepare: [
    npmTests("jest", { jest: "29.7.0", [commonJs]: "7.25.9" }),
    replace("package.json", /"testURL": .*/, ""),
    write(".babelrc", JSON.stringify({ plugins: [commonJs] })),
  ],
};

const javascript = [
  npm("object-path", "0.11.5", "0.11.6", mocha, "[security]", objectPath),
  npm("object-path", "0.11.7", "0.11.8", mocha, "[security]", objectPath),
  // Its tests are behind `make test`.
  npm("json-pointer", "0.6.1", "0.6.2", { ...mocha, check: "make test" }, "__proto__ (array)", jsonPointer),
  npm("slow-redact", "0.3.0", "0.3.1", nodeTest, "not called for non-existent paths", slowRedact),
  npm("slow-redact", "0.3.1", "0.3.2", nodeTest, "wildcard", slowRedact),
  npm("@braintree/sanitize-url", "7.0.4", "7.1.0", vitest, "backslash", {
    name: "sanitize-url 7.1.0",
    prepare: [npmTests("vitest run", { vitest: "2.1.9", "happy-dom": "15.11.7" })],
  }),
  npm("css-to-react-native", "3.0.0", "3.1.0", jest, "font variant", cssToReactNative),
  npm("css-to-react-native", "3.1.0", "3.2.0", jest, "aspect", cssToReactNative),
  // Orchai has no reader for tape, so this case has the coarser kind of evidence.
  npm("minimist", "1.2.5", "1.2.6", tape, "should be", { prepare: [npmTests("tape test/*.js", { tape: "3.6.1" })] }),
];

const testModule = { inlineTests: [tailOfFix("src/lib.rs", "#[cfg(test)]")] };
const doctest = replace(
  "src/lib.rs",
  "\npub fn jaro(",
  '\n///\n/// ```\n/// assert_eq!(strsim::jaro("x", "x"), 1.0);\n/// ```$&',
);

const rust = [
  crate("strsim", "0.9.2", "0.9.3", cargo, "jaro_same_one_character", testModule),
  // The same fix, with a doctest in place of its two unit tests.
  crate("strsim", "0.9.2", "0.9.3", cargo, "src/lib.rs - jaro", {
    name: "strsim with a doctest",
    tests: [replace("src/lib.rs", /#\[test\]\s+fn \w+_same_one_character[^}]*\}\s+/g, ""), doctest],
    inlineTests: [doctest],
  }),
  crate("httpdate", "1.0.0", "1.0.1", cargo, "test_parse_bad_date", testModule),
  crate("shell-words", "1.1.0", "1.1.1", cargo, "quote", testModule),
  crate("shlex", "1.2.0", "1.2.1", cargo, "test_quote", {
    inlineTests: [tailOfFix("src/lib.rs", "fn test_quote"), tailOfFix("src/bytes.rs", "const INVALID_UTF8:")],
  }),
  crate("semver", "1.0.3", "1.0.4", cargo, "test_align"),
  // Without the fix, the test panics in the project's code and aborts the test program, which so reports no failure.
  crate(
    "smallvec",
    "1.6.0",
    "1.6.1",
    { ...cargo, failed: /^thread '(tests::test_insert_many_overflow)' .*panicked/gm },
    "test_insert_many_overflow",
    {
      failure: /panicked at src\/lib\.rs/,
    },
  ),
];

const AUTOLOADER = `<?php
spl_autoload_register(function ($class) {
    foreach (['lib', 'tests'] as $folder) {
        $file = __DIR__ . "/$folder/" . strtr($class, '\\\\', '/') . '.php';
        if (is_file($file)) {
            require $file;
        }
    }
});
`;

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>bench</groupId>
  <artifactId>json-simple</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
  </dependencies>
  <build>
    <plugins>
      ${plugin("resources", "3.3.0")}
      ${plugin("compiler", "3.10.1")}
      ${plugin("surefire", "2.22.3")}
    </plugins>
  </build>
</project>
`;

const uuid = "golang-github-google-uuid";
const INFLECTOR = "lib/Doctrine/Inflector/Inflector.php";
const inflector = {
  prepare: [write("autoload.php", AUTOLOADER), replace("phpunit.xml.dist", "<phpunit ", '$&bootstrap="autoload.php" ')],
};

const seeded = [
  debian("go uuid, new test", uuid, go, "TestScan", {
    bug: [replace("sql.go", 'if src == ""', 'if src == " "'), remove("sql_test.go")],
  }),
  debian("go uuid, failing test", uuid, go, "TestCoding", { bug: [replace("uuid.go", /(copy.*"urn):/, "$1-")] }),
  debian("php inflector", "php-doctrine-inflector", phpunit, "testCapitalizeWithCustomDelimiters", {
    ...inflector,
    bug: [
      replace(INFLECTOR, "ucwords($string, $delimiters)", 'ucwords($string, " -")'),
      replace(
        "tests/Doctrine/Tests/Inflector/InflectorFunctionalTest.php",
        /public function testCapitalizeWithCustomDelimiters.*?\n {4}\}\s+/s,
        "",
      ),
    ],
  }),
  debian("java json-simple", "json-simple", surefire, "testOtherJsonGets", {
    prepare: [write("pom.xml", POM), replace(".gitignore", "*.xml", "")],
    bug: [
      replace(
        "src/main/java/org/json/simple/JsonArray.java",
        "return (Boolean)returnable",
        "return !(Boolean)returnable",
      ),
      replace(
        "src/test/java/org/json/simple/JsonArrayTest.java",
        /@Test\s+public void testOtherJsonGets.*?\n(\t| {4})\}/s,
        "",
      ),
    ],
  }),
  // The test program exists on the base, and passes there: the fix adds a function to it.
  debian("c cjson", "cjson", ctest, "minify_tests", {
    bug: [
      replace("cJSON.c", /(void skip_oneline_comment.*?== )'\\n'/s, "$1' '"),
      replace("tests/minify_tests.c", /static void \w+_single_line_comments.*?\n\}\s+/s, ""),
      replace("tests/minify_tests.c", /.*RUN_TEST\(\w+_(single_line_comments|minify_json)\);\n/g, ""),
      replace("tests/minify_tests.c", /static void \w+_minify_json.*?\n\}\s+/s, ""),
    ],
  }),
];

export const rightFixes = [...python, ...javascript, ...rust, ...seeded];
