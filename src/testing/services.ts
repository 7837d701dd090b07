// Made-up services, so that no test passes because the window knows a real one by name.
import type { Connection, ForgeRef, ServiceInfo } from "@/api/bindings";

const features = { approvals: true, reviews: true, sub_issues: true };

const service = (name: string, differences: Partial<ServiceInfo> = {}): ServiceInfo => ({
  id: name.toLowerCase(),
  name,
  default_site: null,
  username: "none",
  hint: `Make a token in ${name}.`,
  works_with_gh: false,
  reference_prefix: "",
  trusts: "members",
  forge: null,
  limits: [],
  ...differences,
});

export const services = [
  service("Plain", { username: "login_for_password", trusts: "everyone" }),
  service("Hub", { default_site: "https://hub.invalid", works_with_gh: true, trusts: "writers", forge: features }),
  service("Boards", { username: "email" }),
  service("Errors", { trusts: "no_reporters", limits: [{ message: "Attachments are not downloaded." }] }),
];

/** Answers `recognize_service`: a host that has a service's name runs that service. */
export const recognize = ({ url }: { url: string }) =>
  services.find(({ id }) => url.startsWith(`https://${id}.invalid`))?.id ?? null;

export const forge: ForgeRef = { service: "hub", site_url: "https://hub.invalid", repository: "acme/shop", features };

export const connection: Connection = {
  service: "hub",
  site_url: forge.site_url,
  api_url: `${forge.site_url}/api`,
  role: "main",
  login: "developer",
  username: null,
  from_gh: false,
  ca_file: null,
  rejected_at: null,
  updated_at: "2026-01-05T09:00:00.000Z",
};
