### Errors of the command line

cli-any-branch = какой-либо ветке
cli-applied-on = Оно есть в: { $branches }.
cli-cant-confirm = Ничего не импортировано: не у кого запросить подтверждение.
cli-cant-confirm-hint = Прочитайте команды выше и добавьте --yes.
cli-fix-not-applied = Исправления задачи { $ticket } нет в { $place }.
cli-missing-option-hint = Укажите также --{ $option }.
cli-no-command = В проекте нет команды { $name }.
cli-no-fix = У задачи { $ticket } нет исправления.
cli-no-fix-hint = Её статус покажет `orchai ticket show { $ticket }`.
cli-no-prompt = На этом шаге агент не получал промпта, или промпт удалён вместе с журналом шага.
cli-no-prompt-hint = Выберите в `orchai ticket show` шаг, на котором работал агент.
cli-no-site = Сайт не указан.
cli-no-site-hint = Укажите один из тех, что выводит `orchai login list`.
cli-no-step = У задачи { $ticket } нет шага { $number }.
cli-no-step-hint = Её шаги выводит `orchai ticket show`.
cli-nothing-to-undo = Откатывать нечего.
cli-output-lost-hint = Сама команда выполнена, но её вывод неполон.
cli-secret-too-long = Данные из stdin слишком длинны для секрета.
cli-secret-too-long-hint = Передайте только секрет.
cli-stdin-hint = Передайте текст в UTF-8.

## Actions. Each is an infinitive that completes "Не удалось …".

action-read-answer = прочитать ответ
action-read-secret = прочитать секрет
action-write-output = записать вывод
cli-no-agent-for-role = В проекте нет агента с ролью { $role }.
cli-no-trial = В проекте ещё не было испытаний.
cli-no-trial-hint = Начните испытание командой `orchai trial --last N`.
