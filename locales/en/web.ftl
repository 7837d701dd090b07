### Web requests and Telegram

address-has-credential = The address contains a login or a password.
address-has-credential-hint = Leave out the part before the @.
address-not-web = The { $service } address is not a web address.
address-plain-http = Plain http would show your credential to the network.
address-plain-http-hint = Use the site's https address.
address-unreadable = The { $service } address can't be read: { $cause }.
answer-not-from-api = { $site } answered with status { $status }, on a page that is not from its API.
answer-not-from-api-hint = A proxy may be answering in its place. Check the address, and try again later.
answer-too-large = An answer from { $site } is over the limit of { $limit }.
answer-too-large-hint = Check the address. If one ticket is that large, move its text into an attachment.
certificate-untrusted = The certificate of { $site } is not trusted: { $cause }.
certificate-untrusted-hint = Log in with a PEM file (--ca-file) of your organisation's authority, or of the site's own certificate.
certificates-missing = The system's certificates could not be loaded: { $cause }.
certificates-missing-hint = Install them (the ca-certificates package).
list-too-large = A list from { $site } is over the limit of { $limit }.
list-too-large-hint = Check the address. If the tracker is that large, start single tickets with `orchai solve URL`.
pem-file-invalid = { $file } contains no usable certificate.
pem-file-invalid-hint = Give a PEM file, with one or more "BEGIN CERTIFICATE" blocks.
site-unreachable = { $site } can't be reached: { $cause }.
site-unreachable-hint = Check the address, your network or VPN, and your proxy settings.
telegram-address-has-token = The Telegram address contains the token.
telegram-address-has-token-hint = Give the part before /bot.
telegram-address-hint = Leave it out, unless you run a Bot API server of your own.
telegram-answered = Telegram answered: { $reason }.
telegram-bot-in-use-hint = Another program receives this bot's messages. Give the chat's id yourself.
telegram-chat-invalid = The chat is neither an id nor a channel's name.
telegram-chat-invalid-hint = Give a number such as -1001234567890, or @channel. `orchai login telegram` with no --chat lists the ids.
telegram-chat-refused-hint = Check the chat's id, add the bot to the chat, and send it /start.
telegram-check-address-hint = Check the address of the Bot API.
telegram-not-set-up = Telegram is not set up.
telegram-not-set-up-hint = Set it up in Settings, or with `orchai login telegram --chat ID`.
telegram-token-invalid = That is not the token of a Telegram bot.
telegram-token-invalid-hint = Paste the one that @BotFather gave you, which looks like 123456:ABC-DEF.
telegram-token-refused-hint = Check the token with @BotFather, and log in again.

## Actions. Each completes "Could not …".

action-locate-pem-file = locate the PEM file
site-not-https = { $site } doesn't answer in HTTPS.
site-not-https-hint = Check the address and its port. Plain HTTP is allowed only on this machine.
site-not-https-local-hint = If it uses plain HTTP, write the address as { $address }.
