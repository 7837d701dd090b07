### Errors of the command line

cli-any-branch = une branche
cli-applied-on = Il est sur : { $branches }.
cli-cant-confirm = Rien n’a été importé, car personne ne peut confirmer.
cli-cant-confirm-hint = Lisez les commandes ci-dessus, puis ajoutez --yes.
cli-fix-not-applied = Le correctif du ticket { $ticket } n’est pas sur { $place }.
cli-missing-option-hint = Ajoutez aussi --{ $option }.
cli-no-command = Le projet n’a pas de commande { $name }.
cli-no-fix = Le ticket { $ticket } n’a pas de correctif.
cli-no-fix-hint = Consultez son état avec `orchai ticket show { $ticket }`.
cli-no-prompt = Aucun agent n’y a reçu de prompt, ou il a été supprimé avec le journal de l’étape.
cli-no-prompt-hint = Choisissez dans `orchai ticket show` une étape qui a lancé un agent.
cli-no-site = Aucun site n’a été indiqué.
cli-no-site-hint = Indiquez l’un de ceux de `orchai login list`.
cli-no-step = Le ticket { $ticket } n’a pas d’étape { $number }.
cli-no-step-hint = `orchai ticket show` liste ses étapes.
cli-nothing-to-undo = Il n’y a rien à annuler.
cli-output-lost-hint = La commande a bien été exécutée, mais sa sortie est incomplète.
cli-secret-too-long = Le texte reçu sur stdin est trop long pour être un secret.
cli-secret-too-long-hint = Transmettez le secret seul.
cli-stdin-hint = Donnez-lui du texte en UTF-8.

## Actions. Each completes "Could not …".

action-read-answer = lire la réponse
action-read-secret = lire le secret
action-write-output = produire la sortie
cli-no-agent-for-role = Le projet n’a pas d’agent pour le rôle { $role }.
cli-no-trial = Le projet n’a eu aucun essai.
cli-no-trial-hint = Lancez-en un avec `orchai trial --last N`.
