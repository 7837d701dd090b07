### Web requests and Telegram

address-has-credential = L’adresse contient un identifiant ou un mot de passe.
address-has-credential-hint = Retirez ce qui précède le @.
address-not-web = L’adresse { $service } n’est pas une adresse web.
address-plain-http = En http simple, vos identifiants seraient visibles sur le réseau.
address-plain-http-hint = Utilisez l’adresse https du site.
address-unreadable = L’adresse { $service } est illisible : { $cause }.
answer-not-from-api = { $site } a répondu avec le statut { $status }, sur une page qui ne vient pas de son API.
answer-not-from-api-hint = Un proxy répond peut-être à sa place. Vérifiez l’adresse, et réessayez plus tard.
answer-too-large = Une réponse de { $site } dépasse la limite de { $limit }.
answer-too-large-hint = Vérifiez l’adresse. Si un ticket est aussi gros, placez son texte dans une pièce jointe.
certificate-untrusted = Le certificat de { $site } n’est pas reconnu : { $cause }.
certificate-untrusted-hint = Connectez-vous avec un fichier PEM (--ca-file) de l’autorité de votre organisation, ou du certificat du site.
certificates-missing = Les certificats du système n’ont pas pu être chargés : { $cause }.
certificates-missing-hint = Installez-les (paquet ca-certificates).
list-too-large = Une liste de { $site } dépasse la limite de { $limit }.
list-too-large-hint = Vérifiez l’adresse. Si le tracker est aussi gros, lancez les tickets un par un avec `orchai solve URL`.
pem-file-invalid = { $file } ne contient aucun certificat utilisable.
pem-file-invalid-hint = Donnez un fichier PEM, avec un ou plusieurs blocs « BEGIN CERTIFICATE ».
site-unreachable = { $site } est injoignable : { $cause }.
site-unreachable-hint = Vérifiez l’adresse, votre réseau ou votre VPN, et vos paramètres de proxy.
telegram-address-has-token = L’adresse Telegram contient le jeton.
telegram-address-has-token-hint = Donnez la partie qui précède /bot.
telegram-address-hint = Ne l’indiquez pas, sauf si vous avez votre propre serveur Bot API.
telegram-answered = Telegram a répondu : { $reason }.
telegram-bot-in-use-hint = Un autre programme reçoit les messages de ce bot. Donnez vous-même l’identifiant de la discussion.
telegram-chat-invalid = La discussion n’est ni un identifiant ni un nom de canal.
telegram-chat-invalid-hint = Donnez un nombre comme -1001234567890, ou @canal. `orchai login telegram` sans --chat liste les identifiants.
telegram-chat-refused-hint = Vérifiez l’identifiant de la discussion, ajoutez-y le bot, et envoyez-lui /start.
telegram-check-address-hint = Vérifiez l’adresse de la Bot API.
telegram-not-set-up = Telegram n’est pas configuré.
telegram-not-set-up-hint = Configurez-le dans les paramètres, ou avec `orchai login telegram --chat ID`.
telegram-token-invalid = Ce n’est pas le jeton d’un bot Telegram.
telegram-token-invalid-hint = Collez celui que @BotFather vous a donné, de la forme 123456:ABC-DEF.
telegram-token-refused-hint = Vérifiez le jeton auprès de @BotFather, puis reconnectez-vous.

## Actions. Each completes "Could not …".

action-locate-pem-file = trouver le fichier PEM
site-not-https = { $site } ne répond pas en HTTPS.
site-not-https-hint = Vérifiez l’adresse et son port. Le HTTP simple n’est permis que sur cette machine.
site-not-https-local-hint = S’il utilise du HTTP simple, écrivez l’adresse ainsi : { $address }.
