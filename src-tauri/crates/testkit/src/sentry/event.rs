//! The event of a Python web application, with personal data in every place where real events have it.

use super::json::{metadata, time};
use super::project::{Issue, PROJECT_ID};
use serde_json::{Value, json};

const EMAIL: &str = "customer-4711@example.org";
const USERNAME: &str = "customer4711";
const IP_ADDRESS: &str = "203.0.113.47";
const COOKIE: &str = "planted-cookie-value";
const REQUEST_BODY: &str = "planted-request-body";
const VARIABLE: &str = "planted-frame-variable";
const BREADCRUMB: &str = "planted-breadcrumb";
const TAG: &str = "planted-tag-value";
const SERVER_NAME: &str = "planted-server-name";

/// Each piece of personal data in an event. None may reach an agent.
pub const PERSONAL: &[&str] =
    &[EMAIL, USERNAME, IP_ADDRESS, COOKIE, REQUEST_BODY, VARIABLE, BREADCRUMB, TAG, SERVER_NAME];

pub fn exception_value(issue: &Issue) -> String {
    format!("{} (for {EMAIL} from {IP_ADDRESS})", issue.value)
}

pub fn latest(issue: &Issue) -> Value {
    let id = format!("{:016x}{:016x}", issue.id, issue.count);
    let tags = [
        ("customer", TAG),
        ("environment", "production"),
        ("level", issue.level),
        ("release", "shop@1.4.0"),
        ("server_name", SERVER_NAME),
        ("user", &format!("email:{EMAIL}")),
    ];
    let breadcrumb = json!({
        "type": "default", "category": "query", "level": "info", "timestamp": time(issue.last_seen),
        "message": format!("SELECT * FROM carts WHERE owner = '{BREADCRUMB}'"), "data": null,
    });
    let request = json!({
        "method": "POST", "url": "https://shop.example.com/checkout", "query": [["email", EMAIL]], "fragment": null,
        "data": { "address": REQUEST_BODY }, "cookies": [["sessionid", COOKIE]], "env": { "REMOTE_ADDR": IP_ADDRESS },
        "headers": [["Cookie", format!("sessionid={COOKIE}")], ["X-Forwarded-For", IP_ADDRESS]],
        "inferredContentType": "application/json",
    });
    json!({
        "id": id, "eventID": id, "groupID": issue.id.to_string(), "projectID": PROJECT_ID.to_string(),
        "title": issue.title, "message": "", "culprit": "shop.cart in total", "location": "shop/cart.py",
        "type": "error", "platform": "python", "size": 8192, "dist": null, "metadata": metadata(issue),
        "dateCreated": time(issue.last_seen), "dateReceived": time(issue.last_seen),
        "user": { "id": "4711", "email": EMAIL, "username": USERNAME, "ip_address": IP_ADDRESS, "name": null },
        "tags": tags.map(|(key, value)| json!({ "key": key, "value": value })),
        "contexts": { "runtime": { "type": "runtime", "name": "CPython", "version": "3.12.4" } },
        "context": {}, "packages": { "flask": "3.0.3" }, "sdk": { "name": "sentry.python", "version": "2.19.0" },
        "release": { "version": "shop@1.4.0", "ref": null, "lastCommit": null }, "errors": [], "occurrence": null,
        "fingerprints": [format!("{:032x}", issue.id)], "userReport": null, "sdkUpdates": [], "_meta": {},
        "nextEventID": null, "previousEventID": null,
        "entries": [
            { "type": "exception", "data": { "values": [exception(issue)], "hasSystemFrames": true } },
            { "type": "breadcrumbs", "data": { "values": [breadcrumb] } },
            { "type": "request", "data": request },
        ],
    })
}

fn exception(issue: &Issue) -> Value {
    let library = format!("/home/{USERNAME}/.venv/lib/python3.12/site-packages");
    let dispatch = ["        view = self.view_for(rule)", "        return view(**arguments)", ""];
    let checkout = ["def checkout(cart):", "    amount = cart.total()", "    return charge(amount)"];
    let total = ["    def total(self):", "        return sum(line.price for line in self.lines)", ""];
    // The last frame is the one that failed.
    let frames = [
        frame(&library, "flask/app.py", "dispatch_request", 865, dispatch),
        frame("/srv/app/src", "shop/views.py", "checkout", 17 + issue.line_shift, checkout),
        frame("/srv/app/src", "shop/cart.py", "total", 42 + issue.line_shift, total),
    ];
    json!({
        "type": "ValueError", "value": exception_value(issue), "module": null, "threadId": null, "rawStacktrace": null,
        "mechanism": { "type": "flask", "handled": false },
        "stacktrace": { "frames": frames, "framesOmitted": null, "registers": null, "hasSystemFrames": true },
    })
}

/// The middle line of `source` is the frame's own.
fn frame(root: &str, file: &str, function: &str, line: u64, source: [&str; 3]) -> Value {
    json!({
        "filename": file, "absPath": format!("{root}/{file}"), "function": function, "lineNo": line, "colNo": null,
        "module": file.trim_end_matches(".py").replace('/', "."), "inApp": !root.ends_with("site-packages"),
        "context": (line - 1..).zip(source).collect::<Vec<_>>(), "vars": { "owner": format!("'{VARIABLE}'") },
        "package": null, "platform": null, "rawFunction": null, "symbol": null, "errors": null,
    })
}
