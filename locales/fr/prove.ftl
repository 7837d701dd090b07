prove-started = Preuve d’une modification { $count ->
        [one] d’un fichier
       *[other] de { $count } fichiers
    } depuis { $base }.
prove-no-change = Il n’y a rien à prouver : aucun fichier ne diffère de la base, { $base }.
prove-no-change-hint = Indiquez une base plus ancienne, ou le commit à prouver, par exemple HEAD.
prove-no-project = { $folder } n’est la copie de travail d’aucun projet d’Orchai.
prove-no-project-hint = Demandez à l’utilisateur de l’ajouter avec `orchai project add`. Les commandes viennent des réglages du projet.
prove-other-project = { $folder } n’est pas une copie de travail du projet { $project }.
prove-other-project-hint = Utilisez { $path } ou l’un de ses worktrees, ou n’indiquez aucun projet.
prove-no-base = La branche de base { $branch } n’est pas dans ce dépôt.
prove-no-parent = Le commit { $commit } n’a ici aucun parent auquel le comparer.
prove-unrelated-base = Aucun commit commun à la modification et à { $base } n’a été trouvé.
prove-base-hint = Indiquez comme base la branche ou le commit d’où part la modification.
prove-shallow-hint = Ce clone est superficiel. Récupérez la base et l’historique qui la suit, par exemple avec `git fetch --unshallow origin main:refs/remotes/origin/main`, et indiquez cette base.
prove-too-large-hint = Ajoutez les fichiers générés à `.gitignore`, ou faites un commit de la modification et prouvez ce commit.
prove-no-check = Aucune commande ne lance les tests.
prove-no-check-hint = Donnez-en une avec `--check CMD`, indiquez un fichier de réglages versionné avec `--settings FILE`, ou définissez-en une pour le projet.
prove-no-check-guess-hint = Les fichiers du dépôt suggèrent : orchai prove { $options }
prove-no-check-agent-hint = Demandez à l’utilisateur d’en définir une avec `orchai project set --check CMD`.
prove-settings-missing = La base, { $base }, n’a pas de fichier { $file }.
prove-settings-missing-hint = Le fichier est lu dans la base, pour qu’une modification ne choisisse pas ses propres vérifications. Fusionnez d’abord le fichier, ou donnez `--check CMD`.
