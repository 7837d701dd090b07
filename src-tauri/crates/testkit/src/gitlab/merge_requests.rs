//! The routes under `merge_requests`.

use super::routes::{Answer, Request, pipelines};
use super::state::{Change, DEVELOPER, Item, Key, Project, State};
use super::{issues, json};

pub fn answer(project: &mut Project, request: &Request, route: &[&str]) -> Option<Answer> {
    let [iid, route @ ..] = route else {
        return match request.method {
            "GET" => Some(list(project, request)),
            "POST" => Some(create(project, request).unwrap_or_else(|refusal| refusal)),
            _ => None,
        };
    };
    let key = Key::MergeRequest(iid.parse().ok()?);
    let Some(Item { change, .. }) = project.find(key) else { return Some(Answer::error(404, "404 Not found")) };
    let is_stale = !request.allows("sha", &change.head);
    let stale = Answer::error(409, format!("SHA does not match HEAD of source branch: {}", change.head));
    let unauthorized = Answer::error(401, "401 Unauthorized");
    Some(match (request.method, route) {
        // Reading starts the check, whose result the next reading has.
        ("GET", []) => {
            let answer = shown(project, key, 200);
            project.check(key);
            answer
        }
        ("PUT", []) => match issues::update(project, request, key) {
            Ok(()) => {
                project.follow_branches(DEVELOPER);
                shown(project, key, 200)
            }
            Err(refusal) => refusal,
        },
        (_, ["notes", route @ ..]) => return issues::notes(project, request, key, route),
        ("GET", ["pipelines"]) => {
            pipelines(project, request, |it| it.commit == change.head || change.former_heads.contains(&it.commit))
        }
        ("GET", ["approvals"]) => Answer::new(200, json::approvals(project, change)),
        ("POST", ["approve"]) if is_stale => stale,
        ("POST", ["approve"]) if change.approved_by.contains(&DEVELOPER) => unauthorized,
        ("POST", ["approve"]) => {
            project.approve(key, DEVELOPER);
            Answer::new(201, json::approvals(project, &project.item(key).change))
        }
        ("PUT", ["merge"]) if !project.may_merge(key, DEVELOPER) => unauthorized,
        ("PUT", ["merge"]) if is_stale => stale,
        ("PUT", ["merge"]) => merge(project, request, key),
        _ => return None,
    })
}

fn shown(project: &Project, key: Key, status: u16) -> Answer {
    Answer::new(status, json::whole_merge_request(project, project.item(key)))
}

fn list(project: &Project, request: &Request) -> Answer {
    if !["opened", "closed", "locked", "merged", "all"].iter().any(|state| request.allows("state", state)) {
        return Answer::bad_parameter("state does not have a valid value");
    }
    let is_wanted = |Item { change, .. }: &&Item| {
        request.allows("source_branch", &change.source) && request.allows("target_branch", &change.target)
    };
    let found = project.merge_requests.iter().filter(is_wanted);
    issues::list(project, request, found, |item| json::merge_request(project, item))
}

fn create(project: &mut Project, request: &Request) -> Result<Answer, Answer> {
    let title = issues::title(request)?;
    let branch = |field: &str| match request.text(field) {
        None => Err(Answer::bad_parameter(&format!("{field} is missing"))),
        Some(name) if project.bare.tip(name).is_some() => Ok(name.to_owned()),
        Some(_) => Err(Answer::error(400, serde_json::json!({ field: ["does not exist"] }))),
    };
    let (source, target) = (branch("source_branch")?, branch("target_branch")?);
    if source == target {
        return Err(Answer::error(400, ["You can't use same project/branch for source and target"]));
    }
    let mut open = project.merge_requests.iter().filter(|other| other.state == State::Opened);
    if let Some(other) = open.find(|other| other.change.source == source && other.change.target == target) {
        let message = format!("Another open merge request already exists for this source branch: !{}", other.key.iid());
        return Err(Answer::error(409, [message]));
    }
    let key = project.add_item(DEVELOPER, title, Some(Change { source, target, ..Change::default() }));
    project.follow_branches(DEVELOPER);
    issues::apply_fields(project, request, key);
    Ok(shown(project, key, 201))
}

fn merge(project: &mut Project, request: &Request, key: Key) -> Answer {
    let was_checked = project.item(key).change.is_checked;
    match project.check(key) {
        "mergeable" => {
            project.merge(key, DEVELOPER, request.flag("squash"));
            shown(project, key, 200)
        }
        // Only the attempt itself finds this conflict.
        "conflict" if !was_checked => Answer::error(422, "Branch cannot be merged"),
        _ => Answer::error(405, "405 Method Not Allowed"),
    }
}
