//! Hides the user's credentials from a run, unless its agent or its project needs them.
//!
//! Environment variables are removed from every run. Files can only be hidden by the sandbox.

use super::sandbox::{Places, paths};
use super::{Launch, SandboxPolicy};
use crate::host::Host;
use regex::{Regex, RegexBuilder};
use std::path::PathBuf;
use std::sync::LazyLock;

/// The trackers and forges, whose variables and folders no run gets.
pub const SERVICE_NAMES: [&str; 7] = ["tuleap", "github", "gitlab", "gitea", "jira", "linear", "sentry"];

/// A kind of credential that some runs need.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Credential {
    Anthropic,
    OpenAi,
    Gemini,
    /// The API keys of all other model providers.
    OtherModels,
    Aws,
    GoogleCloud,
    Azure,
    /// Tokens for private package registries.
    Registries,
    /// No agent and no setup needs these.
    Other,
}

struct Entry {
    credential: Credential,
    /// A pattern that matches the whole name of each of its variables.
    variables: &'static str,
    places: &'static [Places],
}

const ENTRIES: &[Entry] = &[
    Entry {
        credential: Credential::Anthropic,
        variables: "ANTHROPIC_.*(KEY|TOKEN|HEADERS)|CLAUDE_CODE_.*TOKEN",
        places: &[("XDG_CONFIG_HOME", ".config", &["anthropic"])],
    },
    Entry { credential: Credential::OpenAi, variables: "(OPENAI|CODEX)_.*(KEY|TOKEN)", places: &[] },
    Entry { credential: Credential::Gemini, variables: "(GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI)_API_KEY", places: &[] },
    Entry {
        credential: Credential::OtherModels,
        variables: "(OPENCODE|OPENROUTER|MISTRAL|GROQ|XAI|DEEPSEEK|TOGETHER|FIREWORKS|MOONSHOT|DASHSCOPE|CURSOR)_API_KEY\
                    |OPENCODE_AUTH_CONTENT|(COPILOT|KIMI)_(.*_)?(KEY|TOKEN|HEADERS)",
        places: &[],
    },
    Entry {
        credential: Credential::Aws,
        variables: "AWS_(ACCESS_KEY_ID|SECRET.*|.*TOKEN.*|CONTAINER_CREDENTIALS.*)",
        places: &[("HOME", "", &[".aws"]), ("AWS_SHARED_CREDENTIALS_FILE", ".aws", &[""])],
    },
    Entry {
        credential: Credential::GoogleCloud,
        variables: "GOOGLE_(APPLICATION_)?CREDENTIALS|(CLOUDSDK_AUTH|GOOGLE_CLOUD|GOOGLE_OAUTH)_ACCESS_TOKEN",
        places: &[
            ("HOME", "", &[".boto", ".gsutil"]),
            ("CLOUDSDK_CONFIG", ".config/gcloud", &[""]),
            ("GOOGLE_APPLICATION_CREDENTIALS", ".config/gcloud", &[""]),
        ],
    },
    Entry {
        credential: Credential::Azure,
        variables: "(AZURE|ARM)_.*(SECRET|KEY|TOKEN|PASSWORD|CONNECTION_STRING)",
        places: &[("AZURE_CONFIG_DIR", ".azure", &[""])],
    },
    Entry {
        credential: Credential::Registries,
        variables: "NPM_TOKEN|NODE_AUTH_TOKEN|NPM_CONFIG_.*(AUTH|AUTHTOKEN|PASSWORD)|YARN_NPM_AUTH_.*|COMPOSER_AUTH\
                    |CARGO_REGISTRIES_.*_TOKEN|(UV_INDEX|POETRY_HTTP_BASIC)_.*_PASSWORD|BUNDLE_.*__(COM|ORG|NET|IO)",
        places: &[
            ("CARGO_HOME", ".cargo", &["credentials", "credentials.toml"]),
            ("COMPOSER_HOME", ".composer", &["auth.json"]),
            ("XDG_CONFIG_HOME", ".config", &["composer/auth.json", "pypoetry/auth.toml"]),
            ("XDG_DATA_HOME", ".local/share", &["uv/credentials"]),
            ("HOME", "", &[".bundle/config", ".m2/settings-security.xml"]),
        ],
    },
    Entry {
        credential: Credential::Other,
        variables: "(VAULT|DIGITALOCEAN|DIGITALOCEAN_ACCESS|HCLOUD|CLOUDFLARE_API|FLY_API|VERCEL|NETLIFY_AUTH|PULUMI_ACCESS\
                    |HF|CARGO_REGISTRY|UV_PUBLISH|OP_SERVICE_ACCOUNT)_TOKEN|(HEROKU|GEM_HOST|NUGET|CLOUDFLARE)_API_KEY\
                    |TF_TOKEN_.*|POETRY_PYPI_TOKEN_.*|(TWINE|DOCKER|OS)_PASSWORD|SCW_SECRET_KEY",
        places: &[
            ("HOME", "", &[".vault-token", ".terraform.d/credentials.tfrc.json", ".terraformrc", ".oci", ".s3cfg"]),
            ("HOME", "", &[".pulumi/credentials.json", ".fly/config.yml", ".pypirc", ".gem/credentials"]),
            ("HOME", "", &[".kimi", ".cursor/cli-config.json", ".aider.conf.yml"]),
            (
                "XDG_CONFIG_HOME",
                ".config",
                &["doctl", "hcloud", "scw", "rclone", "op", "openstack", "containers/auth.json"],
            ),
            ("XDG_CONFIG_HOME", ".config", &["github-copilot", "goose/secrets.yaml", "cursor/auth.json"]),
            ("XDG_CACHE_HOME", ".cache", &["huggingface/token", "huggingface/stored_tokens"]),
            ("KUBECONFIG", ".kube", &[""]),
        ],
    },
];

