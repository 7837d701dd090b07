//! An agent's tool calls. ACP describes a call bit by bit, in its first report, its updates and its permission request.

use super::super::{items, text};
use serde_json::Value;

/// The keys under which agents put a file's path in a tool's input.
const PATH_KEYS: [&str; 5] = ["path", "file_path", "filePath", "filepath", "fileName"];
/// The other keys of a plain edit.
const EDIT_KEYS: [&str; 6] = ["content", "before", "after", "old_str", "new_str", "file_text"];
/// The longest command that is kept, in bytes. A longer one counts as unknown.
const LONGEST_COMMAND: usize = 64 * 1024;
const MOST_PATHS: usize = 1000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Read,
    Search,
    Think,
    /// Writes, moves or deletes files.
    Edit,
    Execute,
    Fetch,
    #[default]
    #[strum(to_string = "tool")]
    Other,
}

#[derive(Debug, Default)]
pub struct Call {
    pub kind: Kind,
    pub title: String,
    pub command: Option<String>,
    pub paths: Vec<String>,
    /// It has been shown in the log.
    pub is_shown: bool,
}

impl Call {
    /// Adds what a message says about the call.
    pub fn update(&mut self, fields: &Value, title_is_command: bool) {
        // Before it sends a call's input as such, Kimi Code sends it as text.
        let streamed = serde_json::from_str::<Value>(text(&fields["content"][0]["content"]["text"])).ok();
        let streamed = streamed.filter(|_| fields["status"] == "pending" || fields["status"] == "in_progress");
        let input = fields.get("rawInput").or(streamed.as_ref()).unwrap_or(&Value::Null);
        self.kind = match text(&fields["kind"]) {
            "read" => Kind::Read,
            "search" => Kind::Search,
            "think" => Kind::Think,
            "edit" | "delete" | "move" => Kind::Edit,
            "execute" => Kind::Execute,
            "fetch" => Kind::Fetch,
            "other" => kind_of_input(input),
            "" if self.kind == Kind::Other => kind_of_input(input),
            "" => self.kind,
            _ => Kind::Other,
        };
        let title = fields["title"].as_str();
        if let Some(title) = title {
            self.title = title[..title.floor_char_boundary(1000)].to_owned();
        }
        let command = match &input["command"] {
            Value::String(line) => Some(line.clone()),
            Value::Array(words) => Some(shell_words::join(words.iter().map(text))),
            _ => title.filter(|_| title_is_command).map(str::to_owned),
        };
        if let Some(command) = command.filter(|_| self.kind == Kind::Execute) {
            self.command = (command.len() <= LONGEST_COMMAND).then_some(command);
        }
        let places = items(&fields["locations"]).chain(items(&fields["content"])).map(|place| &place["path"]);
        for path in places.chain(PATH_KEYS.map(|key| &input[key])).filter_map(Value::as_str) {
            if self.paths.len() < MOST_PATHS && !self.paths.iter().any(|known| known == path) {
                self.paths.push(path.to_owned());
            }
        }
        if self.paths.len() == MOST_PATHS {
            // Some paths may be missing, so the call can't be judged.
            self.kind = Kind::Other;
        }
    }

    /// What the log shows of the call's input.
    pub fn summary(&self) -> &str {
        let path = self.paths.first().filter(|_| matches!(self.kind, Kind::Read | Kind::Edit));
        self.command.as_ref().or(path).unwrap_or(&self.title)
    }
}

/// Recognises a plain command or edit of an agent that doesn't say what kind its tools are.
fn kind_of_input(input: &Value) -> Kind {
    let has_only =
        |keys: &[&str]| input.as_object().is_some_and(|all| all.keys().all(|key| keys.contains(&key.as_str())));
    if input["command"].is_string() && has_only(&["command", "description", "timeout", "timeout_secs"]) {
        Kind::Execute
    } else if EDIT_KEYS.iter().any(|key| input[key].is_string()) && has_only(&[&PATH_KEYS[..], &EDIT_KEYS].concat()) {
        Kind::Edit
    } else {
        Kind::Other
    }
}

/// The text that a call returned.
pub fn output(fields: &Value) -> String {
    let blocks: Vec<_> = items(&fields["content"]).filter_map(|block| block["content"]["text"].as_str()).collect();
    let raw = &fields["rawOutput"];
    let raw = [raw, &raw["message"], &raw["error"], &raw["content"]].into_iter().find_map(Value::as_str);
    if blocks.is_empty() { raw.unwrap_or_default().to_owned() } else { blocks.join("\n") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_plain_command_of_the_kind_other_stays_a_command_when_it_is_described_again() {
        let mut call = Call::default();
        for _ in 0..2 {
            call.update(&json!({"kind": "other", "rawInput": {"command": "ls"}}), false);
            assert_eq!((call.kind, call.command.as_deref()), (Kind::Execute, Some("ls")));
        }
    }

    #[test]
    fn an_edit_of_too_many_files_stays_unknown_after_an_update() {
        let locations = Vec::from_iter((0..=MOST_PATHS).map(|number| json!({"path": number.to_string()})));
        let mut call = Call::default();
        call.update(&json!({"kind": "edit", "locations": locations}), false);
        call.update(&json!({"kind": "edit"}), false);
        assert_eq!(call.kind, Kind::Other);
    }
}
