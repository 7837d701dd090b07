### Tickets and the queue

cost-cap-invalid = С лимитом расходов { $cap } ничего не запустится.
cost-cap-invalid-hint = Укажите сумму больше нуля или не указывайте лимит.
discard-reason-too-long = Причина слишком длинная.
discard-reason-too-long-hint =
    { $limit ->
        [one] Уложитесь в { $limit } символ: одинаковые причины суммируются.
        [few] Уложитесь в { $limit } символа: одинаковые причины суммируются.
        [many] Уложитесь в { $limit } символов: одинаковые причины суммируются.
       *[other] Уложитесь в { $limit } символа: одинаковые причины суммируются.
    }
feature-branch-is-trunk = { $branch } — основная ветка, а в неё подзадачи не вливаются.
feature-branch-is-trunk-hint = Укажите feature-ветку или оставьте выбор за Orchai.
interrupted-too-often = Работа Orchai трижды прерывалась на одном и том же запуске агента.
interrupted-too-often-hint = Всё, что осталось от каждого запуска, сохранено в refs/orchai. Выясните, что останавливает Orchai (например, нехватка памяти), и повторите задачу.
# Each limit-… that names a number completes limit-out-of-range, so it is in the genitive plural.
limit-agents = одновременных агентов
limit-fixes-awaiting-review = исправлений, ждущих ревью
limit-log-days = дней хранения журналов
limit-out-of-range = Недопустимое число { $name }: { $count }.
limit-out-of-range-hint = Укажите число от 1 до { $limit }.
limit-tickets = одновременных задач
limit-worktree-days = дней хранения рабочих деревьев
limit-worktree-megabytes = мегабайт для рабочих деревьев
note-in-conflict = Конфликт с { $branch }: { $files }
note-interrupted = Здесь работа Orchai прервалась.
note-interrupted-folder-left = Здесь работа Orchai прервалась, папка оставлена как была. { $error }
note-interrupted-work-kept = Здесь работа Orchai прервалась. Сделанное агентом сохранено в { $ref_name }.
note-output-shortened = Середина этого длинного вывода пропущена.
note-ticket-not-refreshed = { $error } Агент получит задачу такой, какой она была прочитана в последний раз, поэтому части комментариев и вложений может не быть.
note-worktree-recreated = Папка рабочего дерева пропала. Она создаётся заново из последнего коммита исправления.
pause-awaiting-review = Достигнут лимит исправлений, ждущих ревью: { $cap }. Новые задачи начнутся, когда вы примените или отклоните одно из них.
pause-blocked = { $error } Затем возобновите очередь или перезапустите Orchai.
pause-by-user = Очередь на паузе, пока вы её не возобновите.
pause-daily-cap = Расходы за сегодня достигли лимита в { $cap } $. Работа продолжится в полночь или когда вы поднимете лимит.
pause-repeated-failure = Три задачи подряд завершились одной и той же ошибкой. { $error } Затем возобновите очередь.
pause-team = { $error } В командном режиме задачу нужно сначала закрепить, поэтому Orchai повторит попытку через минуту.
pause-usage-limit = { $agent } исчерпал лимит использования. Задачи, которые его ждут, продолжатся сами { $until }.
resolution-markers-hint = Уберите их в рабочем дереве и включите свои правки или поручите конфликт агенту.
review-empty = Ревью пусто.
review-empty-hint = Напишите комментарий к строке или ко всему исправлению.
ticket-already-started = Задача { $ticket } уже начата с ветки { $branch }.
ticket-already-started-hint = Не указывайте ветку, а исправление примените туда, куда нужно.
ticket-ambiguous = Задача { $name } есть на нескольких сайтах.
ticket-ambiguous-hint = Укажите один из этих ID: { $ids }.
ticket-approve-instead-hint = Вместо этого утвердите её.
ticket-busy = Задача { $ticket } в очереди или в работе.
ticket-closed = Задача { $ticket } закрыта.
ticket-ended = Задача { $ticket } уже завершена.
ticket-ended-hint = Отклоните её, если результат вам не нужен.
ticket-gone = Задачи { $ticket } больше нет в трекере.
ticket-gone-hint = Убедитесь, что она существует и видна аккаунту.
ticket-has-conflict = В задаче { $ticket } есть неразрешённый конфликт.
ticket-has-conflict-hint = Сначала разрешите его, а потом комментируйте результат.
ticket-merged = Задача { $ticket } уже смержена.
ticket-merged-hint = Для оставшейся работы создайте новую задачу.
ticket-needs-person = Сделать это с задачей { $ticket } может только человек.
ticket-needs-person-hint = Попросите пользователя прочитать задачу в Orchai и сделать это там.
ticket-no-conflict = У задачи { $ticket } нет конфликта с { $branch }.
ticket-no-conflict-hint = Примените исправление как есть.
ticket-no-edits = В рабочем дереве задачи { $ticket } нет новых правок.
ticket-no-edits-hint = Сначала измените файлы в { $path }. Игнорируемые и сгенерированные файлы не учитываются.
ticket-no-fix = У задачи { $ticket } нет исправления.
ticket-no-fix-hint = Чтобы получить его, повторите задачу или отмените вердикт аналитика.
ticket-no-parent-branch = Задача { $ticket } не является дочерней задачей Архитектора, поэтому родительской ветки у неё нет.
ticket-no-parent-branch-hint = Укажите ветку или оставьте базовую ветку проекта.
ticket-no-title = У задачи нет заголовка.
ticket-no-title-hint = Опишите проблему одной строкой.
ticket-no-verdict = У задачи { $ticket } нет вердикта, который можно отменить.
ticket-no-verdict-hint = Повторите её или отправьте замечания к исправлению.
ticket-no-worktree = У задачи { $ticket } нет рабочего дерева, из которого можно взять правки.
ticket-no-worktree-hint = Если папка удалена, последнее исправление сохранилось, и его можно применить. После отправки замечаний папка появится снова.
ticket-not-claimed = Задача { $ticket } не закреплена за этой копией Orchai.
ticket-not-claimed-hint = Повторите эту задачу или заберите её себе.
ticket-not-held = Задача { $ticket } не ждёт запуска.
ticket-not-queued = Задачи { $ticket } нет в очереди.
ticket-not-queued-hint = Переместить можно только задачу в очереди или в ожидании.
ticket-not-reviewed = Вы ещё не проводили ревью задачи { $ticket }.
ticket-not-reviewed-hint = Прочитайте весь дифф.
ticket-not-shared = Задача { $ticket } не в командном режиме.
ticket-not-shared-hint = Повторите её или включите командный режим для её трекера.
ticket-not-started = Задача { $ticket } ждёт запуска.
ticket-not-started-hint = Прочитайте её и запустите.
ticket-plan-unfinished = У задачи { $ticket } есть незавершённый план Архитектора.
ticket-retry-hint = Повторите её, чтобы запустить снова.
ticket-start-over-hint = Вместо этого начните её заново.
ticket-status-unknown = Статуса { $text } не существует.
ticket-status-unknown-hint = Укажите один из этих: { $statuses }.
ticket-unknown-hint = Задачи, которые есть в Orchai, выводит `orchai ticket list`.
ticket-with-architect = Задача { $ticket } передана Архитектору.

## Items. Each is in the nominative, and follows a colon, as in "Не найдено: …".

item-attempt = попытка { $id }
item-step = шаг { $id }
item-ticket-of-worktree = задача для этого рабочего дерева

## Subjects. Each begins a sentence about a limit.

subject-description = Описание
subject-review = Ревью
subject-title = Заголовок