/// The login files of the known agents. The agent that is running gets its own folder back.
const AGENT_LOGINS: &[Places] = &[
    ("CLAUDE_CONFIG_DIR", ".claude", &[".credentials.json", "settings.json", ".claude.json", "backups"]),
    ("CODEX_HOME", ".codex", &["auth.json", ".env", "config.toml"]),
    ("GEMINI_CLI_HOME", "", &[".gemini"]),
    ("COPILOT_HOME", ".copilot", &[""]),
    ("QWEN_HOME", ".qwen", &[""]),
    ("KIMI_CODE_HOME", ".kimi-code", &[""]),
    ("XDG_DATA_HOME", ".local/share", &["opencode"]),
    ("HOME", "", &[".claude.json"]),
];

/// Settings files that say where packages come from, and that may also contain a token.
const REGISTRY_SETTINGS: &[Places] = &[
    ("HOME", "", &[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pip/pip.conf", ".condarc"]),
    ("HOME", "", &[".m2/settings.xml", ".nuget/NuGet/NuGet.Config"]),
    ("NPM_CONFIG_USERCONFIG", ".npmrc", &[""]),
    ("XDG_CONFIG_HOME", ".config", &["pip/pip.conf", "uv/uv.toml", "pnpm/rc", "go/env"]),
    ("CARGO_HOME", ".cargo", &["config", "config.toml"]),
    ("GRADLE_USER_HOME", ".gradle", &["gradle.properties"]),
];

/// Patterns ignore case, because on Windows `gh_token` is the variable `GH_TOKEN`.
fn pattern(text: &str) -> Regex {
    RegexBuilder::new(text).case_insensitive(true).build().expect("a valid pattern")
}

/// Variables that no run gets: tracker secrets, and those that would point a program at the real data folder or at
/// another repository.
static NEVER_GIVEN: LazyLock<Regex> = LazyLock::new(|| {
    let services = SERVICE_NAMES.join("|");
    pattern(&format!(
        "^(ORCHAI_(HOME|JOB|POD)|(GH|GITHUB)(_ENTERPRISE)?_TOKEN|TULEAP_.*|CI_JOB_TOKEN\
         |({services}|GLAB|GL|FORGEJO|CODEBERG|ATLASSIAN)_(.*_)?(TOKEN|KEY|PAT|PASSWORD|SECRET)\
         |GIT_(DIR|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|WORK_TREE))$"
    ))
});
static VARIABLES: LazyLock<Vec<Regex>> =
    LazyLock::new(|| ENTRIES.iter().map(|entry| pattern(&format!("^(?:{})$", entry.variables))).collect());

/// Whether the run gets this variable from the user's environment. A variable that its command line or its settings
/// mention counts as needed.
pub fn is_given(name: &str, sandbox_policy: &SandboxPolicy, launch: &Launch) -> bool {
    let words = launch.settings_text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut named = words.chain(sandbox_policy.exposed.iter().chain(&launch.needs.variables).map(String::as_str));
    let mut kinds = ENTRIES.iter().zip(VARIABLES.iter()).filter(|(_, names)| names.is_match(name));
    !NEVER_GIVEN.is_match(name)
        && (kinds.all(|(entry, _)| is_needed(entry.credential, sandbox_policy, launch))
            || named.any(|word| word.eq_ignore_ascii_case(name)))
}

fn is_needed(credential: Credential, sandbox_policy: &SandboxPolicy, launch: &Launch) -> bool {
    launch.needs.credentials.contains(&credential) || (credential == Credential::Registries && sandbox_policy.is_setup)
}

/// The files and folders to hide.
pub fn hidden_paths(host: &Host, sandbox_policy: &SandboxPolicy, launch: &Launch) -> Vec<PathBuf> {
    let unneeded = ENTRIES.iter().filter(|entry| !is_needed(entry.credential, sandbox_policy, launch));
    unneeded.map(|entry| entry.places).chain([AGENT_LOGINS]).flat_map(|places| paths(host, places)).collect()
}

/// Lists the registry settings files that contain a token, each with its text after the token is removed.
pub fn settings_without_tokens(host: &Host, sandbox_policy: &SandboxPolicy, launch: &Launch) -> Vec<(PathBuf, String)> {
    let files = paths(host, REGISTRY_SETTINGS).filter(|_| !is_needed(Credential::Registries, sandbox_policy, launch));
    let cleaned = |file: PathBuf| {
        let text = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
        Some((file, without_tokens(&text))).filter(|(_, cleaned)| *cleaned != text)
    };
    files.filter(|file| file.is_file()).filter_map(cleaned).collect()
}

fn without_tokens(text: &str) -> String {
    const SECRET: &str = r"(?:token|password|passphrase|secret|_auth|authident|api[-_.]?key)";
    static REPLACEMENTS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (pattern(r"(://)[^/\s@]+@"), "$1"),
            (pattern(r"<(password|passphrase|value)>[^<]*"), "<$1>"),
            (pattern(&format!(r#"({SECRET}"\s+value=")[^"]*"#)), "$1"),
            (pattern(&format!(r#"([{{,]\s*{SECRET}\s*=\s*")[^"]*"#)), "$1"),
            (pattern(&format!(r#"(?m)^[ \t]*[^\s=<\[]*{SECRET}["']?[ \t]*[=: ].*"#)), ""),
        ]
    });
    REPLACEMENTS.iter().fold(text.to_owned(), |text, (secret, rest)| secret.replace_all(&text, *rest).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registry_settings_keep_their_addresses_and_lose_their_tokens() {
        for settings in [
            "@own:registry=https://packages.test/\n//packages.test/:_authToken=SECRET\n//packages.test/:_auth=SECRET",
            "npmScopes:\n  own:\n    npmRegistryServer: https://packages.test/\n    npmAuthToken: SECRET",
            "[global]\nindex-url = https://me:SECRET@packages.test/",
            "[registries.own]\nindex = \"sparse+https://packages.test/\"\ntoken = \"SECRET\"",
            "own = { url = \"https://packages.test/\", token = \"SECRET\" }",
            "<url>https://packages.test/</url><server><password>SECRET</password></server>",
            "<add key=\"own\" value=\"https://packages.test/\"/>\n<add key=\"ClearTextPassword\" value=\"SECRET\"/>",
            "ownUrl=https://packages.test/\nownPassword=SECRET",
        ] {
            let cleaned = without_tokens(settings);
            assert!(cleaned.contains("https://packages.test/") && !cleaned.contains("SECRET"), "{cleaned}");
        }
    }
}
