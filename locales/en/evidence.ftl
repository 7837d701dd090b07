### Checks, test reports and proofs

apply-checks-failed = On { $branch } with the fix, `{ $command }` { $result }. The branch is unchanged.
apply-checks-failed-hint = Read its output, then send feedback, or apply without checks.
apply-checks-inconclusive = { $doubt } { $fault } The branch is unchanged.
base-commands-fail-hint = Run `orchai project try` to see its output, and correct the commands in the project's settings.
base-host-refused = The project's commands failed on the base after its network limit refused { $host }.
base-host-refused-hint = If the project needs that host, run `orchai project allow { $host }`.
base-runs-no-test = No test can run on the base. The check command { $outcome }
base-setup-ended = The setup command { $outcome }
command-timeout-hint = Give it more time in the project's settings, then check the fix again.
doubt-base-fails = The checks already fail on the base, without the fix.
doubt-checks-fail = The checks fail with the fix.
doubt-could-not-run = A command could not run.
doubt-fails-without-tests = The checks fail without the new tests too, so their failure shows nothing.
doubt-flaky = A test gave another result on a second run.
doubt-load-failure = Without the fix the tests fail only because they can't be compiled, loaded or called.
doubt-machine-fault = A fault of the machine stopped a run.
doubt-no-test = The fix adds or changes no test.
doubt-old-test-not-run = The old form of a changed test could not be run with the fix.
doubt-only-tests = The change has only tests and prose, so there is no fix to take away.
doubt-passes-without-fix = The tests pass without the fix too.
doubt-report-unusable = A test report could not be used.
doubt-test-reads-source = The test reads the text of the source instead of running it.
doubt-test-switched-off = A test was switched off, and fails when it is put back.
doubt-test-weakened = A test was weakened: its old form fails with the fix, and its new form passes without it.
doubt-tests-fail-alone = The new tests fail with the fix when they are run alone.
doubt-timed-out = A command ran out of time.
doubt-wrong-checkout = The checks run the code in your own checkout, not the fix.
machine-disk-full = A disk was full.
machine-fault-hint = Fix the problem on this machine, then run `orchai project try`.
machine-host-refused = The project's network limit refused { $host }.
machine-offline = The network could not be reached.
machine-out-of-memory = A program was killed from outside, as happens when memory runs out.
machine-port-in-use = A port was in use.
no-check-command = The project has no check command.
no-check-command-hint = Set one in its settings, or apply without checks.
no-command-to-try = There is no command to try.
no-command-to-try-hint = Give a setup command or a check command.
proof-already-failing =
    { $count ->
       *[other] { $number } already failed.
    }
proof-broken =
    { $count ->
        [one] Breaks { $number } test.
       *[other] Breaks { $number } tests.
    }
# In these, $count selects the plural form, and $number is the same number as it is shown.
proof-fixed =
    { $count ->
        [one] Fixes { $number } test.
       *[other] Fixes { $number } tests.
    }
proof-flaky =
    { $count ->
       *[other] { $number } flaky.
    }
proof-still-passing =
    { $count ->
        [one] { $number } still passes.
       *[other] { $number } still pass.
    }
proven-by-command = The command fails without the fix and passes with it. It gives no result test by test, so this proof is coarser.
proven-by-new-tests = The new tests fail without the fix and pass with it.
report-incomplete = The report is cut short: the test runner stopped before its end.
report-malformed = The report is malformed.
report-missing = The check wrote no report.
report-stale = The report is stale: it was there before the check ran.
report-too-deep = The report is nested too deeply: the limit is 100 levels.
report-too-large = The report is too large: the limits are 50 MB and 500,000 tests.
run-checks-on-base = Checks on the base
run-checks-with-fix = Checks with the fix
run-checks-without-tests = Checks with the new tests taken out
run-could-not-start = could not run
run-ended = { $purpose }: { $result }
run-failed = failed
run-old-tests = Old tests with the fix
run-outcome = { $result }.
run-outcome-with-output = { $result }: { $output }
run-passed = passed
run-setup = Setup
run-started = { $purpose }: { $command }
run-tests-with-fix = New tests with the fix
run-tests-without-fix = New tests without the fix
run-timed-out = timed out
test-counts = { $counts }.
tests-failing =
    { $count ->
        [one] { $number } fails
       *[other] { $number } fail
    }
tests-found =
    { $count ->
        [one] { $number } test found
       *[other] { $number } tests found
    }
tests-skipped =
    { $count ->
       *[other] { $number } skipped
    }
wrong-checkout-hint = Turn the sandbox on, or have the setup command install the project, so that nothing leads to { $path }.

## Actions. Each completes "Could not …".

action-inspect-check-output = look at what the checks left behind
action-keep-setup = keep what the setup command made
action-prepare-checkout = prepare a checkout
action-run-commands = run the project's commands
run-chosen-tests = Chosen tests
