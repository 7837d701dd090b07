### The findings of `orchai doctor`

doctor-check-not-tried = Команда проверки ещё не запускалась.
doctor-check-not-tried-hint = Выполните `orchai project try`.
doctor-checks-without-report = Проверки проходят, но не дают результатов по отдельным тестам.
doctor-git-version = git { $version }.
doctor-key-in-file = Ключ шифрования учётных данных лежит в папке данных, в файле, который можете читать только вы.
doctor-key-in-file-hint = Чтобы хранить его в связке ключей, запустите её (например, GNOME Keyring), затем удалите все подключения и войдите заново.
doctor-key-in-keyring = Ключ шифрования учётных данных хранится в системной связке ключей.
doctor-network-limited = Запускам доступны только разрешённые хосты.
doctor-network-needs-sandbox = Пока песочница выключена, сеть ограничить нельзя, поэтому ничего не запускается.
doctor-network-needs-sandbox-hint = Выполните `orchai project set --sandbox on` или укажите `--network open`.
doctor-network-open = Любой, кто может писать в { $tracker }, управляет агентом, которому доступны все хосты.
doctor-network-open-hint = Если туда могут писать посторонние, выполните `orchai project set --network listed`.
doctor-no-check-hint = Исправления останутся непроверенными, пока вы не зададите её через `orchai project set --check`.
doctor-no-notifications = Служба уведомлений не отвечает, поэтому они видны только в окне Orchai.
doctor-no-notifications-hint = Запустите Orchai в сеансе рабочего стола или включите службу уведомлений, например dunst.
doctor-no-sandbox = Агенты работают без песочницы. { $detail }
doctor-notifications-work = Их показывает { $server }.
doctor-sandbox-off = Песочница работает, но выключена для { $projects }.
doctor-sandbox-off-hint = Включите её командой `orchai project set --sandbox on`.
doctor-sandbox-required = Без песочницы ни один агент не запустится. { $detail }
doctor-site-answers = { $url } отвечает.
