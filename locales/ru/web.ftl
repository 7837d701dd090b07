### Web requests and Telegram

address-has-credential = В адресе есть логин или пароль.
address-has-credential-hint = Уберите часть до @.
address-not-web = Адрес { $service } — не веб-адрес.
address-plain-http = По обычному http ваши учётные данные были бы видны в сети.
address-plain-http-hint = Используйте https-адрес сайта.
address-unreadable = Не удаётся разобрать адрес { $service }: { $cause }.
answer-not-from-api = { $site } вернул статус { $status } со страницей, которая не относится к его API.
answer-not-from-api-hint = Возможно, вместо него отвечает прокси. Проверьте адрес и попробуйте позже.
answer-too-large = Ответ { $site } превышает предел в { $limit }.
answer-too-large-hint = Проверьте адрес. Если настолько велика одна задача, перенесите её текст во вложение.
certificate-untrusted = Сертификат { $site } не является доверенным: { $cause }.
certificate-untrusted-hint = Войдите с PEM-файлом (--ca-file) центра сертификации вашей организации или сертификата самого сайта.
certificates-missing = Не удалось загрузить системные сертификаты: { $cause }.
certificates-missing-hint = Установите их (пакет ca-certificates).
list-too-large = Список с { $site } превышает предел в { $limit }.
list-too-large-hint = Проверьте адрес. Если трекер настолько велик, запускайте задачи по одной через `orchai solve URL`.
pem-file-invalid = В { $file } нет пригодного сертификата.
pem-file-invalid-hint = Укажите PEM-файл с одним или несколькими блоками «BEGIN CERTIFICATE».
site-unreachable = { $site } недоступен: { $cause }.
site-unreachable-hint = Проверьте адрес, сеть или VPN и настройки прокси.
telegram-address-has-token = В адресе Telegram есть токен.
telegram-address-has-token-hint = Укажите часть до /bot.
telegram-address-hint = Не указывайте его, если у вас нет своего сервера Bot API.
telegram-answered = Telegram ответил: { $reason }.
telegram-bot-in-use-hint = Сообщения этого бота получает другая программа. Укажите ID чата сами.
telegram-chat-invalid = Это не ID чата и не имя канала.
telegram-chat-invalid-hint = Укажите число вроде -1001234567890 или @channel. Список ID выводит `orchai login telegram` без --chat.
telegram-chat-refused-hint = Проверьте ID чата, добавьте бота в чат и отправьте ему /start.
telegram-check-address-hint = Проверьте адрес Bot API.
telegram-not-set-up = Telegram не настроен.
telegram-not-set-up-hint = Подключите его в настройках или командой `orchai login telegram --chat ID`.
telegram-token-invalid = Это не токен бота Telegram.
telegram-token-invalid-hint = Вставьте токен, который выдал @BotFather. Он выглядит как 123456:ABC-DEF.
telegram-token-refused-hint = Проверьте токен у @BotFather и войдите заново.

## Actions. Each is an infinitive that completes "Не удалось …".

action-locate-pem-file = найти PEM-файл
site-not-https = { $site } не отвечает по HTTPS.
site-not-https-hint = Проверьте адрес и порт. Обычный HTTP разрешён только в пределах этого компьютера.
site-not-https-local-hint = Если он работает по обычному HTTP, запишите адрес как { $address }.
