### Projects and their settings file

branch-unknown = В репозитории нет ветки { $typed }.
branch-unknown-hint = Сначала получите её через fetch или выберите одну из этих: { $branches }.
copy-outside-repository = { $typed } нельзя скопировать: это не файл внутри репозитория.
copy-outside-repository-hint = Укажите путь от корня репозитория, например .env или config/*.local.yml.
export-has-secret = Ничего не экспортировано: в { $table } есть что-то похожее на токен или пароль.
export-has-secret-hint = Перенесите это в копируемый файл вроде .env или в учётные данные самого инструмента и повторите экспорт.
folder-is-file = { $folder } — не папка.
folder-is-worktree = { $folder } — одно из рабочих деревьев самого Orchai.
folder-is-worktree-hint = Укажите репозиторий, из которого оно создано.
folder-missing = Папки { $folder } не существует.
folder-not-given = Папка не указана.
folder-not-given-hint = Укажите папку git-репозитория.
folder-not-tracked = { $folder } — не git-репозиторий, а репозиторий в { $repository } ничего в этой папке не отслеживает.
folder-not-tracked-hint = Выполните там `git init` и сделайте коммит или укажите ту, другую папку.
folder-not-unicode = Имя папки { $folder } — некорректный Юникод.
folder-not-unicode-hint = Переименуйте папку и попробуйте снова.
glob-hint = Укажите шаблон пути от корня репозитория, например reports/*.xml или spec/**.
glob-invalid = { $typed } — некорректный шаблон пути: { $reason }.
glob-outside-repository = { $typed } не указывает на файлы внутри репозитория.
import-applied-status = ставит статус { $status }, когда исправление применено
import-filter = где { $condition }
import-polling-interval = раз в { $minutes } мин
import-team-mode = командный режим: пишет комментарии в задачах
import-trusts = доверяет { $reporters }
import-trusts-everyone = доверяет всем авторам
import-two-terms = { $first }; { $second }
no-project = Проектов пока нет.
no-project-hint = Добавьте проект командой `orchai project add PATH`.
project-already-added = { $location } — это уже проект { $name }.
project-already-added-hint = Используйте этот проект или измените его настройки.
project-already-cloned-hint = Используйте этот проект или укажите название, чтобы сделать второй клон.
project-ambiguous = Проектов несколько, а эта папка не относится ни к одному из них.
project-ambiguous-hint = Добавьте --project с одним из названий: { $names }.
project-name-invalid = Название проекта пустое или слишком длинное.
project-name-invalid-hint =
    { $limit ->
        [one] Укажите название длиной от 1 до { $limit } символа.
        [few] Укажите название длиной от 1 до { $limit } символов.
        [many] Укажите название длиной от 1 до { $limit } символов.
       *[other] Укажите название длиной от 1 до { $limit } символа.
    }
project-name-taken = Проект с названием { $name } уже есть.
project-name-taken-hint = Выберите другое название.
project-unknown = Проекта с названием { $name } нет.
project-unknown-hint = Выберите один из этих: { $names }.
remote-unknown = Удалённого репозитория с именем { $remote } нет.
remote-unknown-hint = Выберите один из тех, что выводит `git remote`.
repository-empty = В репозитории нет ни одной ветки с коммитом.
repository-empty-hint = Сделайте первый коммит в ветке и попробуйте снова.
settings-empty = В файле нет настроек.
settings-file-hint = Укажите файл, созданный командой `orchai project export`.
settings-invisible-character = В значении есть невидимый символ U+{ $code }.
settings-invisible-character-hint = Наберите эту часть заново. Путь Windows пишите в одинарных кавычках: в них обратная косая черта — обычный символ.
settings-line = Строка { $line }: { $error }
settings-line-hint = Исправьте эту строку. Ничего не изменено.
settings-not-utf8 = Файл не в кодировке UTF-8.
settings-not-utf8-hint = Сохраните его заново в кодировке UTF-8.
settings-too-large = Файл больше 1 МиБ.
settings-tracker-twice = Этот трекер указан дважды.
settings-tracker-twice-hint = Оставьте один из двух.
settings-unknown-prompt = неизвестный ключ `{ $key }` среди промптов.
template-unknown-placeholder = В шаблоне коммита неизвестная подстановка: { $placeholder }.
template-unknown-placeholder-hint = Используйте любые из { "{" }{ $placeholders }{ "}" }.
test-command-lacks-files = В команде тестов нет { "{" }files{ "}" }.
test-command-lacks-files-hint = Поставьте { "{" }files{ "}" } на место файлов тестов, например `pytest { "{" }files{ "}" }`. Команда, которая запускает все тесты, — это команда проверки.
too-many-repair-rounds =
    { $count ->
        [one] { $count } раунд доработки — слишком много.
        [few] { $count } раунда доработки — слишком много.
        [many] { $count } раундов доработки — слишком много.
       *[other] { $count } раунда доработки — слишком много.
    }
too-many-repair-rounds-hint = Укажите число от 0 до { $limit }.

## Actions. Each is an infinitive that completes "Не удалось …".

action-clone-into = клонировать в { $path }

## Subjects. Each begins a sentence about a limit.

subject-agents-timeout = Таймаут агентов
subject-command-timeout = Таймаут команды { $name }
subject-silence-limit = Лимит молчания агента
