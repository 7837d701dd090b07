### The inbox, the backlog and the digest

backlog-ambiguous = Several trackers have a ticket { $number } in the backlog.
backlog-ambiguous-hint = Give its address instead.
backlog-no-longer-matches = These tickets are closed or no longer match the filter, and were not queued: { $tickets }.
backlog-no-longer-matches-hint = Other tickets queued: { $count }. To have one of these fixed anyway, add it by its address.
digest-nowhere = There is nowhere to send the digest.
digest-nowhere-hint = Set up Telegram or a webhook in Settings, or with `orchai login`.
item-backlog-ticket = ticket { $number } in the backlog
not-in-backlog-hint = `orchai backlog` lists the tickets that can be queued. This one may be queued already.
nothing-to-dismiss = Ticket { $ticket } did not end with "no change".
nothing-to-dismiss-hint = To take it out of the inbox, snooze it or discard it.
priority-unknown = { $typed } is not a priority.
priority-unknown-hint = Use critical, high, medium or low.
snooze-invalid = A ticket can't be snoozed until then.
snooze-invalid-hint = Choose a time in the next { $days } days.
ticket-not-in-inbox = Ticket { $ticket } is not in the inbox.
ticket-not-in-inbox-hint = Only a ticket that needs you can be snoozed.
time-of-day-invalid = "{ $typed }" is not a time of day.
time-of-day-invalid-hint = Write it as in 08:30.
webhook-address-hint = Paste the address of an incoming webhook, such as https://hooks.slack.com/services/…
webhook-not-set-up = No webhook is set up.
webhook-not-set-up-hint = Add one in Settings, or with `orchai login webhook`.
webhook-refused = The webhook at { $site } answered { $reason }.
webhook-refused-hint = Check that the webhook and its channel still exist, then set it up again.
