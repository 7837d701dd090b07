//! Works out which hosts and credentials an agent needs, from the user's own settings for it.

use crate::host::Host;
use crate::model::AgentSpec;
use crate::process::{Credential, Environment, Needs};
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:base_?url|endpoint|url_override|_host)["']?\s*[:=]\s*["']?(https?://[^\s"',]+)"#)
        .expect("a valid pattern")
});
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b").expect("a valid pattern"));

/// The clouds that can serve a model: a word in the settings that selects the cloud, and the credential and hosts that
/// it needs.
const CLOUDS: [(&str, Credential, &[&str]); 4] = [
    ("bedrock", Credential::Aws, &["*.amazonaws.com"]),
    ("vertex", Credential::GoogleCloud, &["*.googleapis.com"]),
    ("foundry", Credential::Azure, &["*.services.ai.azure.com", "login.microsoftonline.com"]),
    ("azure", Credential::Azure, &["*.openai.azure.com", "login.microsoftonline.com"]),
];

/// What a CLI needs with no setting at all.
pub struct Provider {
    /// The hosts of its model, and those that renew its login.
    pub hosts: &'static [&'static str],
    /// Hosts for telemetry and updates, which it works without.
    pub optional_hosts: &'static [&'static str],
    pub credentials: &'static [Credential],
    /// The prefixes of the names of its variables.
    pub prefixes: &'static [&'static str],
    /// The text of the user's settings for it.
    pub settings: fn(&Host) -> String,
}

impl Provider {
    /// Returns what the CLI needs, including for a gateway or a cloud in its settings or its arguments.
    pub fn needs_of(&self, host: &Host, spec: &AgentSpec) -> Needs {
        let command = format!("{} {}", spec.model.as_deref().unwrap_or_default(), spec.args.join(" "));
        let variables = host.env.iter().map(|(name, value)| (Environment::comparable(name), value.to_string_lossy()));
        let own = variables.filter(|(name, value)| {
            self.prefixes.iter().any(|prefix| name.starts_with(prefix)) && !["", "0", "false"].contains(&&**value)
        });
        let own: String = own.map(|(name, value)| format!("{name}={value}\n")).collect();
        let settings = format!("{own}{}\n{command}", (self.settings)(host));

        let gateway = |address: &str| {
            let url = Url::parse(address).ok()?;
            Some(format!("{}:{}", url.host()?, url.port_or_known_default()?))
        };
        let mut needs = Needs {
            hosts: ADDRESS.captures_iter(&settings).filter_map(|found| gateway(&found[1])).collect(),
            optional_hosts: self.optional_hosts,
            credentials: self.credentials.to_vec(),
            variables: VARIABLE.find_iter(&settings).map(|name| name.as_str().to_owned()).collect(),
        };
        needs.hosts.extend(self.hosts.iter().map(|host| host.to_string()));
        for (_, credential, hosts) in CLOUDS.iter().filter(|(word, ..)| settings.to_lowercase().contains(word)) {
            needs.credentials.push(*credential);
            needs.hosts.extend(hosts.iter().map(|host| host.to_string()));
        }
        needs
    }
}

/// Returns what a custom agent needs. Its model is unknown, so it gets the keys of all providers. The user must allow
/// its hosts by name.
pub fn of_custom_agent() -> Needs {
    use Credential::{Anthropic, Gemini, OpenAi, OtherModels};
    Needs { credentials: vec![Anthropic, OpenAi, Gemini, OtherModels], ..Needs::default() }
}
