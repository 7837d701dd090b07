### The sandbox and its network limits

bubblewrap-cant-start = bubblewrap установлен, но не запускается ({ $output }).
bubblewrap-missing = bubblewrap не установлен.
bubblewrap-missing-hint = Установите его, например `sudo apt install bubblewrap` или `sudo dnf install bubblewrap`.
bubblewrap-works = bubblewrap работает.
host-invalid = Одна из записей в списке разрешённых хостов — не имя хоста.
host-invalid-hint = Укажите имя вроде packages.example.com или *.example.com для целого домена.
network-access-invalid = { $typed } — не режим доступа к сети.
network-access-invalid-hint = Укажите open, listed или none.
network-agent-hosts-only = Запускам этого проекта доступны только хосты их агента.
network-agent-hosts-only-hint = Сначала выберите режим `listed`, например `orchai project set --network listed`.
network-list-too-long =
    { $most_listed ->
        [one] В списках проекта может быть не больше { $most_listed } хоста и { $most_listed } порта.
        [few] В списках проекта может быть не больше { $most_listed } хостов и { $most_listed } портов.
        [many] В списках проекта может быть не больше { $most_listed } хостов и { $most_listed } портов.
       *[other] В списках проекта может быть не больше { $most_listed } хоста и { $most_listed } порта.
    }
network-list-too-long-hint = Разрешите целый домен, например *.example.com.
network-needs-sandbox = Без песочницы сеть проекта ограничить нельзя, поэтому ничего не запущено.
port-invalid = { $typed } — не порт этого компьютера.
port-invalid-hint = Укажите число, например 5432.
port-privileged = Порт { $port } нельзя пробросить: слушать его может только root.
port-privileged-hint = Настройте службу на порт от { $lowest } до 65535.
sandbox-cant-start = Не удалось запустить песочницу: { $reason }.
sandbox-cant-start-hint = Проверьте пути проекта, доступные для записи, или выключите его песочницу: `orchai project set --sandbox off`.
sandbox-linux-only = Песочница в Orchai есть только в Linux.
sandbox-linux-only-hint = Ограничьте каждый трекер доверенными авторами или запускайте Orchai в виртуальной машине с Linux.
sandbox-namespaces-hint = Разрешите ему создавать пользовательские пространства имён. В Ubuntu 24.04 выполните `sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`. Контейнеру нужно разрешение его хоста.
sandbox-not-used = Запуск без песочницы. { $reason }
sandbox-stopped-working = Песочница перестала работать. { $reason }
sandbox-turn-off-hint = { $hint } Чтобы продолжить без неё, выполните `orchai project set --sandbox off`.

## Actions. Each is an infinitive that completes "Не удалось …".

action-create-folder-in = создать папку в { $path }
action-limit-network = ограничить сеть
action-prepare-sandbox = подготовить песочницу
action-run-program = запустить { $program } в { $folder }
action-set-up-push-guard = настроить защиту от push
