### Candidats, contradicteur, balayages, bissections et essais

attempt-makes-no-fix = La tentative { $number } ne fait qu’examiner le ticket, et n’a pas de correctif.
attempt-makes-no-fix-hint = Choisissez une tentative qui en a un.
bisect-always-failed = Aucun commit fautif : le test échoue sur tous les commits essayés, jusqu’à { $commit } ({ $title }). Si vous en connaissez un où il réussit, indiquez-le comme bon commit.
bisect-cant-run = Aucun commit fautif : le test ne s’exécute plus sur { $commit }, où il échouait. Lisez le journal, et vérifiez les commandes du projet.
bisect-culprit = Le test échoue depuis { $commit } ({ $title }), et réussit juste avant.
bisect-fails-since-it-runs = Aucun commit fautif : le test échoue déjà sur { $commit } ({ $title }), et ne peut pas s’exécuter avant. Le bug est peut-être arrivé avec le code testé.
bisect-flaky = Aucun commit fautif : le test est instable. Il a donné des résultats différents sur le même commit, { $commit }.
bisect-good-fails = Aucun commit fautif : le test échoue aussi sur { $commit }, indiqué comme bon. Indiquez un commit plus ancien, ou aucun.
bisect-range = Le commit fautif est l’un de ces { $count } commits, de { $oldest } à { $newest }. Le test échoue sur le dernier, et ne peut pas s’exécuter sur les autres.
bisect-shallow = Aucun commit fautif : le test échoue déjà sur { $commit }, le plus ancien commit du dépôt.
budget-invalid = { $budget } n’est pas un budget utilisable.
budget-invalid-hint = Donnez un montant en dollars supérieur à 0, ou aucun.
candidates-out-of-range = { $count } n’est pas un nombre de candidats utilisable.
challenger-failed = Le contradicteur n’a écrit aucun test. { $error }
commit-unknown = Le dépôt n’a pas de commit « { $name } ».
commit-unknown-hint = Donnez l’identifiant d’un commit, un tag ou une branche. Récupérez-le d’abord si seul le dépôt distant l’a.
forecast-backport = Le correctif est vérifié sur la branche comme tout correctif. Un agent n’intervient que pour résoudre un conflit, réparer une vérification ou relire.
forecast-bisect = Aucun agent n’intervient. Le test est exécuté environ { $runs } fois pour 1 000 commits, et plus si certains ne compilent pas.
forecast-branches = Aucun agent n’intervient. Le test est exécuté jusqu’à { $runs } fois.
forecast-candidates =
    { $count ->
        [one] Un correctif est écrit.
       *[other] { $count } candidats sont écrits en parallèle, à partir d’une seule analyse.
    }
forecast-cap = Le travail s’arrête à { $usd } $. Seuls comptent les agents qui indiquent leur coût.
forecast-cost = Exécutions d’agent : { $runs }, pour environ { $usd } $ d’après les dernières du projet. Les réparations s’y ajoutent.
forecast-run-time = Une exécution a pris environ { $seconds } s la dernière fois.
forecast-sweep =
    { $count ->
        [one] { $count } ticket a besoin d’un test.
       *[other] { $count } tickets ont besoin d’un test.
    }
