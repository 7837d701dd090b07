### Linear

linear-item-team = команда { $name }
linear-limit-attachments = Файлы из текста задачи скачиваются. Ссылки на другие инструменты не читаются.
linear-not-self-hosted = Этот адрес не на linear.app, а других сайтов у Linear нет.
linear-token-hint = Создайте личный ключ API в разделе Settings, Security & access с правами на чтение и запись.
