//! Builds a Job's manifest from the user's pod template. Whatever the template says, the pod is not privileged, is not
//! root, and has no service account token.

use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::KubernetesAccess;
use orchai_runner::host::POD_VARIABLE;
use orchai_runner::worker::protocol::{KEEP_POD, KEEP_RESULT, SHARED_CACHE};
use serde_json::{Value, json};
use std::path::Path;

pub const CONTAINER: &str = "job";
/// The name of the volume that pods share, and of the container that fills it.
pub const CACHE: &str = "cache";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
/// The label that has the Job's name.
pub const JOB_LABEL: &str = "orchai/job";

const DEFAULT_USER: u32 = 1000;
const LARGEST_TEMPLATE: u64 = 256 << 10;

#[derive(Clone, Copy)]
pub struct Pod {
    pub deadline_secs: u64,
    /// Only an agent's pod gets the Secret with its login.
    pub needs_login: bool,
    /// It uses the cache that pods share.
    pub has_cache: bool,
}

/// Reads the `metadata` and `spec` of a Pod, a PodTemplate or a Job.
pub fn read_template(file: &Path) -> Result<Value> {
    let refuse = |fault| Error::invalid(msg!("pod-template-invalid", file, fault), msg!("pod-template-hint"));
    let text = match file.metadata() {
        Ok(found) if !found.is_file() || found.len() > LARGEST_TEMPLATE => Err(msg!("pod-template-not-a-pod")),
        _ => std::fs::read_to_string(file).map_err(|cause| Message::verbatim(cause.to_string())),
    };
    text.and_then(|text| parse_template(&text)).map_err(refuse)
}

fn parse_template(text: &str) -> Result<Value, Message> {
    let parsed = serde_saphyr::from_str::<Value>(text.trim_start_matches('\u{feff}'));
    // The rest of the error quotes the file, which may contain a secret.
    let whole = parsed.map_err(|cause| Message::verbatim(cause.to_string().lines().next().unwrap_or_default()))?;
    let template = whole.pointer("/spec/template").or(whole.get("template")).unwrap_or(&whole);
    let is_list_of_objects = |list: &Value| list.as_array().is_some_and(|items| items.iter().all(Value::is_object));
    let spec = &template["spec"];
    if !spec.is_object() || !(spec["containers"].is_null() || is_list_of_objects(&spec["containers"])) {
        return Err(msg!("pod-template-not-a-pod"));
    }
    if let Some(setting) = find_forbidden(spec) {
        return Err(msg!("pod-template-forbidden", setting));
    }
    let metadata = &template["metadata"];
    Ok(json!({"metadata": {"labels": metadata["labels"], "annotations": metadata["annotations"]}, "spec": spec}))
}

fn find_forbidden(value: &Value) -> Option<String> {
    let Some(fields) = value.as_object() else { return value.as_array()?.iter().find_map(find_forbidden) };
    fields.iter().find_map(|(key, value)| {
        let is_forbidden = match key.as_str() {
            "privileged" | "allowPrivilegeEscalation" | "automountServiceAccountToken" | "hostPID" => value == true,
            "runAsNonRoot" => value == false,
            "runAsUser" => value == 0,
            "capabilities" => value["add"].as_array().is_some_and(|added| !added.is_empty()),
            "serviceAccountToken" => true,
            _ => false,
        };
        if is_forbidden { Some(format!("{key}: {value}")) } else { find_forbidden(value) }
    })
}

/// Sets the fields of `over` in `base`. Lists are joined.
fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value))
        }
        (Value::Array(base), Value::Array(over)) => base.extend(over),
        (_, Value::Null) => {}
        (base, over) => *base = over,
    }
}

fn template_of(access: &KubernetesAccess) -> Result<Value> {
    let template = access.pod_template.as_deref().map(read_template).transpose();
    Ok(template.map_err(|error| error.with_code(crate::ErrorCode::WorkerUnavailable))?.unwrap_or_default())
}

pub fn has_cache_volume(access: &KubernetesAccess) -> Result<bool> {
    Ok(template_of(access)?["spec"]["volumes"].as_array().into_iter().flatten().any(|volume| volume["name"] == CACHE))
}

pub fn job(access: &KubernetesAccess, name: &str, pod: Pod) -> Result<Value> {
    Ok(job_from(template_of(access)?, access, name, pod))
}

