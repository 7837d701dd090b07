### Reviewing and applying fixes

applied-without-subtasks = These subtasks were skipped, and are not in the fix: { $titles }.
batch-conflict = It conflicts with the branch, or with a fix before it, in { $files }.
batch-of-several-projects = This fix belongs to another project.
batch-of-several-projects-hint = Apply the fixes of each project apart.
batch-refused = Nothing was applied, because of ticket { $ticket }. { $cause }
batch-refused-hint = Leave that ticket out, and apply it alone afterwards.
batch-size = That number of fixes can't be applied together.
batch-size-hint = Choose from 1 to { $limit } fixes.
fix-not-checked-yet = The fix has not been checked yet.
fix-not-checked-yet-hint = Check it again first. Only what has been checked is pushed.
item-comment = comment { $number }
no-budget-for-question = The ticket has reached its cost cap.
no-budget-for-question-hint = An answer takes an agent run. Raise the cap in Settings, then ask again.
no-question-for-reporter = Ticket { $ticket } has no question to post on a tracker.
no-question-for-reporter-hint = That is possible only for a tracker's ticket on which the analyst has asked something.
question-already-sent = The question has already been posted on ticket { $ticket }.
question-already-sent-hint = Wait for the reporter's answer, or answer it yourself.
question-empty = The question is empty.
question-empty-hint = Write what you want to know.
subject-question = The question
