### Relecture et application des correctifs

applied-without-subtasks = Ces sous-tâches ont été ignorées et ne sont pas dans le correctif : { $titles }.
batch-conflict = Il est en conflit avec la branche, ou avec un correctif précédent, dans { $files }.
batch-of-several-projects = Ce correctif appartient à un autre projet.
batch-of-several-projects-hint = Appliquez séparément les correctifs de chaque projet.
batch-refused = Rien n’a été appliqué, à cause du ticket { $ticket }. { $cause }
batch-refused-hint = Laissez ce ticket de côté, et appliquez-le seul ensuite.
batch-size = Ce nombre de correctifs ne peut pas être appliqué en une fois.
batch-size-hint = Choisissez de 1 à { $limit } correctifs.
fix-not-checked-yet = Le correctif n’a pas encore été vérifié.
fix-not-checked-yet-hint = Relancez d’abord la vérification. Seul ce qui a été vérifié est poussé.
item-comment = le commentaire { $number }
no-budget-for-question = Le ticket a atteint son plafond de coût.
no-budget-for-question-hint = Une réponse demande l’exécution d’un agent. Relevez le plafond dans les réglages, puis reposez la question.
no-question-for-reporter = Le ticket { $ticket } n’a aucune question à publier sur un tracker.
no-question-for-reporter-hint = Ce n’est possible que pour un ticket de tracker sur lequel l’analyste a posé une question.
question-already-sent = La question a déjà été publiée sur le ticket { $ticket }.
question-already-sent-hint = Attendez la réponse de l’auteur, ou répondez vous-même.
question-empty = La question est vide.
question-empty-hint = Écrivez ce que vous voulez savoir.
subject-question = La question
