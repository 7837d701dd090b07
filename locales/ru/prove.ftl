prove-started = Идёт доказательство изменения в { $count ->
        [one] { $count } файле
        [few] { $count } файлах
        [many] { $count } файлах
       *[other] { $count } файла
    } относительно { $base }.
prove-no-change = Доказывать нечего: ни один файл не отличается от базы, { $base }.
prove-no-change-hint = Укажите более раннюю базу или коммит, который нужно доказать, например HEAD.
prove-no-project = { $folder } не является рабочей копией ни одного проекта Orchai.
prove-no-project-hint = Попросите пользователя добавить её командой `orchai project add`. Команды берутся из настроек проекта.
prove-other-project = { $folder } не является рабочей копией проекта { $project }.
prove-other-project-hint = Используйте { $path } или одно из его рабочих деревьев либо не указывайте проект.
prove-no-base = В этом репозитории нет базовой ветки { $branch }.
prove-no-parent = У коммита { $commit } здесь нет родителя, с которым его можно сравнить.
prove-unrelated-base = У изменения не найдено ни одного общего коммита с { $base }.
prove-base-hint = Укажите в качестве базы ветку или коммит, с которого начинается изменение.
prove-shallow-hint = Это неполный (shallow) клон. Получите базу и историю после неё, например командой `git fetch --unshallow origin main:refs/remotes/origin/main`, и укажите эту базу.
prove-too-large-hint = Добавьте сгенерированные файлы в `.gitignore` или закоммитьте изменение и докажите этот коммит.
prove-no-check = Нет команды, которая запускает тесты.
prove-no-check-hint = Задайте её через `--check CMD`, укажите закоммиченный файл настроек через `--settings FILE` или задайте её в проекте.
prove-no-check-guess-hint = Судя по файлам репозитория, подойдёт: orchai prove { $options }
prove-no-check-agent-hint = Попросите пользователя задать её командой `orchai project set --check CMD`.
prove-settings-missing = В базе, { $base }, нет файла { $file }.
prove-settings-missing-hint = Файл читается из базы, чтобы изменение не могло само выбирать себе проверки. Сначала смержите файл или укажите `--check CMD`.
