### The findings of `orchai doctor`

doctor-check-not-tried = Its check command has not been tried.
doctor-check-not-tried-hint = Run `orchai project try`.
doctor-checks-without-report = The checks pass, and give no result test by test.
doctor-git-version = git { $version }.
doctor-key-in-file = The key that encrypts credentials is in a file of the data folder, which only you can read.
doctor-key-in-file-hint = To keep it in a keyring instead, run one such as GNOME Keyring, then remove each login and log in again.
doctor-key-in-keyring = The key that encrypts credentials is in the system's keyring.
doctor-network-limited = Runs reach only the hosts that they are allowed.
doctor-network-needs-sandbox = The network can't be limited while the sandbox is off, so no run starts.
doctor-network-needs-sandbox-hint = Run `orchai project set --sandbox on`, or else `--network open`.
doctor-network-open = Anyone who can write to { $tracker } steers an agent that can reach every host.
doctor-network-open-hint = If strangers can write there, run `orchai project set --network listed`.
doctor-no-check-hint = Its fixes stay unchecked until you give one with `orchai project set --check`.
doctor-no-notifications = No notification service answers, so notifications show in Orchai's window only.
doctor-no-notifications-hint = Run Orchai in a desktop session, or start a notification service such as dunst.
doctor-no-sandbox = Agents run without a sandbox. { $detail }
doctor-notifications-work = Shown by { $server }.
doctor-sandbox-off = The sandbox works, but is turned off for { $projects }.
doctor-sandbox-off-hint = Turn it on with `orchai project set --sandbox on`.
doctor-sandbox-required = No agent can start without the sandbox. { $detail }
doctor-site-answers = { $url } answers.
