### La boîte de réception, le backlog et le résumé

backlog-ambiguous = Plusieurs trackers ont un ticket { $number } dans le backlog.
backlog-ambiguous-hint = Donnez plutôt son adresse.
backlog-no-longer-matches = Ces tickets sont fermés ou ne correspondent plus au filtre, et n’ont pas été mis en file : { $tickets }.
backlog-no-longer-matches-hint = Autres tickets mis en file : { $count }. Pour faire corriger l’un de ceux-ci malgré tout, ajoutez-le par son adresse.
digest-nowhere = Le résumé n’a aucune destination.
digest-nowhere-hint = Configurez Telegram ou un webhook dans les réglages, ou avec `orchai login`.
item-backlog-ticket = le ticket { $number } du backlog
not-in-backlog-hint = `orchai backlog` liste les tickets qui peuvent être mis en file. Celui-ci y est peut-être déjà.
nothing-to-dismiss = Le ticket { $ticket } ne s’est pas conclu par « aucun changement ».
nothing-to-dismiss-hint = Pour le retirer de la boîte de réception, reportez-le ou abandonnez-le.
priority-unknown = { $typed } n’est pas une priorité.
priority-unknown-hint = Utilisez critical, high, medium ou low.
snooze-invalid = Un ticket ne peut pas être reporté à cette date.
snooze-invalid-hint = Choisissez un moment dans les { $days } prochains jours.
ticket-not-in-inbox = Le ticket { $ticket } n’est pas dans la boîte de réception.
ticket-not-in-inbox-hint = Seul un ticket qui vous attend peut être reporté.
time-of-day-invalid = « { $typed } » n’est pas une heure.
time-of-day-invalid-hint = Écrivez-la sous la forme 08:30.
webhook-address-hint = Collez l’adresse d’un webhook entrant, comme https://hooks.slack.com/services/…
webhook-not-set-up = Aucun webhook n’est configuré.
webhook-not-set-up-hint = Ajoutez-en un dans les réglages, ou avec `orchai login webhook`.
webhook-refused = Le webhook de { $site } a répondu { $reason }.
webhook-refused-hint = Vérifiez que le webhook et son canal existent toujours, puis configurez-le de nouveau.
