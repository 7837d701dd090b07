### The tray, dialogs and preferences

autostart-failed = La liste des programmes lancés à l’ouverture de session est inaccessible : { $cause }.
autostart-failed-hint = Ajoutez-y `orchai-desktop --hidden` dans les paramètres de votre système.
cant-open = Impossible d’ouvrir { $what } : { $cause }.
cant-open-hint = Copiez l’adresse ici et ouvrez-la vous-même.
language-unknown = Orchai n’a pas de textes dans la langue « { $language } ».
language-unknown-hint = Choisissez parmi : { $languages }.
link-refused = { $url } n’est pas une adresse web ou de courriel.
link-refused-hint = Copiez-la, si vous voulez l’ouvrir vous-même.
no-editor = Aucun éditeur n’a été trouvé.
no-terminal = Aucun terminal n’a été trouvé.
open-orchai = Ouvrir Orchai
quit-cancel = Continuer
quit-orchai = Quitter Orchai
quit-question = Quitter Orchai ?
quit-warning = Des agents sont au travail. Quitter les arrête. Leur travail est conservé, et reprendra au prochain lancement d’Orchai.
still-running = Orchai tourne toujours
still-running-detail = Il continue de surveiller vos trackers. Relancez-le pour retrouver la fenêtre.
tool-not-found = { $name } est introuvable.
tool-not-found-hint = Indiquez sa commande dans les paramètres.
tray-pause = Mettre la file en pause
tray-resume = Reprendre la file
tray-waiting =
    { $count ->
        [0] Rien ne vous attend
        [one] 1 ticket vous attend
       *[other] { $count } tickets vous attendent
    }
worktree-folder-gone = Le dossier de { $branch } a disparu.
worktree-folder-gone-hint = Restaurez le worktree, puis réessayez.