forecast-thrifty = Jusqu’à { $count } candidats sont écrits l’un après l’autre, jusqu’à ce que l’un soit prouvé.
forecast-trial = Commits à rejouer : { $commits }. Agents : { $agents }.
forecast-unknown-cost = Exécutions d’agent : { $runs }. Leur coût est inconnu, car aucun agent n’en a encore indiqué dans ce projet.
good-commit-not-earlier = { $good } ne précède pas { $bad }, sur lequel le test échoue.
good-commit-not-earlier-hint = Indiquez un ancêtre de ce commit, ou aucun.
grade-budget-spent = Une limite de coût a été atteinte avant la fin de cette exécution.
grade-no-fix = L’agent n’a fait aucun correctif.
grade-not-solved = Ces tests de la personne ne réussissent pas avec le correctif de l’agent : { $tests }.
grade-solved = Les tests de la personne réussissent avec le correctif de l’agent.
item-trial = l’essai { $id }
kept-test-cant-run = Le test échouait auparavant, et ne peut pas s’exécuter sur { $commit }.
kept-test-flaky = Le test échouait auparavant, et donne maintenant des résultats différents sur { $commit }.
kept-test-passes = Le test échouait auparavant, et réussit sur { $commit }. Le commit à l’origine de ce changement n’a pas pu être isolé.
kept-test-passes-since = Le test échouait auparavant, et réussit depuis { $commit } ({ $title }).
new-tests-base-fails = La vérification échoue même sans le nouveau test, et ne dit pas quels tests échouent.
new-tests-dont-run = Le nouveau test n’exécute pas le code : il ne se charge pas, n’est pas trouvé, ou ne fait que lire les sources.
new-tests-flaky = Le nouveau test a échoué une fois, mais pas la seconde.
new-tests-missing = L’agent n’a laissé aucun test.
new-tests-pass = Le nouveau test réussit.
no-candidate-proven = Aucun candidat n’est prouvé.
no-release-branch = Aucune branche n’a été indiquée, et le projet n’a pas de branche de version.
no-release-branch-hint = Nommez les branches, ou réglez les branches de version du projet.
note-challenge = Tests du contradicteur sur la base : { $failing } en échec, { $passing } réussis.
note-parts = Chaque partie du correctif est retirée à son tour, pendant { $seconds } s au plus.
note-starts-from-test = Le correctif part du test gardé par le balayage : { $files }
note-testing-commit = Test de { $commit } : { $title }
note-trial-from-current-ticket = L’agent reçoit le titre et la description actuels du ticket cité par le commit.
note-trial-from-filed-ticket = L’agent reçoit le titre et la description d’origine du ticket cité par le commit.
note-trial-from-message = Le commit ne cite aucun ticket lisible d’un auteur de confiance : l’agent reçoit donc son message.
shallow-clone-hint = Ce clone est superficiel. Exécutez-y `git fetch --unshallow`, puis réessayez.
subject-parts-budget = Le temps accordé aux parties d’un correctif
sweep-limit-invalid = Un balayage ne peut pas être limité à 0 ticket.
sweep-limit-invalid-hint = Donnez une limite d’au moins 1, ou aucune.
sweep-need-info = Aucun test ne peut être écrit sans une réponse de l’auteur du ticket.
sweep-not-reproduced = Le problème n’a pas été reproduit, ce qui ne montre pas qu’il a disparu.
sweep-not-testable = L’agent n’a trouvé aucun moyen de le tester.
sweep-reproduces = Il se reproduit toujours : son test échoue sur { $commit }.
sweep-same-failure = Son test échoue sur { $commit }, de la même façon que celui de { $ticket }.
ticket-already-queued = Un correctif a déjà été demandé pour le ticket { $ticket }.
ticket-has-no-test = Le ticket { $ticket } n’a aucun test connu pour montrer son bug.
ticket-has-no-test-hint = Il faut pour cela un correctif prouvé, ou un balayage qui l’a reproduit.
ticket-is-trial = Ce ticket est une exécution d’un essai.
ticket-is-trial-hint = Il peut seulement être lu ou annulé. Lancez un autre essai pour le rejouer.
ticket-only-swept = Le ticket { $ticket } a seulement été balayé.
ticket-only-swept-hint = Mettez-le d’abord en file pour un correctif.
too-many-branches = { $count } branches, c’est trop pour un seul test.
too-many-branches-hint = Nommez-en { $limit } au plus.
trial-isolated = Le bac à sable tient les agents à l’écart de votre dépôt et des commits suivants.
trial-no-commits = Aucun commit récent de { $branch } ne modifie à la fois du code et des tests.
trial-no-commits-hint = Nommez les commits vous-même, ou réglez les chemins de test du projet si Orchai ne reconnaît pas ses tests.
trial-no-sandbox = Aucun bac à sable ne tient les agents à l’écart de votre dépôt : ils pourraient y lire la réponse. Les résultats sont peut-être trop bons.
trial-open-network = Le bac à sable tient les agents à l’écart de votre dépôt. Le réseau est ouvert : ils pourraient donc trouver en ligne la réponse d’un projet public.
trial-size = Un essai ne peut pas avoir ce nombre de commits ou d’agents.
trial-size-hint = Choisissez de 1 à { $commits } commits, et { $agents } agents au plus.
ungradable-does-not-run = Impossible de le noter : les commandes du projet ne s’exécutent pas sur ce commit.
ungradable-fails-after = Impossible de le noter : la vérification échoue sur ce commit, et aucun test ne passe de l’échec à la réussite.
ungradable-first-commit = Impossible de le noter : c’est le premier commit.
ungradable-flaky = Impossible de le noter : ses tests ont donné des résultats différents sur le même code.
ungradable-new-names = Impossible de le noter : ses tests ont besoin de noms ajoutés par le commit, qu’un agent devrait deviner.
ungradable-no-tests = Impossible de le noter : il ne modifie pas à la fois du code et des tests.
ungradable-passes-before = Impossible de le noter : ses tests réussissent même sans sa modification du code.
ungradable-shallow = Impossible de le noter : le dépôt n’a pas son parent.
winner-best-evidence = Le candidat { $number } a les meilleurs résultats de vérification.
winner-fewest-warnings = Le candidat { $number } réussit autant de tests que le suivant, et a moins d’avertissements.
winner-first = Le candidat { $number } est à égalité avec le suivant pour les tests, les avertissements et la taille, et il est venu en premier.
winner-most-tests = Le candidat { $number } réussit { $passed } des { $total } tests. Le suivant en réussit { $next }.
winner-only-fix = Le candidat { $number } est le seul à avoir un correctif.
winner-only-proven = Le candidat { $number } est le seul à être prouvé.
winner-smallest = Le candidat { $number } est à égalité avec le suivant pour les tests et les avertissements, et il est plus petit.
