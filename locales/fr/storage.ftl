### The data folder, the database and stored credentials

backup-invalid = { $file } n’est pas une copie intacte de la base de données d’Orchai.
backup-invalid-hint = Choisissez-en une dans `orchai backup list`.
backup-none = Il n’y a aucune sauvegarde intacte dans { $path }.
backup-none-hint = Pour repartir de zéro, sortez orchai.db du dossier de données, avec ses fichiers -wal et -shm.
credential-cant-decrypt = Les identifiants de { $owner } ne peuvent pas être déchiffrés avec la clé actuelle d’Orchai.
credential-cant-decrypt-hint = Reconnectez-vous à ce site.
data-folder-missing = Ce compte n’a pas de dossier de données.
data-folder-missing-hint = Indiquez dans ORCHAI_HOME un dossier où Orchai peut écrire.
database-damaged = La base de données d’Orchai est endommagée : { $cause }.
database-damaged-hint = Restaurez la dernière sauvegarde avec `orchai backup restore`. Vos dépôts, et les correctifs sur leurs branches orchai/, ne sont pas touchés.
database-error-with-path = { $error } Il s’agit de { $file }.
database-failed = La base de données d’Orchai a échoué : { $cause }.
database-failed-hint = Vérifiez que le dossier de données est inscriptible et que son disque a de la place, puis réessayez.
database-file-empty = le fichier est vide
database-in-use = Un autre Orchai utilise la base de données.
database-in-use-hint = Quittez sa fenêtre et arrêtez ses commandes, puis réessayez.
database-read-only = La base de données d’Orchai est en lecture seule.
database-read-only-hint = Donnez-vous le droit d’écrire dans le dossier de données, et dans orchai.db avec ses fichiers -wal et -shm.
database-too-new = { $file } a été écrit par une version plus récente d’Orchai.
database-too-new-hint = Mettez Orchai à jour pour l’ouvrir. Il n’a pas été modifié.
database-upgraded = Une version plus récente d’Orchai a mis à niveau la base de données, donc celle-ci a cessé d’y écrire.
database-upgraded-hint = Quittez celle-ci, et lancez la version plus récente.
key-missing = La clé qui chiffre les identifiants d’Orchai a disparu.
key-missing-hint = Reconnectez-vous à chaque site, ce qui crée une nouvelle clé.
key-store-invalid = ORCHAI_KEY_STORE vaut « { $value } ».
key-store-invalid-hint = Donnez-lui la valeur « file », ou retirez-la pour utiliser le trousseau du système.
keyring-locked = Le trousseau du système est verrouillé, et il garde la clé des identifiants d’Orchai.
keyring-locked-hint = Déverrouillez-le, puis réessayez. Rien n’a été modifié.
keyring-unusable = Le trousseau du système, qui garde la clé d’Orchai, est inutilisable : { $cause }.
keyring-unusable-hint = Lancez Orchai dans votre session de bureau. Pour vous passer du trousseau, retirez chaque connexion et reconnectez-vous avec ORCHAI_KEY_STORE=file.
log-cant-open = Impossible d’ouvrir le journal dans { $folder } : { $cause }.
log-cant-open-hint = Vérifiez que le dossier est inscriptible.

## Actions. Each completes "Could not …".

action-locate-data-folder = trouver le dossier de données
action-locate-program = trouver le programme d’Orchai
action-write-database = modifier la base de données d’Orchai
