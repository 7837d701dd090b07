### Trackers, their filters, and Tuleap

address-names-no-ticket = The address names no Tuleap ticket, and is on no GitHub site that Orchai is logged in to.
address-names-no-ticket-hint = Paste the ticket's own page, as in https://tuleap.example.com/plugins/tracker/?aid=1234. For GitHub Enterprise, first run `orchai login github --api-url URL`.
address-names-no-tracker = The address names no tracker.
address-names-no-tracker-hint = Paste the tracker's own page or one of its tickets, as in { $site }/plugins/tracker/?tracker=42. For GitHub Enterprise, first run `orchai login github --api-url { $site }`.
attachment-too-large = It is too large: a file may take { $file_limit }, and a ticket's files { $ticket_limit } together.
attachments-too-many = Only the first { $limit } attachments of a ticket are downloaded.
attachments-too-slow = The ticket's attachments took too long to download.
comment-not-shown = The tracker took Orchai's comment, but doesn't show it.
comment-not-shown-hint = Check that the account may read the ticket's comments.
condition-empty = The condition on "{ $field }" has no value.
condition-empty-hint = Pick a value, or remove the condition.
condition-not-a-number = "{ $field }" contains numbers, and "{ $value }" is not one.
condition-not-a-number-hint = Write a number such as 3 or 2.5.
condition-unreadable = The condition '{ $text }' can't be read.
condition-unreadable-hint = Write FIELD=A,B or FIELD!=A,B, with double quotes around a value that contains a comma or an equals sign. For AND, give --where again.
credential-refused = { $site } refused the stored credential, so Orchai no longer sends it.
field-ambiguous = Several fields are labelled "{ $typed }".
field-ambiguous-hint = Use a short name: { $fields }.
field-unknown = { $tracker } has no field "{ $typed }" to filter on.
field-unknown-hint = Its fields are: { $fields }.
filter-field-hidden = The filter names the field "{ $field }", which { $tracker } doesn't show.
filter-field-hidden-hint = Edit the filter, or ask the tracker's administrator for the right to read that field.
key-for-other-site-hint = Paste a key for that site.
leave-out-hint = Leave it out.
no-status-field = Ticket { $number } has no status field to set.
no-status-field-hint = Remove the status for applied fixes from the tracker's settings.
no-tracker = The project watches no tracker.
no-tracker-hint = Add one with `orchai tracker add URL`.
polling-interval-invalid = The polling interval is { $minutes } minutes.
polling-interval-invalid-hint = Give between 1 and { $limit } minutes, which is a week.
polling-stopped = Polling has stopped
proxy-needs-login = The proxy on the way to { $site } asks for a login.
proxy-needs-login-hint = Put that login in your proxy settings.
status-unknown = { $tracker } has no status "{ $status }" to give.
subtask-belongs-elsewhere = #{ $number } is a subtask that this Orchai is still creating, or has in another project.
subtask-belongs-elsewhere-hint = Start its parent instead.
ticket-not-in-preview = Ticket { $ticket } is not among those that match.
ticket-not-in-preview-hint = Choose among the tickets of the preview. Nothing was changed.
tracker-already-watched = The project already watches { $tracker }.
tracker-already-watched-hint = Edit that tracker instead, in the window or with `orchai tracker set`.
tracker-ambiguous = The project watches several trackers.
tracker-pick-hint = Name one of these: { $trackers }.
tracker-unknown = The project watches no tracker of that name.
tuleap-access-denied = { $site } denied access to { $what } ({ $reason }).
tuleap-access-denied-hint = Check in your browser that you can open it, and that your account and its password have not expired.
tuleap-address-hint = Paste it from your browser, as in https://tuleap.example.com/plugins/tracker/?tracker=42.
tuleap-anonymous = { $site } answered as it would to an anonymous visitor.
tuleap-anonymous-hint = A proxy probably drops the credential. Ask its administrator to pass the X-Auth-AccessKey and Authorization headers.
tuleap-attachment-lost = { $site } has lost or damaged attachment { $id }.
tuleap-attachment-lost-hint = Ask the reporter to attach it again.
tuleap-change-refused = { $site } refused the change to { $what } ({ $reason }).
tuleap-change-refused-hint = A required field may be empty, or the tracker's workflow may forbid it. Try the same in your browser.
tuleap-credential-refused = { $site } refused the { $credential }.
tuleap-failed = { $site } failed to give { $what } ({ $reason }).
tuleap-failed-hint = Try again later. If it goes on, tell the site's administrator.
tuleap-key-invalid = The access key contains a line break or a control character.
tuleap-key-invalid-hint = Copy it from Tuleap again.
tuleap-key-refused-hint = Log in with a key that has not expired and has the REST scope.
tuleap-log-in-hint = Log in from Settings, or with `orchai login tuleap { $site }`.
tuleap-login-page = { $site } answered with a web page or a redirect ({ $status }), not with its API.
tuleap-login-page-hint = A single sign-on or a proxy may be in front of it. Check the address, and ask that /api be let through.
tuleap-no-secret = No access key or password was given.
tuleap-no-secret-hint = Make an access key with the REST scope in your Tuleap account's preferences, under Keys & Tokens.
tuleap-no-transition = The tracker's workflow has no transition from "{ $from }" to "{ $to }".
tuleap-no-transition-hint = Move the ticket on in your browser, or choose another status for applied fixes.
tuleap-not-api = { $site } doesn't answer as Tuleap's API does.
tuleap-not-api-hint = Check the address: it is the one that you open in your browser.
tuleap-not-shown = { $site } doesn't show { $what } to your account.
tuleap-not-shown-hint = It may have been deleted, or be closed to you. Check that you can open it in your browser.
tuleap-password-refused-hint = Log in again. A single sign-on account needs an access key.
tuleap-site-not-named = No Tuleap site was named.
tuleap-site-not-named-hint = Give the address of the one to test.
use-one-of-hint = Use one of: { $names }.
user-unknown = { $site } has no user whose login is "{ $name }".
user-unknown-hint = Give the login, not the name. Tuleap shows it in brackets.
value-ambiguous = "{ $typed }" can mean several values of "{ $field }".
value-ambiguous-hint = Write one of these in full: { $values }.
value-unknown = "{ $field }" has no value "{ $typed }".
value-unknown-hint = Its values are: { $values }.

## Items. Each completes a sentence such as "There is no …".

item-access-key = access key
item-changed-tickets = the changed tickets
item-password = login and password
item-project-list = the list of projects
item-ticket-comments = the comments of ticket { $id }
item-user-list = the list of users
item-your-access-key = your access key
item-your-account = your account
