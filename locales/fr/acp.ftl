### Les agents qui parlent ACP, et l’agent de secours

acp-edited-unasked = { $agent } a modifié { $path } sans le demander, dans un rôle en lecture seule.
acp-edited-unasked-hint = Réglez l’agent pour qu’il demande avant de modifier, ou activez le bac à sable.
acp-install-hint = Installez-le avec `{ $command }`, ou donnez son chemin complet après `acp:`.
acp-line-too-long = Une ligne de sortie trop longue a été omise.
acp-no-answer = { $agent } n’a pas répondu dans l’Agent Client Protocol.
acp-no-answer-hint = Mettez-le à jour, et vérifiez que sa ligne de commande a l’argument qui lance son mode ACP, comme `--acp`.
acp-no-model-choice = { $agent } ne propose aucun choix de modèle, et ne peut donc pas recevoir { $model }.
acp-no-model-choice-hint = Laissez le modèle vide, et indiquez-le dans les arguments ou les réglages de l’agent.
acp-no-program = Aucun programme ne suit `acp:`.
acp-no-program-hint = Écrivez-le sans espace, comme dans `acp:qwen`.
acp-opens-session = ouvre une session
acp-other-version = { $agent } parle la version { $version } de l’Agent Client Protocol, et Orchai la version 1.
acp-other-version-hint = Mettez Orchai à jour, ou utilisez une autre version de l’agent.
acp-too-many-requests = { $agent } a envoyé trop de requêtes, et a été arrêté.
fallback-agent-is-same = { $agent } ne peut pas être son propre agent de secours, car une limite d’utilisation le suspend avec tous ses modèles.
fallback-agent-is-same-hint = Choisissez un autre programme comme agent de secours, ou n’en mettez aucun.
note-fallback-agent = { $usual } a atteint sa limite d’utilisation, donc { $agent } fait cette étape.
notify-fallback-agent = { $agent } prend le relais
