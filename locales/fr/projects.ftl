### Projects and their settings file

branch-unknown = Le dépôt n’a pas de branche nommée { $typed }.
branch-unknown-hint = Récupérez-la d’abord, ou choisissez l’une de celles-ci : { $branches }.
copy-outside-repository = { $typed } ne peut pas être copié : ce n’est pas un fichier du dépôt.
copy-outside-repository-hint = Donnez un chemin depuis la racine du dépôt, comme .env ou config/*.local.yml.
export-has-secret = Rien n’a été exporté : { $table } semble contenir un jeton ou un mot de passe.
export-has-secret-hint = Déplacez-le dans un fichier copié comme .env, ou dans la connexion de l’outil, puis exportez de nouveau.
folder-is-file = { $folder } n’est pas un dossier.
folder-is-worktree = { $folder } est l’un des worktrees d’Orchai.
folder-is-worktree-hint = Donnez le dépôt dont il est issu.
folder-missing = { $folder } n’existe pas.
folder-not-given = Aucun dossier n’a été donné.
folder-not-given-hint = Donnez le dossier d’un dépôt git.
folder-not-tracked = { $folder } n’est pas un dépôt git, et celui de { $repository } n’y suit aucun fichier.
folder-not-tracked-hint = Lancez-y `git init` et faites un commit, ou donnez l’autre dossier.
folder-not-unicode = Le nom de { $folder } n’est pas de l’Unicode valide.
folder-not-unicode-hint = Renommez le dossier, puis réessayez.
glob-hint = Donnez un motif depuis la racine du dépôt, comme reports/*.xml ou spec/**.
glob-invalid = { $typed } n’est pas un motif valide : { $reason }.
glob-outside-repository = { $typed } ne désigne pas des fichiers du dépôt.
import-applied-status = attribue le statut { $status } quand un correctif est appliqué
import-filter = où { $condition }
import-polling-interval = toutes les { $minutes } min
import-team-mode = mode équipe : écrit des commentaires sur les tickets
import-trusts = fait confiance à { $reporters }
import-trusts-everyone = fait confiance à tous les rapporteurs
import-two-terms = { $first } ; { $second }
no-project = Il n’y a pas encore de projet.
no-project-hint = Ajoutez-en un avec `orchai project add PATH`.
project-already-added = { $location } est déjà le projet { $name }.
project-already-added-hint = Utilisez ce projet, ou modifiez ses paramètres.
project-already-cloned-hint = Utilisez ce projet, ou donnez un nom pour faire un second clone.
project-ambiguous = Il y a plusieurs projets, et ce dossier n’est dans aucun.
project-ambiguous-hint = Ajoutez --project avec l’un de ces noms : { $names }.
project-name-invalid = Le nom du projet est vide ou trop long.
project-name-invalid-hint = Donnez un nom de 1 à { $limit } caractères.
project-name-taken = Un projet s’appelle déjà { $name }.
project-name-taken-hint = Choisissez un autre nom.
project-unknown = Aucun projet ne s’appelle { $name }.
project-unknown-hint = Choisissez parmi : { $names }.
remote-unknown = Le dépôt n’a pas de dépôt distant nommé { $remote }.
remote-unknown-hint = Choisissez-en un parmi ceux de `git remote`.
repository-empty = Le dépôt n’a aucune branche portant un commit.
repository-empty-hint = Faites un premier commit sur une branche, puis réessayez.
settings-empty = Le fichier ne contient aucun paramètre.
settings-file-hint = Donnez un fichier écrit par `orchai project export`.
settings-invisible-character = La valeur contient le caractère invisible U+{ $code }.
settings-invisible-character-hint = Retapez cette partie. Écrivez un chemin Windows entre apostrophes, où la barre oblique inverse n’a rien de spécial.
settings-line = Ligne { $line } : { $error }
settings-line-hint = Corrigez cette ligne. Rien n’a été modifié.
settings-not-utf8 = Le fichier n’est pas en UTF-8.
settings-not-utf8-hint = Enregistrez-le de nouveau avec l’encodage UTF-8.
settings-too-large = Le fichier dépasse 1 Mio.
settings-tracker-twice = Ce tracker figure deux fois.
settings-tracker-twice-hint = Gardez l’un des deux.
settings-unknown-prompt = clé inconnue `{ $key }` parmi les prompts.
template-unknown-placeholder = Le modèle de commit contient un champ inconnu, { $placeholder }.
template-unknown-placeholder-hint = Choisissez parmi { "{" }{ $placeholders }{ "}" }.
test-command-lacks-files = La commande de test ne contient pas { "{" }files{ "}" }.
test-command-lacks-files-hint = Mettez { "{" }files{ "}" } à la place des fichiers de test, comme dans `pytest { "{" }files{ "}" }`. Une commande qui lance tous les tests est la commande de vérification.
too-many-repair-rounds = { $count } tours de réparation, c’est trop.
too-many-repair-rounds-hint = Donnez un nombre de 0 à { $limit }.

## Actions. Each completes "Could not …".

action-clone-into = cloner dans { $path }

## Subjects. Each begins a sentence about a limit.

subject-agents-timeout = Le délai des agents
subject-command-timeout = Le délai de la commande ({ $name })
subject-silence-limit = Le temps de silence permis à un agent
