### The data folder, the database and stored credentials

backup-invalid = { $file } — некорректная копия базы данных Orchai.
backup-invalid-hint = Выберите копию из `orchai backup list`.
backup-none = В { $path } нет пригодной резервной копии.
backup-none-hint = Чтобы начать с пустой базы, уберите из папки данных orchai.db вместе с его файлами -wal и -shm.
credential-cant-decrypt = Учётные данные для { $owner } не удаётся расшифровать нынешним ключом Orchai.
credential-cant-decrypt-hint = Войдите на этот сайт заново.
data-folder-missing = У этого пользователя нет папки данных.
data-folder-missing-hint = Укажите в ORCHAI_HOME папку, в которую Orchai может писать.
database-damaged = База данных Orchai повреждена: { $cause }.
database-damaged-hint = Восстановите последнюю резервную копию командой `orchai backup restore`. Ваши репозитории и исправления в их ветках orchai/ не затронуты.
database-error-with-path = { $error } Файл: { $file }.
database-failed = Ошибка базы данных Orchai: { $cause }.
database-failed-hint = Убедитесь, что папка данных доступна для записи и на её диске есть место, затем попробуйте снова.
database-file-empty = файл пуст
database-in-use = Базу данных использует другой Orchai.
database-in-use-hint = Выйдите из него, остановите его команды и попробуйте снова.
database-read-only = База данных Orchai доступна только для чтения.
database-read-only-hint = Дайте себе право записи в папку данных и в orchai.db с его файлами -wal и -shm.
database-too-new = Файл { $file } записан более новой версией Orchai.
database-too-new-hint = Обновите Orchai, чтобы открыть его. Файл не изменён.
database-upgraded = Более новая версия Orchai обновила базу данных, поэтому эта перестала в неё писать.
database-upgraded-hint = Выйдите из этой версии и запустите новую.
key-missing = Ключ шифрования учётных данных Orchai пропал.
key-missing-hint = Войдите на каждый сайт заново: при этом будет создан новый ключ.
key-store-invalid = Значение ORCHAI_KEY_STORE — «{ $value }».
key-store-invalid-hint = Задайте значение «file» или удалите переменную, чтобы использовать системную связку ключей.
keyring-locked = Системная связка ключей заблокирована, а в ней хранится ключ к учётным данным Orchai.
keyring-locked-hint = Разблокируйте её и попробуйте снова. Ничего не изменено.
keyring-unusable = Системная связка ключей, в которой хранится ключ Orchai, недоступна: { $cause }.
keyring-unusable-hint = Запустите Orchai в сеансе рабочего стола. Чтобы обойтись без связки ключей, удалите все подключения и войдите заново с ORCHAI_KEY_STORE=file.
log-cant-open = Не удалось открыть журнал в { $folder }: { $cause }.
log-cant-open-hint = Убедитесь, что папка доступна для записи.

## Actions. Each is an infinitive that completes "Не удалось …".

action-locate-data-folder = найти папку данных
action-locate-program = найти исполняемый файл Orchai
action-write-database = записать данные в базу Orchai