/// The job's container, and the one that fills the shared cache. No agent or test runs in that one, and the job's own
/// can only read the cache, so no job can change the code that another is judged on.
fn own_containers(users: Option<Value>, access: &KubernetesAccess, pod: Pod) -> Vec<Value> {
    let mut job = json!({"env": [{"name": "HOME", "value": "/orchai/home"}]});
    merge(&mut job, users.unwrap_or_default());
    job["command"] = json!(["orchai", KEEP_POD]);
    job["args"] = json!([]);
    let mounts = job.get_mut("volumeMounts").and_then(Value::as_array_mut).into_iter().flatten();
    mounts.filter(|mount| mount["name"] == CACHE).for_each(|mount| mount["readOnly"] = json!(true));
    let security = json!({"privileged": false, "allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}});
    merge(&mut job, json!({"image": access.image, "securityContext": security}));

    let mut cache = job.clone();
    let mount = |is_read_only| json!([{"name": CACHE, "mountPath": SHARED_CACHE, "readOnly": is_read_only}]);
    let env = json!([{"name": "ORCHAI_HOME", "value": SHARED_CACHE}]);
    merge(&mut cache, json!({"name": CACHE, "env": env, "volumeMounts": mount(false)}));
    merge(&mut cache, json!({"resources": {"requests": {"cpu": "10m", "memory": "32Mi"}}}));

    let secret = access.secret.iter().filter(|_| pod.needs_login).map(|name| json!({"secretRef": {"name": name}}));
    let own = json!({
        "name": CONTAINER,
        "env": [{"name": "ORCHAI_HOME", "value": "/orchai/data"}, {"name": POD_VARIABLE, "value": "1"}],
        "envFrom": Vec::from_iter(secret),
        "volumeMounts": [{"name": "orchai", "mountPath": "/orchai"}],
    });
    merge(&mut job, own);
    if !pod.has_cache {
        return vec![job];
    }
    merge(&mut job, json!({"volumeMounts": mount(true)}));
    vec![job, cache]
}

fn job_from(users: Value, access: &KubernetesAccess, name: &str, pod: Pod) -> Value {
    let mut template = json!({"spec": {
        "enableServiceLinks": false,
        "terminationGracePeriodSeconds": 5,
        "securityContext": {"runAsUser": DEFAULT_USER, "runAsGroup": DEFAULT_USER, "seccompProfile": {"type": "RuntimeDefault"}},
    }});
    merge(&mut template, users);
    let mut containers: Vec<Value> = serde_json::from_value(template["spec"]["containers"].take()).unwrap_or_default();
    let position = containers.iter().position(|container| container["name"] == CONTAINER).unwrap_or(0);
    let users = (!containers.is_empty()).then(|| containers.remove(position));
    let containers = [own_containers(users, access, pod), containers].concat();
    let labels = json!({MANAGED_BY: "orchai", JOB_LABEL: name});
    let spec = json!({
        "containers": containers,
        "restartPolicy": "Never",
        "automountServiceAccountToken": false,
        "securityContext": {"runAsNonRoot": true},
        "volumes": [{"name": "orchai", "emptyDir": {}}],
    });
    merge(&mut template, json!({"metadata": {"labels": labels}, "spec": spec}));
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            // Only the engine may decide to pay for a second run.
            "backoffLimit": 0,
            // The job stops itself at its deadline, and its pod then keeps the result.
            "activeDeadlineSeconds": pod.deadline_secs + KEEP_RESULT.as_secs(),
            "ttlSecondsAfterFinished": 600,
            "template": template,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pod_spec(template: &str, needs_login: bool) -> Value {
        let access = KubernetesAccess {
            context: "c".into(),
            image: "image:1".into(),
            namespace: None,
            kubeconfig: None,
            secret: Some("login".into()),
            pod_template: None,
        };
        let job = job_from(
            parse_template(template).unwrap(),
            &access,
            "job-1",
            Pod { deadline_secs: 1, needs_login, has_cache: false },
        );
        job["spec"]["template"]["spec"].clone()
    }

    #[test]
    fn a_template_keeps_its_own_settings_but_not_its_image_or_command() {
        let template = "spec:
  nodeSelector: {pool: builds}
  securityContext: {runAsUser: 2000}
  containers:
    - {name: database, image: postgres}
    - {name: job, image: other, command: [sleep], args: ['9'], resources: {limits: {cpu: 2}}}";
        let spec = pod_spec(template, true);
        let own = &spec["containers"][0];
        assert_eq!(spec["nodeSelector"], json!({"pool": "builds"}));
        assert_eq!(
            json!([spec["securityContext"]["runAsUser"], spec["securityContext"]["runAsNonRoot"]]),
            json!([2000, true])
        );
        assert_eq!(json!([own["image"], own["command"], own["args"]]), json!(["image:1", ["orchai", KEEP_POD], []]));
        assert_eq!(own["resources"], json!({"limits": {"cpu": 2}}));
        assert_eq!(spec["containers"][1], json!({"name": "database", "image": "postgres"}));
    }

    #[test]
    fn a_template_cannot_let_the_job_write_to_the_cache() {
        let spec = pod_spec("spec: {containers: [{name: job, volumeMounts: [{name: cache, mountPath: /c}]}]}", false);
        let mount = &spec["containers"][0]["volumeMounts"][0];
        assert_eq!(*mount, json!({"name": "cache", "mountPath": "/c", "readOnly": true}));
    }

    #[test]
    fn only_the_pod_of_an_agent_gets_the_secret() {
        let secrets =
            [true, false].map(|needs_login| pod_spec("spec: {}", needs_login)["containers"][0]["envFrom"].clone());
        assert_eq!(secrets, [json!([{"secretRef": {"name": "login"}}]), json!([])]);
    }

    #[test]
    fn a_pod_a_pod_template_and_a_job_give_the_same_template() {
        let plain = parse_template("spec: {nodeName: a}").unwrap();
        for text in [
            "\u{feff}kind: Pod\r\nmetadata: {name: x}\r\nspec: {nodeName: a}\r\n",
            "kind: PodTemplate\ntemplate: {spec: {nodeName: a}}",
            r#"{"kind": "Job", "spec": {"template": {"spec": {"nodeName": "a"}}}}"#,
        ] {
            assert_eq!(parse_template(text).unwrap(), plain);
        }
    }

    #[test]
    fn a_template_that_asks_for_privileges_is_refused_by_name() {
        for (spec, named) in [
            ("{securityContext: {runAsUser: 0}}", "runAsUser: 0"),
            ("{automountServiceAccountToken: true}", "automountServiceAccountToken"),
            ("{initContainers: [{securityContext: {privileged: true}}]}", "privileged: true"),
            ("{containers: [{securityContext: {capabilities: {add: [SYS_ADMIN]}}}]}", "SYS_ADMIN"),
            ("{volumes: [{projected: {sources: [{serviceAccountToken: {path: t}}]}}]}", "serviceAccountToken"),
            ("{containers: [7]}", "spec"),
        ] {
            let fault = parse_template(&format!("spec: {spec}")).unwrap_err();
            assert!(fault.english().contains(named), "{fault}");
        }
    }
}
