### The sandbox and its network limits

bubblewrap-cant-start = bubblewrap is installed but can't start ({ $output }).
bubblewrap-missing = bubblewrap is not installed.
bubblewrap-missing-hint = Install it, as with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.
bubblewrap-works = bubblewrap works.
host-invalid = One of the allowed hosts is not the name of a host.
host-invalid-hint = Give a name such as packages.example.com, or *.example.com for a whole domain.
network-access-invalid = { $typed } is not a kind of network access.
network-access-invalid-hint = Give open, listed or none.
network-agent-hosts-only = This project's runs may reach only their agent's own hosts.
network-agent-hosts-only-hint = Choose the access `listed` first, as with `orchai project set --network listed`.
network-list-too-long = A project can list at most { $most_listed } hosts and { $most_listed } ports.
network-list-too-long-hint = Allow a whole domain instead, as in *.example.com.
network-needs-sandbox = The project's network can't be limited without the sandbox, so nothing was started.
port-invalid = { $typed } is not a port of this machine.
port-invalid-hint = Give a number, such as 5432.
port-privileged = Port { $port } can't be forwarded, because only root may listen on it.
port-privileged-hint = Have the service listen on a port from { $lowest } to 65535.
sandbox-cant-start = The sandbox could not start: { $reason }.
sandbox-cant-start-hint = Check the project's writable paths, or turn its sandbox off with `orchai project set --sandbox off`.
sandbox-linux-only = Orchai has a sandbox on Linux only.
sandbox-linux-only-hint = Limit each tracker to reporters whom you trust, or run Orchai in a Linux virtual machine.
sandbox-namespaces-hint = Let it create user namespaces. On Ubuntu 24.04, run `sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`. A container needs its host's permission.
sandbox-not-used = Running without a sandbox. { $reason }
sandbox-stopped-working = The sandbox has stopped working. { $reason }
sandbox-turn-off-hint = { $hint } To go on without it, run `orchai project set --sandbox off`.

## Actions. Each completes "Could not …".

action-create-folder-in = create a folder in { $path }
action-limit-network = limit the network
action-prepare-sandbox = prepare the sandbox
action-run-program = run { $program } in { $folder }
action-set-up-push-guard = set up the push guard
