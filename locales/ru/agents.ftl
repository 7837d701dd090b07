### Agents and their verdicts

agent-cant-resume = Прежний диалог не удаётся продолжить. Начинается новый.
agent-cant-start = { $program } не запускается: { $output }
agent-check-installation-hint = Проверьте установку и настройки агента командой `orchai doctor`.
agent-command-empty = Команда агента пуста.
agent-command-empty-hint = Укажите claude, codex, gemini, opencode или другую программу.
agent-command-unreadable = Не удаётся разобрать командную строку агента: { $cause }.
agent-command-unreadable-hint = Укажите claude, codex, gemini, opencode или командную строку, в которой закрыты все кавычки.
agent-cost-cap = { $agent } остановлен: достигнут лимит расходов.
agent-cost-cap-hint = Поднимите лимит в настройках или разрешите задаче продолжить.
agent-exited = { $agent } завершился с кодом { $code }
agent-failed = { $agent } завершился с ошибкой
agent-failed-hint = Прочитайте журнал шага и повторите задачу.
# $what is a sentence with no full stop, such as agent-failed or agent-exited.
agent-failure = { $what }.
agent-failure-with-output = { $what }: { $output }.
agent-found = { $agent } { $version }, путь { $program }, { $login }.
agent-has-login = вход выполнен
agent-install-hint = Установите его командой `npm install -g { $package }` или укажите в качестве агента полный путь к нему.
agent-key-command-fails = Команда, которая выдаёт ключ для { $agent }, не работает внутри запуска.
agent-key-command-hint = Разрешите запускам читать то, что ей нужно: `orchai project set --expose PATH`. Системная связка ключей запускам недоступна.
agent-line-too-long = Пропущена строка длиннее 1 МиБ.
agent-log-in-hint = Выполните `{ $command }` в терминале и войдите.
agent-logged-out = { $agent }: вход не выполнен
agent-login-unconfirmed = данные для входа есть, но подтвердить их может только запуск
agent-login-unreachable = Вход в { $agent } выполнен, но запуску эти данные недоступны.
agent-login-unreachable-hint = Настройте его хранить данные для входа в файле, а не в системной связке ключей, и войдите заново.
agent-missing = Программа агента `{ $command }` не найдена.
agent-own-sandbox = { $agent } не смог запустить свою песочницу, поэтому ни одна его команда не выполнилась
agent-own-sandbox-hint = Разрешите на этом компьютере пользовательские пространства имён или выберите другого агента.
agent-reinstall-hint = Переустановите его командой `npm install -g { $package }`.
agent-request-refused = API модели отклонил запрос: { $reason }
agent-stalled = { $agent } ничего не выводил { $duration } и был остановлен.
agent-stalled-hint = Убедитесь, что ему доступна модель и он не ждёт ответа, затем повторите задачу.
agent-stopped-early = { $agent } остановился, не закончив работу
agent-timeout = { $agent } не закончил работу за { $timeout } и был остановлен.
agent-timeout-hint = Дайте ему больше времени, например `orchai project set --timeout 30m`, и повторите задачу.
agent-too-old = { $agent } ({ $program }) устарел: он не знает параметра `{ $option }`.
agent-too-old-hint = Обновите его, например `npm install -g { $package }@latest`. Версия { $version } точно работает.
agent-usage-limit = { $agent } исчерпал лимит использования
agent-usage-limit-hint = Работа продолжится, когда лимит сбросится.
agent-version-unknown = неизвестной версии
custom-agent-found = Пользовательский агент, путь { $program }.
custom-agent-log-in-hint = Выполните в нём вход.
custom-agent-missing-hint = Проверьте имя программы и право на её выполнение или укажите в качестве агента полный путь к ней.
custom-agent-name = Агент `{ $command }`
gemini-bad-file = Gemini CLI загрузил бы { $file }, но это не файл или он больше 1 МиБ.
gemini-bad-file-hint = Удалите его из рабочего дерева и повторите задачу.
opencode-bad-config = OPENCODE_CONFIG_CONTENT не является объектом JSON: { $cause }.
opencode-bad-config-hint = Исправьте или удалите эту переменную.
verdict-asking-again = Вердикт нельзя использовать: { $fault }. Он запрашивается ещё раз.
verdict-invalid = У агента ({ $role }) дважды запрошен вердикт, но { $fault }.
verdict-invalid-hint = Повторите задачу или выберите другого агента. Пользовательский агент должен заканчивать ответ блоком кода json.
verdict-missing = в ответе его нет
verdict-not-json = в его блоке некорректный JSON ({ $cause })
verdict-wrong-shape = у него неверная структура ({ $cause })

## Subjects. Each begins a sentence about a limit.

subject-agent-timeout = Таймаут агента
