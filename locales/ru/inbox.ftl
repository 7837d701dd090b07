### The inbox, the backlog and the digest

backlog-ambiguous = Задача { $number } есть в бэклоге нескольких трекеров.
backlog-ambiguous-hint = Укажите её адрес.
backlog-no-longer-matches = Эти задачи закрыты или больше не подходят под фильтр и не поставлены в очередь: { $tickets }.
backlog-no-longer-matches-hint = Других задач поставлено в очередь: { $count }. Чтобы всё же исправить одну из этих, добавьте её по адресу.
digest-nowhere = Сводку некуда отправить.
digest-nowhere-hint = Подключите Telegram или вебхук в настройках или через `orchai login`.
item-backlog-ticket = задача { $number } в бэклоге
not-in-backlog-hint = `orchai backlog` выводит задачи, которые можно поставить в очередь. Возможно, эта уже в очереди.
nothing-to-dismiss = Задача { $ticket } не завершилась вердиктом «без изменений».
nothing-to-dismiss-hint = Чтобы убрать её из входящих, отложите или отклоните её.
priority-unknown = { $typed } — не приоритет.
priority-unknown-hint = Укажите critical, high, medium или low.
snooze-invalid = Задачу нельзя отложить до этого времени.
snooze-invalid-hint =
    { $days ->
        [one] Выберите время не позже чем через { $days } день.
        [few] Выберите время не позже чем через { $days } дня.
        [many] Выберите время не позже чем через { $days } дней.
       *[other] Выберите время не позже чем через { $days } дня.
    }
ticket-not-in-inbox = Задачи { $ticket } нет во входящих.
ticket-not-in-inbox-hint = Отложить можно только задачу, которая ждёт вас.
time-of-day-invalid = «{ $typed }» — не время суток.
time-of-day-invalid-hint = Запишите его как 08:30.
webhook-address-hint = Вставьте адрес входящего вебхука, например https://hooks.slack.com/services/…
webhook-not-set-up = Вебхук не настроен.
webhook-not-set-up-hint = Добавьте его в настройках или через `orchai login webhook`.
webhook-refused = Вебхук на { $site } ответил: { $reason }.
webhook-refused-hint = Убедитесь, что вебхук и его канал ещё существуют, и настройте его заново.
