//! A ticket and its comments as a tracker gives them, in the same form for every service.

use super::http::Marker;
use crate::model::{
    Attachment, Choice, DropReason, FieldContent, FilterGroup, Filterable, Fit, LineComment, TicketContent,
    TicketField, Timestamp, fit, number_in,
};

#[derive(Debug, Clone, Default)]
pub struct Item {
    /// As people write it, such as `12` or `SHOP-12`.
    pub id: String,
    /// What the API calls it, where that is something else.
    pub remote_id: Option<String>,
    pub modified: Option<Timestamp>,
    /// Stands for the date of change, on a service that has none.
    pub fingerprint: Option<String>,
    pub title: String,
    /// In Markdown.
    pub description: String,
    pub url: String,
    pub status: Option<String>,
    pub is_open: bool,
    /// Used when no field holds the priority.
    pub priority: Option<String>,
    pub reporter: Option<Choice>,
    /// A customer or an integration reported it.
    pub by_outsider: bool,
    pub assignees: Vec<String>,
    pub fields: Vec<ItemField>,
    pub status_field: Option<String>,
    pub priority_field: Option<String>,
    pub files: Vec<RemoteFile>,
    /// The labels of the fields that change with no edit to the ticket.
    pub computed_fields: Vec<String>,
    /// Its title and description change with no edit too.
    pub has_computed_text: bool,
    pub is_confidential: bool,
    /// Some of its comments may be private although they look public.
    pub hides_privacy: bool,
    /// It is now in another tracker than the one that was asked.
    pub has_moved: bool,
    /// It was resolved, and the problem has come back.
    pub has_regressed: bool,
    /// Set on an Architect's sub-issue, and on whatever imitates one.
    pub marker: Option<Marker>,
    /// The exceptions of a crash, outermost first.
    pub exceptions: Vec<Exception>,
}

/// A field that is not empty.
#[derive(Debug, Clone)]
pub struct ItemField {
    pub id: String,
    pub label: String,
    pub content: FieldContent,
    /// The content as Markdown.
    pub text: String,
    /// Whether agents and the user get it among the ticket's other fields. If not, it is only for filters.
    pub is_listed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct RemoteFile {
    pub id: String,
    pub name: String,
    /// As the service announces it.
    pub size: Option<u64>,
    /// Where to download it.
    pub address: String,
}

#[derive(Debug, Clone, Default)]
pub struct Exception {
    /// Its type and its message.
    pub summary: String,
    /// The one that failed comes first.
    pub frames: Vec<Frame>,
}

#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// The paths by which the running program knew the file, the most complete first.
    pub paths: Vec<String>,
    pub function: Option<String>,
    pub line: Option<u32>,
    /// The text of that line.
    pub code: Option<String>,
    /// It is known to be in a library rather than in the application.
    pub is_library: bool,
}

/// A comment on a ticket or on a pull request.
#[derive(Debug, Clone, Default)]
pub struct Comment {
    pub id: String,
    /// None if the account was deleted, or there was none.
    pub author: Option<Choice>,
    /// A customer or an integration wrote it.
    pub by_outsider: bool,
    pub at: Option<Timestamp>,
    /// In Markdown.
    pub body: String,
    pub audience: Audience,
    pub files: Vec<RemoteFile>,
    /// Set if it is about a line of a pull request.
    pub on_line: Option<LineComment>,
}

/// Who can read a comment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    Everyone,
    /// The whole team, and no customer.
    Team,
    /// Only some groups or roles.
    Restricted,
}

impl Item {
    pub fn number(&self) -> &str {
        number_in(&self.id)
    }

    pub fn api_id(&self) -> &str {
        self.remote_id.as_deref().unwrap_or(&self.id)
    }

    /// A text that changes whenever the ticket does.
    pub fn version(&self) -> Option<String> {
        self.fingerprint.clone().or_else(|| Some(self.modified?.to_string()))
    }

    pub fn fit(&self, filters: &[FilterGroup]) -> Fit {
        fit(filters, self.status_field.as_deref(), self)
    }

    /// Returns why the ticket should be dropped, if it should. With no filters, as for a ticket that the user named,
    /// the only reason is that it is closed.
    pub fn drop_reason(&self, filters: &[FilterGroup]) -> Option<DropReason> {
        match self.fit(filters) {
            Fit::Matches => None,
            Fit::No if self.is_open => Some(DropReason::Unmatched),
            Fit::No | Fit::Closed => Some(DropReason::Closed),
        }
    }

    /// Whether this is a sub-issue that is not ready to start. An Architect labels it once its branch exists and its
    /// dependencies have landed.
    pub fn is_premature(&self) -> bool {
        self.marker.is_some() && self.field_content(LABELS).is_none()
    }

    /// The ticket's content. Comments and the attachments' files take requests of their own, and are not in it.
    pub fn content(&self, priority_field: Option<&str>) -> TicketContent {
        let priority_field = priority_field.or(self.priority_field.as_deref());
        let (priority, others): (Vec<_>, Vec<_>) =
            self.fields.iter().partition(|field| Some(&*field.id) == priority_field);
        let listed = |field: &ItemField| TicketField { label: field.label.clone(), value: field.text.clone() };
        let attachment =
            |file: &RemoteFile| Attachment { id: file.id.clone(), name: file.name.clone(), file: None, skipped: None };
        TicketContent {
            title: self.title.clone(),
            description: self.description.clone(),
            url: Some(self.url.clone()),
            status: self.status.clone(),
            priority: priority_field.map_or_else(|| self.priority.clone(), |_| Some(priority.first()?.text.clone())),
            reporter: self.reporter.as_ref().map(|reporter| reporter.label.clone()),
            assignees: self.assignees.clone(),
            fields: others.into_iter().filter(|field| field.is_listed).map(listed).collect(),
            comments: Vec::new(),
            attachments: self.files.iter().map(attachment).collect(),
        }
    }
}

/// The id of the field that holds an issue's labels.
pub const LABELS: &str = "labels";

impl Filterable for Item {
    fn field_content(&self, id: &str) -> Option<&FieldContent> {
        self.fields.iter().find(|field| field.id == id).map(|field| &field.content)
    }

    fn is_open(&self) -> bool {
        self.is_open
    }
}

impl ItemField {
    /// A field that is only for filters. None if the content is empty.
    pub fn new(id: &str, label: &str, content: FieldContent) -> Option<Self> {
        let text = match &content {
            FieldContent::Choices(choices) => labels(choices).join(", "),
            FieldContent::Text(text) => text.clone(),
            FieldContent::Number(number) => number.to_string(),
        };
        (!text.is_empty()).then(|| Self { id: id.to_owned(), label: label.to_owned(), content, text, is_listed: false })
    }

    pub fn of_choices(id: &str, label: &str, choices: impl IntoIterator<Item = Choice>) -> Option<Self> {
        Self::new(id, label, FieldContent::Choices(choices.into_iter().collect()))
    }

    pub fn listed(self) -> Self {
        Self { is_listed: true, ..self }
    }
}

impl Comment {
    pub fn author_name(&self) -> &str {
        self.author.as_ref().map_or("Anonymous", |author| &author.label)
    }
}

pub(super) fn labels(choices: &[Choice]) -> Vec<String> {
    choices.iter().map(|choice| choice.label.clone()).collect()
}
