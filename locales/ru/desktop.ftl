### The tray, dialogs and preferences

autostart-failed = Список программ автозапуска недоступен: { $cause }.
autostart-failed-hint = Добавьте в него `orchai-desktop --hidden` в настройках системы.
cant-open = Не удалось открыть { $what }: { $cause }.
cant-open-hint = Скопируйте адрес отсюда и откройте его сами.
language-unknown = В Orchai нет текстов на языке «{ $language }».
language-unknown-hint = Выберите один из этих: { $languages }.
link-refused = { $url } — не веб-адрес и не адрес почты.
link-refused-hint = Скопируйте его, если хотите открыть сами.
no-editor = Редактор не найден.
no-terminal = Терминал не найден.
open-orchai = Открыть Orchai
quit-cancel = Продолжить работу
quit-orchai = Выйти из Orchai
quit-question = Выйти из Orchai?
quit-warning = Агенты ещё работают, и выход их остановит. Сделанное сохранится, а работа продолжится при следующем запуске Orchai.
still-running = Orchai продолжает работать
still-running-detail = Он по-прежнему следит за трекерами. Запустите его ещё раз, чтобы вернуть окно.
tool-not-found = Программа { $name } не найдена.
tool-not-found-hint = Укажите её команду в настройках.
tray-pause = Приостановить очередь
tray-resume = Возобновить очередь
tray-waiting =
    { $count ->
        [0] Ничто не требует внимания
        [one] { $count } задача ждёт вас
        [few] { $count } задачи ждут вас
        [many] { $count } задач ждут вас
       *[other] { $count } задачи ждут вас
    }
worktree-folder-gone = Папка ветки { $branch } пропала.
worktree-folder-gone-hint = Восстановите рабочее дерево и попробуйте снова.
