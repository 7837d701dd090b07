### Messages that every part of the engine uses

action-failed = Impossible de { $action } : { $cause }.
action-failed-hint = Vérifiez que le chemin existe et que vous y avez accès.
cancelled = Le travail a été annulé.
cancelled-hint = Relancez-le quand vous le voudrez.
check-network-hint = Vérifiez le réseau, puis réessayez.
day-invalid = { $typed } n’est ni un jour ni une durée.
day-invalid-hint = Écrivez un jour comme 2026-04-01, ou une durée passée comme 30d.
disk-full = Impossible de { $action } : le disque est plein.
disk-full-hint = Libérez de l’espace, puis réessayez. Rien n’a été perdu.
duration-invalid = { $typed } n’est pas une durée.
duration-invalid-hint = Écrivez-en une comme 90s ou 10m.
duration-out-of-range = { $subject } est de { $seconds } secondes.
duration-out-of-range-hint = Donnez une durée entre 1 seconde et 24 heures.
internal-error = Orchai a rencontré une erreur interne : { $cause }.
internal-error-hint = Réessayez. Si cela se reproduit, signalez-le en joignant le journal du dossier de données d’Orchai.
list = { $names }
list-separator = { ", " }
list-with-more = { $names } et { $count } de plus
minutes-invalid = { $typed } n’est pas un nombre entier de minutes.
minutes-invalid-hint = Écrivez par exemple 10, 10 min ou 2h.
not-found = Introuvable : { $what }.
not-found-hint = Cet élément a peut-être été supprimé. Choisissez-en un dans la liste.
number-with-thousands = { $thousands }{ "\u202F" }{ $units }
period-reversed = La période finit avant de commencer.
period-reversed-hint = Inversez ses deux bornes.
text-too-long = { $subject } compte { $count } caractères.
text-too-long-hint = Ne dépassez pas { $limit }.
this-and-that = { $first } et { $second }
try-later-hint = Réessayez plus tard.
two-sentences = { $first } { $second }

## Actions. Each completes "Could not …".

action-copy = copier { $path }
action-create = créer { $path }
action-delete = supprimer { $path }
action-find = trouver { $path }
action-lock = verrouiller { $path }
action-make-temporary-folder = créer un dossier temporaire
action-prepare = préparer { $path }
action-read = lire { $name }
action-remove = supprimer { $path }
action-share-lock = partager un verrou
action-start = lancer { $program }
action-write = sauvegarder { $path }

## Items. Each completes a sentence such as "There is no …".

item-application = l’application { $id }
item-attachment = la pièce jointe { $id }
item-commit = commit { $id }
item-login = la connexion à { $site }
item-notification = la notification { $id }
item-project = le projet { $id }
item-project-of-branch = le projet de { $branch }
item-project-of-worktree = le projet de ce worktree
item-ticket = le ticket { $id }
item-ticket-on-tracker = le ticket { $id } dans son tracker
item-tracker = le tracker { $id }
item-watched-tracker = le tracker surveillé { $id }
item-worktree = le worktree { $id }

## Subjects. Each begins a sentence about a limit.

subject-duration = La durée
subject-search = La recherche
