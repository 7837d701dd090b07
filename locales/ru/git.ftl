### Git repositories and branches

branch-busy = В ветке { $branch } не завершена операция { $operation }.
branch-busy-hint = Завершите или прервите её и попробуйте снова.
branch-busy-in-folder = В ветке { $branch } не завершена операция { $operation } в { $path }.
branch-checked-out = Ветка { $branch } сейчас открыта в рабочей копии.
branch-checked-out-hint = Переключитесь на другую ветку и попробуйте снова.
branch-folder-missing = Ветка { $branch } открыта в папке { $path }, которую не удаётся найти.
branch-folder-missing-hint = Верните эту папку или выполните для неё `git worktree remove`.
branch-in-orchai-worktree = Ветка { $branch } открыта в одном из рабочих деревьев Orchai: { $path }.
branch-in-orchai-worktree-hint = Выберите другую ветку или выполните там `git switch --detach`.
branch-in-several-folders = Ветка { $branch } открыта в нескольких папках.
branch-in-several-folders-hint = Переключите все папки, кроме одной, на другую ветку.
branch-move-interrupted = Перемещение ветки { $branch } прервано: { $reason }
branch-move-interrupted-hint = Попробуйте снова: Orchai сначала завершит или откатит начатое.
branch-move-process-ended = процесс, который её перемещает, завершился раньше времени.
check-files-hint = Проверьте эти файлы через `git status`: { $files }.
checkout-switched = Папка { $path } только что переключилась на другую ветку.
checkout-switched-during-move = В тот же момент в { $path } сменилась ветка. Проверьте там `git status`: эти файлы могут оказаться в индексе: { $files }.
checkout-switched-hint = Ни одна из веток не изменилась. Попробуйте снова.
checkout-update-refused = Git отказывается менять файлы в { $path }: { $reason }.
clone-failed-hint = Проверьте адрес и то, что git обращается к нему без вопросов: через SSH-агент или credential helper. Или клонируйте репозиторий сами и добавьте папку.
clone-url-at-sign = после хоста в нём стоит @
clone-url-bad-scheme = его схема — не https, http, ssh, git или file
clone-url-invalid = По этому URL нельзя клонировать: { $reason }.
clone-url-invalid-hint = Вставьте https- или ssh-адрес репозитория. Символы / # и ? в пароле закодируйте через %.
delete-stale-lock-hint = Если git не запущен, удалите { $lock }.
fetch-failed-hint = Проверьте сеть и то, что `git fetch` работает без вопросов.
fix-too-large = Файлы исправления занимают { $total } МиБ, а предел — { $limit } МиБ. Самая большая часть — { $path }.
fix-too-large-hint = Удалите из рабочего дерева то, что не относится к исправлению, или внесите это в .gitignore, затем повторите задачу.
fix-too-many-files =
    { $count ->
        [one] В исправлении { $count } файл, а предел — { $limit }. Самая большая часть — { $path }.
        [few] В исправлении { $count } файла, а предел — { $limit }. Самая большая часть — { $path }.
        [many] В исправлении { $count } файлов, а предел — { $limit }. Самая большая часть — { $path }.
       *[other] В исправлении { $count } файла, а предел — { $limit }. Самая большая часть — { $path }.
    }
git-failed = Команда git { $command } завершилась с ошибкой: { $reason }.
git-failed-hint = Устраните то, о чём сообщает git, и попробуйте снова.
git-install-hint = Установите git { $major }.{ $minor } или новее.
git-locked = В { $path } работает другой процесс git.
git-locked-hint = Дождитесь его завершения и попробуйте снова. Если git не запущен, удалите { $lock }.
git-missing = Git не найден в PATH.
git-no-identity = Git не знает, кто вы, и не может создать коммит.
git-no-identity-hint = Задайте user.name и user.email через `git config` и попробуйте снова.
git-no-reason = причина не указана
git-output-too-large = Команда git { $command } вывела больше, чем читает Orchai.
git-output-too-large-hint = Поищите сгенерированные файлы, которым место в .gitignore, или используйте git напрямую.
git-signing-hint = Ваши коммиты подписываются. Убедитесь, что `git commit` подписывает их без вопросов, и попробуйте снова.
git-timeout = Команда git { $command } не завершилась вовремя.
git-timeout-hint = Проверьте сеть и убедитесь, что git не ждёт пароля, затем попробуйте снова.
git-too-old = Git { $version } слишком старый.
hook-changes-files = Ваш хук pre-commit меняет файлы исправления. Ветка не изменилась.
hook-changes-files-hint = Внесите эти правки в рабочем дереве и включите их или отключите хуки в настройках проекта.
hook-refused = Ваш хук { $hook } отклонил коммит: { $reason }. Ветка не изменилась.
hook-refused-hint = Сделайте то, что требует хук, или отключите хуки в настройках проекта.
lfs-upload-failed = Не удалось загрузить LFS-файлы исправления: { $reason }.
lfs-upload-failed-hint = Убедитесь, что LFS для репозитория включён и в нём есть место, затем повторите задачу.
local-changes = Мешают незакоммиченные изменения в { $path }: { $files }.
local-changes-hint = Закоммитьте эти файлы, уберите их в stash или переместите либо выберите другую ветку. Эта ветка не изменилась.
no-shared-history = У работы нет общей истории с веткой, для которой она предназначена.
no-shared-history-hint = Начните задачу заново с этой ветки.
operation-bisect = bisect
operation-cherry-pick = cherry-pick
operation-merge = merge
operation-rebase = rebase
operation-revert = revert
operation-sequence = cherry-pick или revert нескольких коммитов
place-repository = в репозитории
push-branch-ahead = В ветке { $branch } на { $remote } есть коммиты, которых нет в работе Orchai.
push-branch-ahead-hint = Orchai никогда не отправляет изменения принудительно. Посмотрите, кто их добавил.
push-forbidden-hint = Проверьте правила ветки и право токена на запись contents (и workflows, чтобы менять их).
push-name-clash = Ветку { $branch } на { $remote } нельзя создать: её имя конфликтует с именем другой ветки.
push-name-clash-hint = Переименуйте или удалите ту ветку.
remote-branch-name-invalid = «{ $branch }» не может быть именем ветки.
remote-branch-name-invalid-hint = Уберите пробелы, двоеточия и `..`.
repository-bare = { $folder } — bare-репозиторий, в нём нет файлов для работы.
repository-bare-hint = Клонируйте его и добавьте клон.
repository-expected-hint = Укажите папку git-репозитория или URL для клонирования.
repository-git-folder = { $folder } — служебная папка git, а не рабочая копия.
repository-git-folder-hint = Укажите папку, в которой она лежит.
repository-missing = Репозитория проекта { $project } больше нет в { $path }.
repository-missing-hint = Если он перемещён, укажите новый путь в настройках проекта или через `orchai project set --path`.
repository-unusable = { $folder } нельзя использовать как git-репозиторий: { $reason }.
submodule-lacks-commit = В подмодуле { $path } нет коммита { $commit }. { $error }
submodule-lacks-commit-hint = Выполните `git fetch` в этом подмодуле и попробуйте снова.
target-branch-missing = Ветки { $branch } нет { $place }.
target-branch-missing-hint = Верните её и повторите задачу или начните заново.

## Actions. Each is an infinitive that completes "Не удалось …".

action-locate-git-folders = найти папки git
action-run-git = выполнить git { $command } в { $folder }
action-update-ref = выполнить git update-ref
action-write-commit-message = записать сообщение коммита
action-write-repository = записать данные в репозиторий
