// Points a pinned agent CLI at a scripted model server, and at nothing else.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { startServer } from "./model-server.mjs";
import { accessToken, createTokenServer } from "./token-server.mjs";

const programsIn = (folder) => fileURLToPath(new URL(`${folder}/node_modules/.bin`, import.meta.url));
/** The agents of the `acp` folder. It also has the newer Node that they need. */
const ACP_ONLY = ["copilot", "kimi", "qwen"];

// The variables and the files in the home folder that make each CLI use the server.
const CONNECTIONS = {
  claude: (url) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    files: {},
  }),
  codex: (url) => ({
    env: { SCRIPTED_API_KEY: "dummy" },
    files: {
      ".codex/config.toml": [
        'model_provider = "scripted"',
        "check_for_update_on_startup = false",
        "analytics = { enabled = false }",
        "features = { plugins = false, apps = false }",
        "[model_providers.scripted]",
        'name = "scripted"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "SCRIPTED_API_KEY"',
        "",
      ].join("\n"),
    },
  }),
  gemini: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" },
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      }),
    },
  }),
  opencode: (url) => ({
    env: {
      ANTHROPIC_API_KEY: "dummy",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        share: "disabled",
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      }),
    },
  }),
  copilot: (url) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "scripted",
      COPILOT_OFFLINE: "true",
    },
    files: {},
  }),
  kimi: (url) => ({
    env: {
      KIMI_MODEL_PROVIDER_TYPE: "openai",
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_MODEL_API_KEY: "dummy",
      KIMI_MODEL_NAME: "scripted",
    },
    files: {},
  }),
  qwen: (url) => ({
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "scripted" },
    files: { ".qwen/settings.json": JSON.stringify({ privacy: { usageStatisticsEnabled: false } }) },
  }),
};

// The same for a subscription whose access token has expired.
const EXPIRED = Date.UTC(2020, 0);
const expiredToken = accessToken(0, EXPIRED);
const SUBSCRIPTIONS = {
  claude: (url) => {
    const { ANTHROPIC_API_KEY: _, ...env } = CONNECTIONS.claude(url).env;
    const tokens = { accessToken: expiredToken, refreshToken: "refresh-0", expiresAt: EXPIRED };
    const claudeAiOauth = { ...tokens, scopes: ["user:inference", "user:profile"], subscriptionType: "max" };
    return { env, files: { ".claude/.credentials.json": JSON.stringify({ claudeAiOauth }) } };
  },
  codex: (url) => {
    const withKey = CONNECTIONS.codex(url).files[".codex/config.toml"];
    const tokens = { id_token: expiredToken, access_token: expiredToken, refresh_token: "refresh-0" };
    const login = { auth_mode: "chatgpt", tokens: { ...tokens, account_id: "dummy" }, last_refresh: new Date(EXPIRED) };
    return {
      env: { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/oauth/token` },
      files: {
        ".codex/config.toml": `chatgpt_base_url = "${url}"\n${withKey.replace(/env_key.*/, "requires_openai_auth = true")}`,
        ".codex/auth.json": JSON.stringify(login),
      },
    };
  },
  gemini: (url) => {
    const withKey = CONNECTIONS.gemini(url).files[".gemini/settings.json"];
    const login = { access_token: expiredToken, refresh_token: "refresh-0", expiry_date: EXPIRED };
    return {
      env: { CODE_ASSIST_ENDPOINT: url },
      files: {
        ".gemini/settings.json": withKey.replace("gemini-api-key", "oauth-personal"),
        ".gemini/oauth_creds.json": JSON.stringify(login),
      },
    };
  },
  opencode: () => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1" },
    files: {
      ".local/share/opencode/auth.json": JSON.stringify({
        openai: { type: "oauth", access: expiredToken, refresh: "refresh-0", expires: EXPIRED },
      }),
    },
  }),
};

/**
 * Starts a server that plays `script` (see model-server.mjs), and writes the CLI's settings into the empty `home`.
 * `env` is the whole environment that the CLI needs: start from it, not from the machine's.
 */
export async function startScriptedModel({ cli = "claude", script, home, subscription = false }) {
  const folder = ACP_ONLY.includes(cli) ? "acp" : ".";
  const programs = programsIn(folder);
  if (!fs.existsSync(path.join(programs, cli))) {
    const place = path.join("agent-clis", folder);
    throw new Error(`The pinned ${cli} is not installed. Run \`npm install --no-save\` in ${place}.`);
  }
  const tokens = subscription ? createTokenServer(home) : undefined;
  const server = await startServer(script, 0, tokens);
  const { env, files } = (subscription ? SUBSCRIPTIONS : CONNECTIONS)[cli](server.url);
  if (tokens) env.NODE_EXTRA_CA_CERTS = tokens.certificate;
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    fs.writeFileSync(path.join(home, name), content);
  }
  const node = [path.join(programs, "../../.node/bin"), path.dirname(process.execPath)].filter(fs.existsSync);
  const PATH = [programs, ...node, "/usr/local/bin", "/usr/bin", "/bin"].join(path.delimiter);
  // As a proxy the server forwards nothing, so a CLI that wants another host can't reach it.
  const proxy = { HTTPS_PROXY: server.url, HTTP_PROXY: server.url, NO_PROXY: "127.0.0.1,localhost" };
  return { ...server, login: tokens?.state, env: { HOME: home, PATH, ...proxy, ...env } };
}

/**
 * The step with which Claude Code's model ends its turn. A plain text step would be asked for it, and use up another.
 */
export const claudeAnswer = (report, verdict) => ({ tool: "StructuredOutput", input: { report, ...verdict } });
