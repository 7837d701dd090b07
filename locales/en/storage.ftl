### The data folder, the database and stored credentials

backup-invalid = { $file } is not a valid copy of Orchai's database.
backup-invalid-hint = Pick one from `orchai backup list`.
backup-none = There is no valid backup in { $path }.
backup-none-hint = To start with an empty database, move orchai.db out of the data folder, with its -wal and -shm files.
credential-cant-decrypt = The credential for { $owner } can't be decrypted with Orchai's present key.
credential-cant-decrypt-hint = Log in to that site again.
data-folder-missing = This account has no data folder.
data-folder-missing-hint = Set ORCHAI_HOME to a folder that Orchai may write to.
database-damaged = Orchai's database is damaged: { $cause }.
database-damaged-hint = Restore the latest backup with `orchai backup restore`. Your repositories, and the fixes on their orchai/ branches, are not affected.
database-error-with-path = { $error } It is { $file }.
database-failed = Orchai's database failed: { $cause }.
database-failed-hint = Check that the data folder is writable and that its disk has free space, then try again.
database-file-empty = the file is empty
database-in-use = Another Orchai is using the database.
database-in-use-hint = Quit its window and stop its commands, then try again.
database-read-only = Orchai's database is read-only.
database-read-only-hint = Give yourself the right to write to the data folder, and to orchai.db with its -wal and -shm files.
database-too-new = { $file } was written by a newer version of Orchai.
database-too-new-hint = Update Orchai to open it. It was left untouched.
database-upgraded = A newer version of Orchai has upgraded the database, so this one has stopped writing to it.
database-upgraded-hint = Quit this one, and start the newer version.
key-missing = The key that encrypts Orchai's credentials is gone.
key-missing-hint = Log in to each site again, which makes a new key.
key-store-invalid = ORCHAI_KEY_STORE is "{ $value }".
key-store-invalid-hint = Set it to "file", or unset it to use the system's keyring.
keyring-locked = The system's keyring is locked, and it keeps the key to Orchai's credentials.
keyring-locked-hint = Unlock it and try again. Nothing was changed.
keyring-unusable = The system's keyring, which keeps Orchai's key, can't be used: { $cause }.
keyring-unusable-hint = Run Orchai in your desktop session. To do without the keyring, remove each login and log in again with ORCHAI_KEY_STORE=file.
log-cant-open = Could not open the log in { $folder }: { $cause }.
log-cant-open-hint = Check that the folder is writable.

## Actions. Each completes "Could not …".

action-locate-data-folder = locate the data folder
action-locate-program = locate Orchai's own program
action-write-database = write to Orchai's database
