### Notifications

notify-analysed = Анализ завершён, идёт исправление.
notify-approval-needed = Чтобы влить подзадачу, нужно ваше утверждение.
notify-attempt-ended = Попытка { $number } завершена.
notify-ci-needs-person = CI в её PR отменён или ждёт разрешения.
notify-closed = Задача закрыта в трекере. Работа сохранена.
notify-comment-held = Автор задачи оставил комментарий к PR. Агент не получит его, пока вы не запустите задачу.
notify-cost-cap = Достигнут лимит расходов. Разрешите продолжить или отмените задачу.
notify-deleted = Задачи больше нет в трекере. Работа сохранена.
notify-developer-blocked = Разработчику не дали выполнить работу.
notify-fix-checks-fail = Исправление готово, но проверки падают.
notify-fix-checks-pass = Исправление готово. Оно ничего не ломает, но не доказано.
notify-fix-proven = Готово доказанное исправление.
notify-fix-unchecked = Исправление готово, но не проверено.
notify-integrator-not-satisfied = Интегратор не принял результат. { $message }
notify-landed = Подзадача влита.
notify-merged = PR задачи смержен.
notify-new-ticket = Новая задача
notify-new-tickets =
    { $count ->
        [one] { $count } новая задача
        [few] { $count } новые задачи
        [many] { $count } новых задач
       *[other] { $count } новой задачи
    }
notify-no-change = Ничего не изменено.
notify-no-verdict = Аналитик не вынес вердикта. Прочитайте его отчёт и решите сами.
notify-over-quota = Рабочие деревья превысили дисковую квоту
notify-over-quota-detail = Orchai удаляет результаты сборки, но не саму работу. Проведите ревью части исправлений или увеличьте квоту в настройках.
notify-plan-ready = План ждёт вашего утверждения.
notify-pull-request-approval-needed = Чтобы влить PR, нужен аппрув.
notify-pull-request-ready = PR готов к ревью.
notify-question = У аналитика есть вопрос.
notify-queue-paused = Очередь на паузе
notify-reopened = Задача открыта снова.
notify-subtasks-stuck = Подзадачи ждут вас: ни одна не может продолжиться.
notify-too-big = Задача слишком велика для одного исправления.
notify-unmatched = Задача больше не подходит под фильтр. Работа сохранена.
