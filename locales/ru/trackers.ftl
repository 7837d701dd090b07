### Trackers, their filters, and Tuleap

address-names-no-ticket = Адрес не указывает на задачу.
address-names-no-ticket-hint = Вставьте адрес страницы самой задачи, например { $example }.
address-names-no-tracker = Адрес не указывает на трекер.
address-names-no-tracker-hint = Вставьте адрес страницы трекера или одной из его задач, например { $example }.
attachment-too-large = Файл слишком велик: предел — { $file_limit } на файл и { $ticket_limit } на все файлы задачи.
attachments-too-many = Скачиваются только первые вложения задачи, не больше { $limit }.
attachments-too-slow = Вложения задачи скачивались слишком долго.
comment-not-shown = Трекер принял комментарий Orchai, но не показывает его.
comment-not-shown-hint = Убедитесь, что аккаунту можно читать комментарии задачи.
condition-empty = В условии для «{ $field }» нет значения.
condition-empty-hint = Выберите значение или удалите условие.
condition-not-a-number = Поле «{ $field }» числовое, а «{ $value }» — не число.
condition-not-a-number-hint = Введите число, например 3 или 2.5.
condition-unreadable = Не удаётся разобрать условие «{ $text }».
condition-unreadable-hint = Пишите FIELD=A,B или FIELD!=A,B, а значение с запятой или знаком равенства берите в двойные кавычки. Для «И» укажите --where ещё раз.
credential-refused = { $site } не принял сохранённые учётные данные, поэтому Orchai их больше не отправляет.
field-ambiguous = Название «{ $typed }» есть у нескольких полей.
field-ambiguous-hint = Используйте короткое имя: { $fields }.
field-unknown = В { $tracker } нет поля «{ $typed }» для фильтра.
field-unknown-hint = Его поля: { $fields }.
filter-field-hidden = В фильтре указано поле «{ $field }», которое { $tracker } не показывает.
filter-field-hidden-hint = Измените фильтр или попросите у администратора трекера право читать это поле.
key-for-other-site-hint = Вставьте ключ для этого сайта.
leave-out-hint = Не указывайте его.
no-status-field = У задачи { $number } нет поля статуса.
no-status-field-hint = Уберите статус для применённых исправлений из настроек трекера.
no-tracker = Проект не следит ни за одним трекером.
no-tracker-hint = Добавьте трекер командой `orchai tracker add URL`.
polling-interval-invalid =
    { $minutes ->
        [one] Интервал опроса составляет { $minutes } минуту.
        [few] Интервал опроса составляет { $minutes } минуты.
        [many] Интервал опроса составляет { $minutes } минут.
       *[other] Интервал опроса составляет { $minutes } минуты.
    }
polling-interval-invalid-hint =
    { $limit ->
        [one] Укажите от 1 до { $limit } минуты, то есть не больше недели.
        [few] Укажите от 1 до { $limit } минут, то есть не больше недели.
        [many] Укажите от 1 до { $limit } минут, то есть не больше недели.
       *[other] Укажите от 1 до { $limit } минуты, то есть не больше недели.
    }
polling-stopped = Опрос остановлен
proxy-needs-login = Прокси на пути к { $site } требует авторизации.
proxy-needs-login-hint = Укажите логин и пароль в настройках прокси.
status-unknown = В { $tracker } нет статуса «{ $status }».
subtask-belongs-elsewhere = #{ $number } — подзадача, которую этот Orchai ещё создаёт или ведёт в другом проекте.
subtask-belongs-elsewhere-hint = Запустите родительскую задачу.
ticket-not-in-preview = Задачи { $ticket } нет среди подходящих.
ticket-not-in-preview-hint = Выберите из задач в предпросмотре. Ничего не изменено.
tracker-already-watched = Проект уже следит за { $tracker }.
tracker-already-watched-hint = Измените этот трекер в окне или через `orchai tracker set`.
tracker-ambiguous = Проект следит за несколькими трекерами.
tracker-pick-hint = Укажите один из этих: { $trackers }.
tracker-unknown = В проекте нет трекера с таким названием.
tuleap-access-denied = { $site } отказал в доступе: { $what } ({ $reason }).
tuleap-access-denied-hint = Проверьте в браузере, что это открывается, а срок действия аккаунта и пароля не истёк.
tuleap-anonymous = { $site } ответил как анонимному посетителю.
tuleap-anonymous-hint = Вероятно, прокси отбрасывает учётные данные. Попросите его администратора пропускать заголовки X-Auth-AccessKey и Authorization.
tuleap-attachment-lost = На { $site } потеряно или повреждено вложение { $id }.
tuleap-attachment-lost-hint = Попросите автора задачи приложить его заново.
tuleap-change-refused = { $site } отклонил изменение: { $what } ({ $reason }).
tuleap-change-refused-hint = Возможно, не заполнено обязательное поле или это запрещает рабочий процесс трекера. Попробуйте то же самое в браузере.
tuleap-credential-refused = { $site } не принял { $credential }.
tuleap-failed = { $site } не смог выдать данные: { $what } ({ $reason }).
tuleap-failed-hint = Попробуйте позже. Если это повторится, сообщите администратору сайта.
tuleap-key-refused-hint = Войдите с действующим ключом, у которого есть область REST.
tuleap-login-page = Вместо ответа API { $site } вернул веб-страницу или перенаправление ({ $status }).
tuleap-login-page-hint = Перед ним может стоять единый вход (SSO) или прокси. Проверьте адрес и попросите пропускать запросы к /api.
tuleap-not-shown = На { $site } вашему аккаунту недоступно: { $what }.
tuleap-not-shown-hint = Возможно, это удалено или закрыто для вас. Проверьте, открывается ли оно в браузере.
tuleap-password-refused-hint = Войдите заново. Аккаунту с единым входом (SSO) нужен ключ доступа.
use-one-of-hint = Допустимые варианты: { $names }.
user-unknown = На { $site } нет пользователя с логином «{ $name }».
user-unknown-hint = Укажите логин, а не имя.
value-ambiguous = «{ $typed }» может означать несколько значений поля «{ $field }».
value-ambiguous-hint = Напишите одно из них полностью: { $values }.
value-unknown = У поля «{ $field }» нет значения «{ $typed }».
value-unknown-hint = Его значения: { $values }.

## Items. Each is in the nominative, and follows a colon, as in "Не найдено: …".

item-access-key = ключ доступа
item-changed-tickets = изменённые задачи
item-password = логин и пароль
item-project-list = список проектов
item-ticket-comments = комментарии к задаче { $id }
item-user-list = список пользователей
item-your-access-key = ваш ключ доступа
item-your-account = ваш аккаунт
