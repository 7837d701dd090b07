### Plans, subtasks and pull requests

approvals-too-few = Подзадаче нужен хотя бы аппрув агента-ревьювера.
approvals-too-few-hint = Укажите 1 или больше.
approvals-too-many = Без аппрувов на хостинге утверждать можете только вы и агент-ревьювер.
approvals-too-many-hint = Укажите 1 или 2 аппрува.
feature-branch-invalid = «{ $name }» не может быть именем ветки.
feature-branch-invalid-hint = Используйте буквы, цифры, дефисы и косые черты.
issue-branch-hint = Укажите feature-ветку или оставьте выбор за Orchai.
issue-no-branch = У задачи { $ticket } ещё нет ветки.
issue-several-branches = У задачи { $ticket } несколько веток: { $branches }.
label-invalid = В метке должно быть от 1 до 50 символов.
label-invalid-hint = Укажите другую метку.
merge-conflict-reason = обнаружен конфликт.
merge-refused = Хостинг отказался смержить { $url }: { $reason }
merge-refused-hint = Устраните причину или выполните мерж сами, затем повторите подзадачу.
note-base-moved = Ветка { $branch } ушла вперёд. Исправление мержится без конфликтов и проверяется заново.
note-base-moved-conflict = Ветка { $branch } ушла вперёд, есть конфликты в { $files }.
note-commit-imported = Принят коммит { $commit } из { $url }
note-default-feature-branch = { $problem } Подзадачи будут влиты в { $branch }.
note-feature-branch = Подзадачи вливаются в { $branch }.
note-landed = Влито в { $branch }.
note-local-commits-not-pushed = Исправление начато с коммитов, которых нет в { $branch } на хостинге. Они не отправляются.
note-pull-request-opened = Открыт { $url }
note-sub-issue-created = { $title }: { $url }
nothing-to-push = Ветке { $branch } на хостинге это исправление не нужно: оно меняет только коммиты, которые вы не отправили.
nothing-to-push-hint = Отправьте эти коммиты и повторите задачу или примените исправление к своей ветке.
plan-bad-dependency = «{ $title }» зависит от подзадачи { $missing }, но они нумеруются от 0 до { $last }.
plan-cycle = Зависимости образуют цикл, поэтому эти подзадачи никогда не начнутся: { $titles }.
plan-invalid-hint = Исправьте план и утвердите его снова.
plan-subtask-no-title = У подзадачи { $index } нет заголовка.
plan-too-many-corrections = Корректирующих подзадач в нём больше, чем { $limit }.
plan-unusable = План некорректен. { $fault }
plan-unusable-hint = Повторите задачу или начните её заново с другим агентом.
plan-wrong-size =
    { $count ->
        [one] В нём { $count } подзадача вместо { $expected }.
        [few] В нём { $count } подзадачи вместо { $expected }.
        [many] В нём { $count } подзадач вместо { $expected }.
       *[other] В нём { $count } подзадачи вместо { $expected }.
    }
split-too-large =
    { $count ->
        [one] Пришлось бы писать код для { $count } подзадачи.
        [few] Пришлось бы писать код для { $count } подзадач.
        [many] Пришлось бы писать код для { $count } подзадач.
       *[other] Пришлось бы писать код для { $count } подзадачи.
    }
split-too-large-hint = Уменьшите глубину или число подзадач при разбиении, чтобы их было не больше { $limit }.
split-too-small = Задача разбивается хотя бы один раз и хотя бы на две подзадачи.
split-too-small-hint = Укажите глубину от 1 и число подзадач от 2.
subtask-changes-requested = Ревьювер по-прежнему запрашивает изменения, а раунды закончились.
subtask-checks-fail = Проверки по-прежнему падают, поэтому подзадачу нельзя влить.
subtask-checks-incomplete = Проверки не удалось довести до конца, поэтому подзадачу нельзя влить.
subtask-ci-fails = CI в её PR по-прежнему падает, поэтому подзадачу нельзя влить.
subtask-pull-request-closed = Её PR закрыт без мержа.
subtask-rejected-hint = Отправьте замечания, повторите её с начала, пропустите или перепланируйте родительскую задачу.
ticket-is-subtask = Задача { $ticket } является подзадачей.
ticket-is-subtask-hint = Перепланируйте родительскую задачу.
ticket-no-plan = У задачи { $ticket } нет плана, который можно составить заново.
ticket-no-plan-hint = Сначала передайте её Архитектору.
ticket-no-waiting-plan = У задачи { $ticket } нет плана, ждущего утверждения.
ticket-no-waiting-plan-hint = Перепланируйте её, чтобы он появился.
ticket-not-awaiting-approval = Задача { $ticket } не ждёт вашего утверждения.
ticket-not-awaiting-approval-hint = Утвердить можно только план или подзадачу, которая этого просит.
ticket-not-open-subtask = Задача { $ticket } не является подзадачей, которую ещё предстоит влить.
ticket-not-open-subtask-hint = Ненужную задачу можно отклонить.

## Subjects. Each begins a sentence about a limit.

subject-advice = Совет
subject-subtask-title = Заголовок подзадачи
plan-too-large =
    { $count ->
        [one] В нём { $count } подзадача, а допускается не больше { $limit }.
        [few] В нём { $count } подзадачи, а допускается не больше { $limit }.
        [many] В нём { $count } подзадач, а допускается не больше { $limit }.
       *[other] В нём { $count } подзадачи, а допускается не больше { $limit }.
    }
