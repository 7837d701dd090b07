### Candidates, the challenger, sweeps, bisects and trials

attempt-makes-no-fix = Attempt { $number } only investigates the ticket, and has no fix.
attempt-makes-no-fix-hint = Choose an attempt that has one.
bisect-always-failed = No culprit: the test fails on every commit that was tried, back to { $commit } ({ $title }). If you know a commit on which it passes, give it as the good one.
bisect-cant-run = No culprit: the test no longer runs on { $commit }, where it failed before. Read the log, and check the project's commands.
bisect-culprit = The test fails since { $commit } ({ $title }), and passes just before it.
bisect-fails-since-it-runs = No culprit: the test fails as far back as { $commit } ({ $title }), and can't run before that. The bug may have come with the code that it tests.
bisect-flaky = No culprit: the test is flaky. It gave different results on the same commit, { $commit }.
bisect-good-fails = No culprit: the test also fails on { $commit }, which was given as good. Give an older commit, or none.
bisect-range = The culprit is one of { $count } commits, from { $oldest } to { $newest }. The test fails on the last, and can't run on the others.
bisect-shallow = No culprit: the test already fails on { $commit }, the oldest commit that the repository has.
budget-invalid = { $budget } is not a usable budget.
budget-invalid-hint = Give an amount of dollars above 0, or none.
candidates-out-of-range = { $count } is not a usable number of candidates.
challenger-failed = The challenger wrote no test. { $error }
commit-unknown = The repository has no commit "{ $name }".
commit-unknown-hint = Give a commit's id, a tag or a branch. Fetch it first if only the remote has it.
forecast-backport = The fix is checked on the branch as any fix is. An agent runs only to resolve a conflict, repair a failing check or review.
forecast-bisect = No agent runs. The test is run about { $runs } times for 1,000 commits, and more if some of them don't build.
forecast-branches = No agent runs. The test is run up to { $runs } times.
forecast-candidates =
    { $count ->
        [one] One fix is written.
       *[other] { $count } candidates are written in parallel, from one analysis.
    }
forecast-cap = It stops at ${ $usd }. That counts only the agents that report their cost.
forecast-cost = Agent runs: { $runs }, for about ${ $usd } going by the project's latest ones. Rounds of repair come on top.
forecast-run-time = One run last took about { $seconds } s.
forecast-sweep =
    { $count ->
        [one] One ticket needs a test.
       *[other] { $count } tickets need a test.
    }
forecast-thrifty = Up to { $count } candidates are written one after the other, until one is proven.
forecast-trial = Commits to replay: { $commits }. Agents: { $agents }.
forecast-unknown-cost = Agent runs: { $runs }. Their cost is unknown, since no agent has reported one in this project yet.
good-commit-not-earlier = { $good } doesn't come before { $bad }, on which the test fails.
good-commit-not-earlier-hint = Give one of that commit's ancestors, or none.
grade-budget-spent = A cost limit was reached before this run could end.
grade-no-fix = The agent made no fix.
grade-not-solved = These tests of the person's don't pass with the agent's fix: { $tests }.
grade-solved = The person's tests pass with the agent's fix.
item-trial = trial { $id }
kept-test-cant-run = The test failed earlier, and can't run on { $commit }.
kept-test-flaky = The test failed earlier, and now gives different results on { $commit }.
kept-test-passes = The test failed earlier, and passes on { $commit }. The commit that changed this could not be singled out.
kept-test-passes-since = The test failed earlier, and passes since { $commit } ({ $title }).
new-tests-base-fails = The check fails even without the new test, and doesn't say which tests fail.
new-tests-dont-run = The new test doesn't run the code: it can't be loaded, is not picked up, or only reads the source.
new-tests-flaky = The new test failed once, and not a second time.
new-tests-missing = The agent left no test.
new-tests-pass = The new test passes.
no-candidate-proven = No candidate is proven.
no-release-branch = No branch was given, and the project has no release branch.
no-release-branch-hint = Name the branches, or set the project's release branches.
note-challenge = The challenger's tests on the base: { $failing } failing, { $passing } passing.
note-parts = Each part of the fix is taken out in turn, for { $seconds } s at most.
note-starts-from-test = The fix starts from the test that the sweep kept: { $files }
note-testing-commit = Testing { $commit }: { $title }
note-trial-from-current-ticket = The agent gets the title and the description of the ticket that the commit names, as they are today.
note-trial-from-filed-ticket = The agent gets the title and the description of the ticket that the commit names, as it was filed.
note-trial-from-message = The commit names no readable ticket from a trusted reporter, so the agent gets the commit's message.
shallow-clone-hint = This is a shallow clone. Run `git fetch --unshallow` in it, then try again.
subject-parts-budget = The time for the parts of a fix
sweep-limit-invalid = A sweep can't be limited to 0 tickets.
sweep-limit-invalid-hint = Give a limit of 1 or more, or none.
sweep-need-info = No test can be written without an answer from the reporter.
sweep-not-reproduced = The problem was not reproduced, which doesn't show that it is gone.
sweep-not-testable = The agent found no way to test it.
sweep-reproduces = It still reproduces: its test fails on { $commit }.
sweep-same-failure = Its test fails on { $commit }, in the same way as that of { $ticket }.
ticket-already-queued = A fix has already been asked for on ticket { $ticket }.
ticket-has-no-test = Ticket { $ticket } has no test that is known to show its bug.
ticket-has-no-test-hint = That takes a proven fix, or a sweep that reproduced it.
ticket-is-trial = This ticket is one run of a trial.
ticket-is-trial-hint = It can only be read or cancelled. Start another trial to run it again.
ticket-only-swept = Ticket { $ticket } has only been swept.
ticket-only-swept-hint = Queue it for a fix first.
too-many-branches = { $count } branches are too many to test at once.
too-many-branches-hint = Name { $limit } at most.
trial-isolated = The sandbox keeps the agents from your repository and from later commits.
trial-no-commits = No recent commit of { $branch } changes both code and tests.
trial-no-commits-hint = Name the commits yourself, or set the project's test paths if Orchai doesn't recognise its tests.
trial-no-sandbox = There is no sandbox to keep the agents from your repository, so they could read the answer there. The results may be too good.
trial-open-network = The sandbox keeps the agents from your repository. The network is open, so they could still find a public project's answer online.
trial-size = A trial can't have that many commits or agents.
trial-size-hint = Choose from 1 to { $commits } commits, and { $agents } agents at most.
ungradable-does-not-run = It can't be graded: the project's commands don't run on this commit.
ungradable-fails-after = It can't be graded: the check fails on this commit, and no test goes from failing to passing.
ungradable-first-commit = It can't be graded: it is the first commit.
ungradable-flaky = It can't be graded: its tests gave different results on the same code.
ungradable-new-names = It can't be graded: its tests can't run without names that the commit adds, and an agent would have to guess those.
ungradable-no-tests = It can't be graded: it doesn't change both code and tests.
ungradable-passes-before = It can't be graded: its tests pass even without its change to the code.
ungradable-shallow = It can't be graded: the repository lacks its parent.
winner-best-evidence = Candidate { $number } has the best evidence.
winner-fewest-warnings = Candidate { $number } passes as many tests as the next, and has fewer warnings.
winner-first = Candidate { $number } ties with the next on tests, warnings and size, and came first.
winner-most-tests = Candidate { $number } passes { $passed } of the { $total } tests. The next best passes { $next }.
winner-only-fix = Candidate { $number } is the only one with a fix.
winner-only-proven = Candidate { $number } is the only one that is proven.
winner-smallest = Candidate { $number } ties with the next on tests and warnings, and is smaller.
