### Agents that speak ACP, and the fallback agent

acp-edited-unasked = { $agent } без спроса изменил { $path } в роли, которой разрешено только чтение.
acp-edited-unasked-hint = Настройте агента так, чтобы он спрашивал перед правкой, или включите песочницу.
acp-install-hint = Установите его командой `{ $command }` или укажите полный путь к нему после `acp:`.
acp-line-too-long = Строка вывода оказалась слишком длинной и пропущена.
acp-no-answer = { $agent } не ответил по протоколу Agent Client Protocol.
acp-no-answer-hint = Обновите его и проверьте, что в его командной строке есть аргумент, включающий режим ACP, например `--acp`.
acp-no-model-choice = { $agent } не даёт выбрать модель, поэтому ему нельзя назначить { $model }.
acp-no-model-choice-hint = Оставьте модель пустой и укажите её в аргументах или настройках самого агента.
acp-no-program = После `acp:` не указана программа.
acp-no-program-hint = Напишите её без пробела, например `acp:qwen`.
acp-opens-session = открывает сеанс
acp-other-version = { $agent } использует версию { $version } протокола Agent Client Protocol, а Orchai — версию 1.
acp-other-version-hint = Обновите Orchai или возьмите другую версию агента.
acp-too-many-requests = { $agent } отправил слишком много запросов и был остановлен.
fallback-agent-is-same = { $agent } не может быть резервным агентом для самого себя: лимит использования останавливает его со всеми моделями.
fallback-agent-is-same-hint = Выберите резервным агентом другую программу или обойдитесь без него.
note-fallback-agent = { $usual } исчерпал лимит использования, поэтому этот шаг выполняет { $agent }.
notify-fallback-agent = Работу продолжает { $agent }
