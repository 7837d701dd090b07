### Messages that every part of the engine uses

action-failed = Не удалось { $action }: { $cause }.
action-failed-hint = Убедитесь, что путь существует и у вас есть права на него.
cancelled = Работа отменена.
cancelled-hint = Запустите её снова, когда понадобится.
check-network-hint = Проверьте сеть и попробуйте снова.
day-invalid = { $typed } — не дата и не длительность.
day-invalid-hint = Запишите дату как 2026-04-01, а давность как 30d.
disk-full = Не удалось { $action }: диск заполнен.
disk-full-hint = Освободите место и попробуйте снова. Ничего не потеряно.
duration-invalid = { $typed } — не длительность.
duration-invalid-hint = Запишите её как 90s или 10m.
duration-out-of-range =
    { $seconds ->
        [one] { $subject } составляет { $seconds } секунду.
        [few] { $subject } составляет { $seconds } секунды.
        [many] { $subject } составляет { $seconds } секунд.
       *[other] { $subject } составляет { $seconds } секунды.
    }
duration-out-of-range-hint = Укажите длительность от 1 секунды до 24 часов.
internal-error = В Orchai произошёл внутренний сбой: { $cause }.
internal-error-hint = Попробуйте снова. Если сбой повторится, сообщите о нём и приложите журнал из папки данных Orchai.
list = { $names }
list-separator = { ", " }
list-with-more = { $names } и ещё { $count }
minutes-invalid = { $typed } — не целое число минут.
minutes-invalid-hint = Запишите его как 10, 10 min или 2h.
not-found = Не найдено: { $what }.
not-found-hint = Возможно, это уже удалено. Выберите из списка.
# Writes 1412 as 1 412, with a no-break space. $units is the last three digits.
number-with-thousands = { $thousands }{ "\u00A0" }{ $units }
period-reversed = Период заканчивается раньше, чем начинается.
period-reversed-hint = Поменяйте местами начало и конец.
text-too-long =
    { $count ->
        [one] { $subject } содержит { $count } символ.
        [few] { $subject } содержит { $count } символа.
        [many] { $subject } содержит { $count } символов.
       *[other] { $subject } содержит { $count } символа.
    }
text-too-long-hint = Сократите текст хотя бы до { $limit }.
this-and-that = { $first } и { $second }
try-later-hint = Попробуйте позже.
two-sentences = { $first } { $second }

## Actions. Each is an infinitive that completes "Не удалось …".

action-copy = скопировать { $path }
action-create = создать { $path }
action-delete = удалить { $path }
action-find = найти { $path }
action-lock = заблокировать { $path }
action-make-temporary-folder = создать временную папку
action-prepare = подготовить { $path }
action-read = прочитать { $name }
action-remove = удалить { $path }
action-share-lock = передать блокировку
action-start = запустить { $program }
action-write = записать { $path }

## Items. Each is in the nominative, and follows a colon, as in "Не найдено: …".

item-application = применение { $id }
item-attachment = вложение { $id }
item-commit = коммит { $id }
item-login = подключение к { $site }
item-notification = уведомление { $id }
item-project = проект { $id }
item-project-of-branch = проект для { $branch }
item-project-of-worktree = проект для этого рабочего дерева
item-ticket = задача { $id }
item-ticket-on-tracker = задача { $id } в её трекере
item-tracker = трекер { $id }
item-watched-tracker = отслеживаемый трекер { $id }
item-worktree = рабочее дерево { $id }

## Subjects. Each begins a sentence about a limit.

subject-duration = Длительность
subject-search = Поисковый запрос
