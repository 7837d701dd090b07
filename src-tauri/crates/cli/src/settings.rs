//! `orchai settings`

use crate::cap::Cap;
use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use bytesize::ByteSize;
use orchai_core::Result;
use orchai_core::model::{QueueOrder, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many tickets run at once
    #[arg(long, value_name = "N")]
    max_tickets: Option<u32>,
    /// How many agents run at once
    #[arg(long, value_name = "N")]
    max_agents: Option<u32>,
    /// What one ticket may cost before it asks, or `none`
    #[arg(long, value_name = "USD")]
    ticket_cap: Option<Cap<f64>>,
    /// What a day may cost before the queue pauses, or `none`
    #[arg(long, value_name = "USD")]
    daily_cap: Option<Cap<f64>>,
    /// How many fixes may await review before new tickets wait, or `none`
    #[arg(long, value_name = "N")]
    review_cap: Option<Cap<u32>>,
    /// Days until an applied or discarded worktree is removed
    #[arg(long, value_name = "DAYS")]
    keep_worktrees: Option<u32>,
    /// Days until a step's log is removed
    #[arg(long, value_name = "DAYS")]
    keep_logs: Option<u32>,
    /// How much disk worktrees and kept setups may take before build output is deleted, such as 20GB, or `none`
    #[arg(long, value_name = "SIZE", value_parser = parse_megabytes)]
    worktree_quota: Option<Cap<u32>>,
    /// Which queued ticket starts next: `arrival` or `priority`
    #[arg(long, value_name = "ORDER", value_parser = parse_queue_order)]
    queue_order: Option<QueueOrder>,
    /// The time of day at which the digest goes to Telegram and to the webhook, such as 08:30, or `none`
    #[arg(long, value_name = "TIME")]
    digest_at: Option<Cap<String>>,
}

fn parse_queue_order(text: &str) -> Result<QueueOrder, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "arrival" | "fifo" => Ok(QueueOrder::Arrival),
        "priority" => Ok(QueueOrder::Priority),
        _ => Err("give `arrival` or `priority`"),
    }
}

fn parse_megabytes(text: &str) -> Result<Cap<u32>, &'static str> {
    const HINT: &str = "give `none`, or a size with its unit, such as 500MB or 20GB";
    if let Ok(Cap::<f64>(number)) = text.parse() {
        return if number.is_none() { Ok(Cap(None)) } else { Err(HINT) };
    }
    let bytes = text.trim().parse::<ByteSize>().map_err(|_| HINT)?.as_u64();
    Ok(Cap(Some(u32::try_from(bytes.div_ceil(1_000_000)).map_err(|_| HINT)?)))
}

pub fn run(session: &Session, new: Arguments) -> Result<Exit> {
    let old = session.api.get_settings()?;
    let settings = Settings {
        max_tickets: new.max_tickets.unwrap_or(old.max_tickets),
        max_agents: new.max_agents.unwrap_or(old.max_agents),
        ticket_cap_usd: new.ticket_cap.map_or(old.ticket_cap_usd, |cap| cap.0),
        daily_cap_usd: new.daily_cap.map_or(old.daily_cap_usd, |cap| cap.0),
        max_awaiting_review: new.review_cap.map_or(old.max_awaiting_review, |cap| cap.0),
        keep_worktrees_days: new.keep_worktrees.unwrap_or(old.keep_worktrees_days),
        keep_logs_days: new.keep_logs.unwrap_or(old.keep_logs_days),
        worktree_quota_mb: new.worktree_quota.map_or(old.worktree_quota_mb, |cap| cap.0),
        queue_order: new.queue_order.unwrap_or(old.queue_order),
        digest_at: new.digest_at.map_or(old.digest_at.clone(), |time| time.0),
    };
    let settings = if settings == old { old } else { session.api.update_settings(settings)? };
    session.print(&settings, |settings| {
        let dollars = |cap: Option<f64>| cap.map(|cap| format!("${cap:.2}"));
        let rows = [
            ("--max-tickets", Some(settings.max_tickets.to_string())),
            ("--max-agents", Some(settings.max_agents.to_string())),
            ("--ticket-cap", dollars(settings.ticket_cap_usd)),
            ("--daily-cap", dollars(settings.daily_cap_usd)),
            ("--review-cap", settings.max_awaiting_review.map(|cap| cap.to_string())),
            ("--keep-worktrees", Some(format!("{} days", settings.keep_worktrees_days))),
            ("--keep-logs", Some(format!("{} days", settings.keep_logs_days))),
            (
                "--worktree-quota",
                settings.worktree_quota_mb.map(|mb| ByteSize::mb(mb.into()).display().si().to_string()),
            ),
            ("--queue-order", Some(settings.queue_order.to_string())),
            ("--digest-at", settings.digest_at.clone()),
        ];
        output::table(
            ["SETTING", "VALUE"],
            rows.map(|(name, value)| [name.to_owned(), value.unwrap_or_else(|| "none".to_owned())]),
        )
    });
    Ok(Exit::Done)
}
