### Trackers, their filters, and Tuleap

address-names-no-ticket = L’adresse ne désigne aucun ticket Tuleap, et n’est sur aucun site GitHub auquel Orchai est connecté.
address-names-no-ticket-hint = Collez la page du ticket, comme https://tuleap.example.com/plugins/tracker/?aid=1234. Pour GitHub Enterprise, lancez d’abord `orchai login github --api-url URL`.
address-names-no-tracker = L’adresse ne désigne aucun tracker.
address-names-no-tracker-hint = Collez la page du tracker ou d’un de ses tickets, comme { $site }/plugins/tracker/?tracker=42. Pour GitHub Enterprise, lancez d’abord `orchai login github --api-url { $site }`.
attachment-too-large = Elle est trop volumineuse : un fichier peut peser { $file_limit }, et ceux d’un ticket { $ticket_limit } en tout.
attachments-too-many = Seules les { $limit } premières pièces jointes d’un ticket sont téléchargées.
attachments-too-slow = Le téléchargement des pièces jointes du ticket a pris trop de temps.
comment-not-shown = Le tracker a accepté le commentaire d’Orchai, mais ne le montre pas.
comment-not-shown-hint = Vérifiez que le compte peut lire les commentaires du ticket.
condition-empty = La condition sur « { $field } » n’a pas de valeur.
condition-empty-hint = Choisissez une valeur, ou retirez la condition.
condition-not-a-number = « { $field } » contient des nombres, et « { $value } » n’en est pas un.
condition-not-a-number-hint = Écrivez un nombre comme 3 ou 2.5.
condition-unreadable = La condition « { $text } » est illisible.
condition-unreadable-hint = Écrivez CHAMP=A,B ou CHAMP!=A,B, avec des guillemets droits autour d’une valeur qui contient une virgule ou un signe égal. Pour un ET, répétez --where.
credential-refused = { $site } a refusé les identifiants enregistrés, donc Orchai ne les envoie plus.
field-ambiguous = Plusieurs champs s’intitulent « { $typed } ».
field-ambiguous-hint = Utilisez un nom court : { $fields }.
field-unknown = { $tracker } n’a pas de champ « { $typed } » sur lequel filtrer.
field-unknown-hint = Ses champs sont : { $fields }.
filter-field-hidden = Le filtre utilise le champ « { $field } », que { $tracker } ne montre pas.
filter-field-hidden-hint = Modifiez le filtre, ou demandez à l’administrateur du tracker le droit de lire ce champ.
key-for-other-site-hint = Collez une clé pour ce site.
leave-out-hint = Ne l’indiquez pas.
no-status-field = Le ticket { $number } n’a pas de champ de statut à modifier.
no-status-field-hint = Retirez des paramètres du tracker le statut des correctifs appliqués.
no-tracker = Le projet ne surveille aucun tracker.
no-tracker-hint = Ajoutez-en un avec `orchai tracker add URL`.
polling-interval-invalid = L’intervalle de relève est de { $minutes } minutes.
polling-interval-invalid-hint = Donnez entre 1 et { $limit } minutes, soit une semaine.
polling-stopped = La relève s’est arrêtée
proxy-needs-login = Le proxy qui mène à { $site } demande une authentification.
proxy-needs-login-hint = Mettez ces identifiants dans vos paramètres de proxy.
status-unknown = { $tracker } n’a pas de statut « { $status } » à attribuer.
subtask-belongs-elsewhere = #{ $number } est une sous-tâche que cet Orchai est en train de créer, ou qu’il a dans un autre projet.
subtask-belongs-elsewhere-hint = Lancez plutôt son parent.
ticket-not-in-preview = Le ticket { $ticket } ne fait pas partie de ceux qui correspondent.
ticket-not-in-preview-hint = Choisissez parmi les tickets de l’aperçu. Rien n’a été modifié.
tracker-already-watched = Le projet surveille déjà { $tracker }.
tracker-already-watched-hint = Modifiez plutôt ce tracker, dans la fenêtre ou avec `orchai tracker set`.
tracker-ambiguous = Le projet surveille plusieurs trackers.
tracker-pick-hint = Indiquez l’un de ceux-ci : { $trackers }.
tracker-unknown = Le projet ne surveille aucun tracker de ce nom.
tuleap-access-denied = { $site } a refusé de montrer { $what } ({ $reason }).
tuleap-access-denied-hint = Vérifiez dans votre navigateur que vous pouvez l’ouvrir, et que ni votre compte ni son mot de passe n’ont expiré.
tuleap-address-hint = Collez-la depuis votre navigateur, comme https://tuleap.example.com/plugins/tracker/?tracker=42.
tuleap-anonymous = { $site } a répondu comme à un visiteur anonyme.
tuleap-anonymous-hint = Un proxy retire sans doute les identifiants. Demandez à son administrateur de transmettre les en-têtes X-Auth-AccessKey et Authorization.
tuleap-attachment-lost = { $site } a perdu ou endommagé la pièce jointe { $id }.
tuleap-attachment-lost-hint = Demandez au rapporteur de la joindre de nouveau.
tuleap-change-refused = { $site } a refusé de modifier { $what } ({ $reason }).
tuleap-change-refused-hint = Un champ obligatoire est peut-être vide, ou le workflow du tracker l’interdit. Essayez la même chose dans votre navigateur.
tuleap-credential-refused = { $site } a refusé { $credential }.
tuleap-failed = { $site } n’a pas pu fournir { $what } ({ $reason }).
tuleap-failed-hint = Réessayez plus tard. Si cela persiste, prévenez l’administrateur du site.
tuleap-key-invalid = La clé d’accès contient un saut de ligne ou un caractère de contrôle.
tuleap-key-invalid-hint = Recopiez-la depuis Tuleap.
tuleap-key-refused-hint = Connectez-vous avec une clé non expirée qui a la portée REST.
tuleap-log-in-hint = Connectez-vous depuis les paramètres, ou avec `orchai login tuleap { $site }`.
tuleap-login-page = { $site } a répondu par une page web ou une redirection ({ $status }), pas par son API.
tuleap-login-page-hint = Une authentification unique ou un proxy se trouve peut-être devant. Vérifiez l’adresse, et demandez que /api soit laissé accessible.
tuleap-no-secret = Aucune clé d’accès ni aucun mot de passe n’a été donné.
tuleap-no-secret-hint = Créez une clé d’accès avec la portée REST dans les préférences de votre compte Tuleap, sous Clés et jetons.
tuleap-no-transition = Le workflow du tracker n’a pas de transition de « { $from } » à « { $to } ».
tuleap-no-transition-hint = Faites avancer le ticket dans votre navigateur, ou choisissez un autre statut pour les correctifs appliqués.
tuleap-not-api = { $site } ne répond pas comme l’API de Tuleap.
tuleap-not-api-hint = Vérifiez l’adresse : c’est celle que vous ouvrez dans votre navigateur.
tuleap-not-shown = { $site } ne montre pas { $what } à votre compte.
tuleap-not-shown-hint = Il a peut-être été supprimé, ou vous est interdit. Vérifiez que vous pouvez l’ouvrir dans votre navigateur.
tuleap-password-refused-hint = Reconnectez-vous. Un compte à authentification unique a besoin d’une clé d’accès.
tuleap-site-not-named = Aucun site Tuleap n’a été indiqué.
tuleap-site-not-named-hint = Donnez l’adresse de celui à tester.
use-one-of-hint = Utilisez l’une de ces valeurs : { $names }.
user-unknown = { $site } n’a aucun utilisateur dont l’identifiant est « { $name } ».
user-unknown-hint = Donnez l’identifiant, pas le nom. Tuleap l’affiche entre parenthèses.
value-ambiguous = « { $typed } » peut désigner plusieurs valeurs de « { $field } ».
value-ambiguous-hint = Écrivez l’une de celles-ci en entier : { $values }.
value-unknown = « { $field } » n’a pas de valeur « { $typed } ».
value-unknown-hint = Ses valeurs sont : { $values }.

## Items. Each completes a sentence such as "There is no …".

item-access-key = la clé d’accès
item-changed-tickets = les tickets modifiés
item-password = l’identifiant et le mot de passe
item-project-list = la liste des projets
item-ticket-comments = les commentaires du ticket { $id }
item-user-list = la liste des utilisateurs
item-your-access-key = votre clé d’accès
item-your-account = votre compte
