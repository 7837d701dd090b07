### Messages that every part of the engine uses

action-failed = Could not { $action }: { $cause }.
action-failed-hint = Check that the path exists and that you have the right to use it.
cancelled = The work was cancelled.
cancelled-hint = Start it again when you want it.
check-network-hint = Check the network, then try again.
day-invalid = { $typed } is not a day or a duration.
day-invalid-hint = Write a day as 2026-04-01, or a time ago as 30d.
disk-full = Could not { $action }: the disk is full.
disk-full-hint = Free some space and try again. Nothing was lost.
duration-invalid = { $typed } is not a duration.
duration-invalid-hint = Write one such as 90s or 10m.
duration-out-of-range = { $subject } is { $seconds } seconds.
duration-out-of-range-hint = Give a duration between 1 second and 24 hours.
internal-error = Orchai ran into a fault of its own: { $cause }.
internal-error-hint = Try again. If it comes back, report it with the log file from Orchai's data folder.
list = { $names }
list-separator = { ", " }
list-with-more = { $names } and { $count } more
minutes-invalid = { $typed } is not a whole number of minutes.
minutes-invalid-hint = Write one such as 10, 10 min or 2h.
not-found = There is no { $what }.
not-found-hint = It may have been deleted. Pick one from the list.
# Writes 1412 as 1,412. $units is the last three digits.
number-with-thousands = { $thousands },{ $units }
period-reversed = The period ends before it starts.
period-reversed-hint = Swap its two ends.
text-too-long = { $subject } has { $count } characters.
text-too-long-hint = Shorten it to { $limit } at most.
this-and-that = { $first } and { $second }
try-later-hint = Try again later.
two-sentences = { $first } { $second }

## Actions. Each completes "Could not …".

action-copy = copy { $path }
action-create = create { $path }
action-delete = delete { $path }
action-find = find { $path }
action-lock = lock { $path }
action-make-temporary-folder = make a temporary folder
action-prepare = prepare { $path }
action-read = read { $name }
action-remove = remove { $path }
action-share-lock = share a lock
action-start = start { $program }
action-write = write { $path }

## Items. Each completes a sentence such as "There is no …".

item-application = application { $id }
item-attachment = attachment { $id }
item-commit = commit { $id }
item-login = login for { $site }
item-notification = notification { $id }
item-project = project { $id }
item-project-of-branch = project for { $branch }
item-project-of-worktree = project for this worktree
item-ticket = ticket { $id }
item-ticket-on-tracker = ticket { $id } on its tracker
item-tracker = tracker { $id }
item-watched-tracker = watched tracker { $id }
item-worktree = worktree { $id }

## Subjects. Each begins a sentence about a limit.

subject-duration = The duration
subject-search = The search
