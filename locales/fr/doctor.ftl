### The findings of `orchai doctor`

doctor-check-not-tried = Sa commande de vérification n’a pas été essayée.
doctor-check-not-tried-hint = Lancez `orchai project try`.
doctor-checks-without-report = Les vérifications passent, et ne donnent pas de résultat test par test.
doctor-git-version = git { $version }.
doctor-key-in-file = La clé qui chiffre les identifiants est dans un fichier du dossier de données, lisible par vous seul.
doctor-key-in-file-hint = Pour la garder dans un trousseau, lancez-en un, comme GNOME Keyring, puis retirez chaque connexion et reconnectez-vous.
doctor-key-in-keyring = La clé qui chiffre les identifiants est dans le trousseau du système.
doctor-network-limited = Les exécutions ne joignent que les hôtes autorisés.
doctor-network-needs-sandbox = Le réseau ne peut pas être limité sans le bac à sable, donc aucune exécution ne démarre.
doctor-network-needs-sandbox-hint = Lancez `orchai project set --sandbox on`, ou bien `--network open`.
doctor-network-open = Quiconque peut écrire dans { $tracker } guide un agent qui peut joindre tous les hôtes.
doctor-network-open-hint = Si des inconnus peuvent y écrire, lancez `orchai project set --network listed`.
doctor-no-check-hint = Ses correctifs restent non vérifiés tant que vous n’en donnez pas une avec `orchai project set --check`.
doctor-no-notifications = Aucun service de notification ne répond : elles ne s’affichent que dans la fenêtre d’Orchai.
doctor-no-notifications-hint = Lancez Orchai dans une session de bureau, ou démarrez un service de notification comme dunst.
doctor-no-sandbox = Les agents tournent sans bac à sable. { $detail }
doctor-notifications-work = Affichées par { $server }.
doctor-sandbox-off = Le bac à sable fonctionne, mais il est désactivé pour { $projects }.
doctor-sandbox-off-hint = Activez-le avec `orchai project set --sandbox on`.
doctor-sandbox-required = Aucun agent ne peut démarrer sans le bac à sable. { $detail }
doctor-site-answers = { $url } répond.
