### Checks, test reports and proofs

apply-checks-failed = Sur { $branch } avec le correctif, `{ $command }` { $result }. La branche est inchangée.
apply-checks-failed-hint = Lisez sa sortie, puis demandez des changements, ou appliquez sans vérifier.
apply-checks-inconclusive = { $doubt } { $fault } La branche n’a pas changé.
base-commands-fail-hint = Lancez `orchai project try` pour voir sa sortie, et corrigez les commandes dans les paramètres du projet.
base-host-refused = Les commandes du projet ont échoué sur la base après que sa limite du réseau a refusé { $host }.
base-host-refused-hint = Si le projet a besoin de cet hôte, lancez `orchai project allow { $host }`.
base-runs-no-test = Aucun test ne peut tourner sur la base. La commande de vérification { $outcome }
base-setup-ended = La commande de préparation { $outcome }
command-timeout-hint = Donnez-lui plus de temps dans les paramètres du projet, puis revérifiez le correctif.
doubt-base-fails = Les vérifications échouent déjà sur la base, sans le correctif.
doubt-checks-fail = Les vérifications échouent avec le correctif.
doubt-could-not-run = Une commande n’a pas pu être lancée.
doubt-fails-without-tests = Les vérifications échouent aussi sans les nouveaux tests, leur échec ne montre donc rien.
doubt-flaky = Un test a donné un autre résultat à la seconde exécution.
doubt-load-failure = Sans le correctif, les tests n’échouent que sur une erreur de compilation, de chargement ou d’appel.
doubt-machine-fault = Une panne de la machine a arrêté une exécution.
doubt-no-test = Le correctif n’ajoute ni ne modifie aucun test.
doubt-old-test-not-run = L’ancienne forme d’un test modifié n’a pas pu être lancée avec le correctif.
doubt-only-tests = Seuls des tests et du texte ont changé, il n’y a donc aucun correctif à retirer.
doubt-passes-without-fix = Les tests passent aussi sans le correctif.
doubt-report-unusable = Un rapport de tests n’a pas pu être utilisé.
doubt-test-reads-source = Le test lit le texte du code source au lieu de l’exécuter.
doubt-test-switched-off = Un test a été désactivé, et il échoue quand on le rétablit.
doubt-test-weakened = Un test a été affaibli : son ancienne forme échoue avec le correctif, et la nouvelle passe sans lui.
doubt-tests-fail-alone = Lancés seuls, les nouveaux tests échouent avec le correctif.
doubt-timed-out = Une commande a dépassé son délai.
doubt-wrong-checkout = Les vérifications exécutent le code de votre copie de travail, et non le correctif.
machine-disk-full = Un disque était plein.
machine-fault-hint = Réparez la machine, puis lancez `orchai project try`.
machine-host-refused = La limite réseau du projet a refusé { $host }.
machine-offline = Le réseau était inaccessible.
machine-out-of-memory = Un programme a été tué de l’extérieur, comme lorsque la mémoire manque.
machine-port-in-use = Un port était déjà utilisé.
no-check-command = Le projet n’a pas de commande de vérification.
no-check-command-hint = Définissez-en une dans ses paramètres, ou appliquez sans vérifier.
no-command-to-try = Il n’y a aucune commande à essayer.
no-command-to-try-hint = Donnez une commande de préparation ou de vérification.
proof-already-failing =
    { $count ->
        [one] { $number } échouait déjà.
       *[other] { $number } échouaient déjà.
    }
proof-broken =
    { $count ->
        [one] Casse { $number } test.
       *[other] Casse { $number } tests.
    }
proof-fixed =
    { $count ->
        [one] Corrige { $number } test.
       *[other] Corrige { $number } tests.
    }
proof-flaky =
    { $count ->
        [one] { $number } instable.
       *[other] { $number } instables.
    }
proof-still-passing =
    { $count ->
        [one] { $number } passe toujours.
       *[other] { $number } passent toujours.
    }
proven-by-command = La commande échoue sans le correctif et passe avec lui. Elle ne donne pas de résultat test par test, donc cette preuve est moins précise.
proven-by-new-tests = Les nouveaux tests échouent sans le correctif et passent avec lui.
report-incomplete = Le rapport est tronqué : l’outil de test s’est arrêté avant la fin.
report-malformed = Le rapport est mal formé.
report-missing = La vérification n’a écrit aucun rapport.
report-stale = Le rapport est périmé : il existait avant la vérification.
report-too-deep = Le rapport est trop imbriqué : la limite est de 100 niveaux.
report-too-large = Le rapport est trop gros : les limites sont de 50 Mo et 500 000 tests.
run-checks-on-base = Vérifications sur la base
run-checks-with-fix = Vérifications avec le correctif
run-checks-without-tests = Vérifications sans les nouveaux tests
run-could-not-start = n’a pas pu être lancée
run-ended = { $purpose } : { $result }
run-failed = a échoué
run-old-tests = Anciens tests avec le correctif
run-outcome = { $result }.
run-outcome-with-output = { $result } : { $output }
run-passed = a réussi
run-setup = Préparation
run-started = { $purpose } : { $command }
run-tests-with-fix = Nouveaux tests avec le correctif
run-tests-without-fix = Nouveaux tests sans le correctif
run-timed-out = a dépassé son délai
test-counts = { $counts }.
tests-failing =
    { $count ->
       *[other] { $number } en échec
    }
tests-found =
    { $count ->
        [one] { $number } test trouvé
       *[other] { $number } tests trouvés
    }
tests-skipped =
    { $count ->
        [one] { $number } non lancé
       *[other] { $number } non lancés
    }
wrong-checkout-hint = Activez le bac à sable, ou faites installer le projet par la commande de préparation, pour que rien ne mène à { $path }.

## Actions. Each completes "Could not …".

action-inspect-check-output = examiner ce que les vérifications ont laissé
action-keep-setup = conserver ce que la commande de préparation a produit
action-prepare-checkout = préparer une copie de travail
action-run-commands = lancer les commandes du projet
run-chosen-tests = Tests choisis
