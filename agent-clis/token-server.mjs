// A subscription's token server, as strict as the real ones: a refresh token works once, and its second use ends the
// whole login.
//
// Codex is told its address by a variable. The other CLIs have it built in, so they reach it through the scripted
// model's proxy, under a certificate that is made for the test.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import tls from "node:tls";

export const BUILT_IN_HOSTS = ["platform.claude.com", "oauth2.googleapis.com", "auth.openai.com", "chatgpt.com"];
const LIFETIME_SECONDS = 8 * 3600;
/** Long enough for programs that start together to want a renewal together. */
const DELAY_MS = 500;

/** An unsigned JWT, from which Codex reads the account and the time of expiry. */
export function accessToken(number, expiresAtMs) {
  const account = { chatgpt_account_id: "dummy", chatgpt_user_id: "dummy", chatgpt_plan_type: "plus" };
  const claims = { exp: Math.floor(expiresAtMs / 1000), number, "https://api.openai.com/auth": account };
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  return `${encode({ alg: "none" })}.${encode(claims)}.dummy`;
}

function makeCertificate(folder) {
  const [key, cert] = ["key.pem", "certificate.pem"].map((name) => path.join(folder, name));
  const names = `subjectAltName=${BUILT_IN_HOSTS.map((host) => `DNS:${host}`)}`;
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split(" ");
  execFileSync("openssl", [...request, "-addext", names, "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { file: cert, context: tls.createSecureContext({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }) };
}

/** The first refresh token is `refresh-0`. `folder` gets the certificate. */
export function createTokenServer(folder) {
  const state = { renewals: 0, revoked: false };
  const { file, context } = makeCertificate(folder);

  async function renew(response, body) {
    const send = (status, value) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    state.revoked ||= body.match(/refresh-(\d+)/)?.[1] !== String(state.renewals);
    if (state.revoked) return send(400, { error: "invalid_grant", error_description: "refresh_token_reused" });
    const number = ++state.renewals;
    await setTimeout(DELAY_MS);
    const token = accessToken(number, Date.now() + LIFETIME_SECONDS * 1000);
    const scope = "user:inference user:profile";
    const tokens = { access_token: token, id_token: token, refresh_token: `refresh-${number}` };
    send(200, { ...tokens, token_type: "Bearer", expires_in: LIFETIME_SECONDS, scope });
  }

  const secure = (socket) =>
    new tls.TLSSocket(socket, { isServer: true, secureContext: context }).on("error", () => {});
  return { state, renew, secure, certificate: file };
}
