### Reviewing and applying fixes

applied-without-subtasks = Эти подзадачи пропущены и не вошли в исправление: { $titles }.
batch-conflict = Оно конфликтует с веткой или с одним из предыдущих исправлений в { $files }.
batch-of-several-projects = Это исправление относится к другому проекту.
batch-of-several-projects-hint = Применяйте исправления каждого проекта отдельно.
batch-refused = Из-за задачи { $ticket } ничего не применено. { $cause }
batch-refused-hint = Исключите эту задачу, а потом примените её отдельно.
batch-size = Столько исправлений нельзя применить вместе.
batch-size-hint =
    { $limit ->
        [one] Выберите от 1 до { $limit } исправления.
        [few] Выберите от 1 до { $limit } исправлений.
        [many] Выберите от 1 до { $limit } исправлений.
       *[other] Выберите от 1 до { $limit } исправления.
    }
fix-not-checked-yet = Исправление ещё не проверено.
fix-not-checked-yet-hint = Сначала проверьте его снова. На сервер отправляется только проверенное.
item-comment = комментарий { $number }
no-budget-for-question = Задача достигла лимита расходов.
no-budget-for-question-hint = Для ответа нужен запуск агента. Поднимите лимит в настройках и спросите снова.
no-question-for-reporter = У задачи { $ticket } нет вопроса для публикации в трекере.
no-question-for-reporter-hint = Это возможно только для задачи из трекера, по которой аналитик задал вопрос.
question-already-sent = Вопрос уже опубликован в задаче { $ticket }.
question-already-sent-hint = Дождитесь ответа автора или ответьте сами.
question-empty = Вопрос пуст.
question-empty-hint = Напишите, что вы хотите узнать.
subject-question = Вопрос
