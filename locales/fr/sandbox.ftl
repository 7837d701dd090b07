### The sandbox and its network limits

bubblewrap-cant-start = bubblewrap est installé mais ne démarre pas ({ $output }).
bubblewrap-missing = bubblewrap n’est pas installé.
bubblewrap-missing-hint = Installez-le, par exemple avec `sudo apt install bubblewrap` ou `sudo dnf install bubblewrap`.
bubblewrap-works = bubblewrap fonctionne.
host-invalid = L’un des hôtes autorisés n’est pas un nom d’hôte.
host-invalid-hint = Donnez un nom comme packages.example.com, ou *.example.com pour un domaine entier.
network-access-invalid = { $typed } n’est pas un type d’accès au réseau.
network-access-invalid-hint = Donnez open, listed ou none.
network-agent-hosts-only = Les exécutions de ce projet ne peuvent joindre que les hôtes de leur agent.
network-agent-hosts-only-hint = Choisissez d’abord l’accès `listed`, par exemple avec `orchai project set --network listed`.
network-list-too-long = Un projet peut lister au plus { $most_listed } hôtes et { $most_listed } ports.
network-list-too-long-hint = Autorisez plutôt un domaine entier, comme *.example.com.
network-needs-sandbox = Le réseau du projet ne peut pas être limité sans le bac à sable, donc rien n’a été lancé.
port-invalid = { $typed } n’est pas un port de cette machine.
port-invalid-hint = Donnez un nombre, comme 5432.
port-privileged = Le port { $port } ne peut pas être redirigé, car seul root peut y écouter.
port-privileged-hint = Faites écouter le service sur un port de { $lowest } à 65535.
sandbox-cant-start = Le bac à sable n’a pas pu démarrer : { $reason }.
sandbox-cant-start-hint = Vérifiez les chemins inscriptibles du projet, ou désactivez son bac à sable avec `orchai project set --sandbox off`.
sandbox-linux-only = Orchai n’a de bac à sable que sous Linux.
sandbox-linux-only-hint = Limitez chaque tracker aux rapporteurs de confiance, ou lancez Orchai dans une machine virtuelle Linux.
sandbox-namespaces-hint = Autorisez-le à créer des espaces de noms utilisateur. Sous Ubuntu 24.04, lancez `sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`. Un conteneur a besoin de la permission de son hôte.
sandbox-not-used = Exécution sans bac à sable. { $reason }
sandbox-stopped-working = Le bac à sable ne fonctionne plus. { $reason }
sandbox-turn-off-hint = { $hint } Pour continuer sans lui, lancez `orchai project set --sandbox off`.

## Actions. Each completes "Could not …".

action-create-folder-in = créer un dossier dans { $path }
action-limit-network = limiter le réseau
action-prepare-sandbox = préparer le bac à sable
action-run-program = lancer { $program } dans { $folder }
action-set-up-push-guard = mettre en place le garde-fou contre les push
