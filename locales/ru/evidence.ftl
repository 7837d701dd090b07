### Checks, test reports and proofs

apply-checks-failed = Результат `{ $command }` на { $branch } с исправлением: { $result }. Ветка не изменилась.
apply-checks-failed-hint = Прочитайте вывод, затем отправьте замечания или примените без проверок.
apply-checks-inconclusive = { $doubt } { $fault } Ветка не изменилась.
base-commands-fail-hint = Выполните `orchai project try`, чтобы увидеть вывод, и исправьте команды в настройках проекта.
base-host-refused = Команды проекта упали на базовой ветке после того, как ограничение сети заблокировало { $host }.
base-host-refused-hint = Если этот хост нужен проекту, выполните `orchai project allow { $host }`.
base-runs-no-test = На базовой ветке не запускается ни один тест. Результат команды проверки — { $outcome }
base-setup-ended = Результат команды подготовки — { $outcome }
command-timeout-hint = Дайте ей больше времени в настройках проекта и проверьте исправление снова.
doubt-base-fails = Проверки падают уже на базовой ветке, без исправления.
doubt-checks-fail = С исправлением проверки падают.
doubt-could-not-run = Не удалось запустить команду.
doubt-fails-without-tests = Проверки падают и без новых тестов, поэтому их падение ничего не показывает.
doubt-flaky = При повторном запуске тест дал другой результат.
doubt-load-failure = Без исправления тесты падают лишь потому, что их не удаётся скомпилировать, загрузить или вызвать.
doubt-machine-fault = Запуск прервался из-за сбоя компьютера.
doubt-no-test = Исправление не добавляет и не меняет тестов.
doubt-old-test-not-run = Прежнюю версию изменённого теста не удалось запустить с исправлением.
doubt-only-tests = В изменении только тесты и текст, поэтому нет исправления, которое можно было бы убрать.
doubt-passes-without-fix = Тесты проходят и без исправления.
doubt-report-unusable = Не удалось использовать отчёт о тестах.
doubt-test-reads-source = Тест читает текст исходного кода, а не выполняет его.
doubt-test-switched-off = Тест отключён, а если его вернуть, он падает.
doubt-test-weakened = Тест ослаблен: его прежняя версия падает с исправлением, а новая проходит без него.
doubt-tests-fail-alone = Новые тесты падают с исправлением, если запустить их отдельно.
doubt-timed-out = Команде не хватило времени.
doubt-wrong-checkout = Проверки выполняют код из вашей рабочей копии, а не исправление.
machine-disk-full = Диск был заполнен.
machine-fault-hint = Устраните проблему на этом компьютере и выполните `orchai project try`.
machine-host-refused = Ограничение сети проекта заблокировало { $host }.
machine-offline = Сеть была недоступна.
machine-out-of-memory = Программа была завершена извне, как бывает при нехватке памяти.
machine-port-in-use = Порт был занят.
no-check-command = В проекте нет команды проверки.
no-check-command-hint = Задайте её в настройках проекта или примените без проверок.
no-command-to-try = Нет команд для пробного запуска.
no-command-to-try-hint = Задайте команду подготовки или команду проверки.
proof-already-failing =
    { $count ->
        [one] { $number } падал и раньше.
        [few] { $number } падали и раньше.
        [many] { $number } падали и раньше.
       *[other] { $number } падали и раньше.
    }
proof-broken =
    { $count ->
        [one] Ломает { $number } тест.
        [few] Ломает { $number } теста.
        [many] Ломает { $number } тестов.
       *[other] Ломает { $number } теста.
    }
# In these, $count selects the plural form, and $number is the same number as it is shown.
proof-fixed =
    { $count ->
        [one] Чинит { $number } тест.
        [few] Чинит { $number } теста.
        [many] Чинит { $number } тестов.
       *[other] Чинит { $number } теста.
    }
proof-flaky =
    { $count ->
        [one] { $number } нестабилен.
        [few] { $number } нестабильны.
        [many] { $number } нестабильны.
       *[other] { $number } нестабильны.
    }
proof-still-passing =
    { $count ->
        [one] { $number } по-прежнему проходит.
        [few] { $number } по-прежнему проходят.
        [many] { $number } по-прежнему проходят.
       *[other] { $number } по-прежнему проходят.
    }
proven-by-command = Команда падает без исправления и проходит с ним. Она не даёт результатов по отдельным тестам, поэтому доказательство грубее.
proven-by-new-tests = Новые тесты падают без исправления и проходят с ним.
report-incomplete = Отчёт оборван: запуск тестов остановился, не дойдя до конца.
report-malformed = У отчёта неверный формат.
report-missing = Проверка не записала отчёт.
report-stale = Отчёт устарел: он существовал ещё до запуска проверки.
report-too-deep = В отчёте слишком глубокая вложенность: предел — 100 уровней.
report-too-large = Отчёт слишком велик: предел — 50 МБ и 500 000 тестов.
run-checks-on-base = Проверки на базовой ветке
run-checks-with-fix = Проверки с исправлением
run-checks-without-tests = Проверки без новых тестов
run-could-not-start = не удалось запустить
run-ended = { $purpose }: { $result }
run-failed = неудачно
run-old-tests = Старые тесты с исправлением
run-outcome = { $result }.
run-outcome-with-output = { $result }: { $output }
run-passed = успешно
run-setup = Подготовка
run-started = { $purpose }: { $command }
run-tests-with-fix = Новые тесты с исправлением
run-tests-without-fix = Новые тесты без исправления
run-timed-out = время истекло
test-counts = { $counts }.
tests-failing =
    { $count ->
        [one] { $number } падает
        [few] { $number } падают
        [many] { $number } падают
       *[other] { $number } падают
    }
tests-found =
    { $count ->
        [one] Найден { $number } тест
        [few] Найдено { $number } теста
        [many] Найдено { $number } тестов
       *[other] Найдено { $number } теста
    }
tests-skipped =
    { $count ->
        [one] { $number } пропущен
        [few] { $number } пропущено
        [many] { $number } пропущено
       *[other] { $number } пропущено
    }
wrong-checkout-hint = Включите песочницу или устанавливайте проект командой подготовки, чтобы ничто не вело в { $path }.

## Actions. Each is an infinitive that completes "Не удалось …".

action-inspect-check-output = просмотреть, что оставили проверки
action-keep-setup = сохранить то, что создала команда подготовки
action-prepare-checkout = подготовить рабочую копию
action-run-commands = выполнить команды проекта
run-chosen-tests = Выбранные тесты
