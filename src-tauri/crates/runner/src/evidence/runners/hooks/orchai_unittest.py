"""Reports each test that unittest's text runner runs to Orchai. Django's runner is built on that one."""

import os
import sys

import orchai_hook


def install(runner_module):
    runner = runner_module.TextTestRunner
    original = runner.run

    def run(self, suite):
        if not orchai_hook.is_wanted():
            return original(self, suite)
        request = orchai_hook.read_request()
        chosen = orchai_hook.chosen_tests(request)
        if chosen is not None:
            keep_only(suite, chosen)
        report = orchai_hook.Report()
        make_result = self._makeResult
        self._makeResult = lambda: listen(make_result(), report, request["root"])
        self.failfast = False
        names = ["ORCHAI_TEST_RUN", *request["added"]]
        saved = {name: os.environ[name] for name in names if name in os.environ}
        orchai_hook.restore_environment(request)
        try:
            result = original(self, suite)
        finally:
            # A script may run several suites in turn.
            os.environ.update(saved)
        if not result.shouldStop:
            report.finish()
            # `unittest.main` takes its exit code from this answer.
            if sys._getframe(1).f_code.co_name == "runTests" and report.go_on():
                result.wasSuccessful = lambda: True
        return result

    runner.run = run


def locate(test):
    """The test's absolute file and its name. The name is empty for a module that could not be imported."""
    doctest = getattr(test, "_dt_test", None)
    if doctest is not None:
        return os.path.abspath(doctest.filename or doctest.name), doctest.name
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        return test._testMethodName, ""
    if not hasattr(test, "_testMethodName") or kind.__module__.startswith("unittest."):
        return "unittest", test.id()
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    prefix = "{}.{}.".format(kind.__module__, kind.__qualname__)
    name = test.id()[len(prefix) :] if test.id().startswith(prefix) else test.id()
    return os.path.abspath(file) if file else kind.__module__, "{}::{}".format(kind.__name__, name)


def keep_only(suite, chosen):
    tests = getattr(suite, "_tests", None)
    if isinstance(tests, list):
        tests[:] = [test for test in tests if hasattr(test, "_tests") or is_chosen(test, chosen)]
        for test in tests:
            keep_only(test, chosen)


def is_chosen(test, chosen):
    return locate(test) in chosen or not locate(test)[1]


def listen(result, report, root):
    def failed(test, error):
        if error is not None:
            import traceback

            file, name = locate(test)
            headline, origin = orchai_hook.describe(error[1], root)
            message = headline + "\n\n" + "".join(traceback.format_exception(*error))
            report.add(file, name, "failed" if name else "not_loaded", message, origin)

    def skipped(test, _reason):
        # Skipping one subtest leaves the rest of its test to decide.
        if not hasattr(test, "test_case"):
            report.add(*locate(test), "skipped")

    listeners = {
        "addSuccess": lambda test: report.add(*locate(test), "passed"),
        "addFailure": failed,
        "addError": failed,
        "addSubTest": lambda test, _subtest, error: failed(test, error),
        "addSkip": skipped,
        "addExpectedFailure": skipped,
        "addUnexpectedSuccess": lambda test: report.add(
            *locate(test), "failed", "It was expected to fail, and passed."
        ),
    }

    def both(listener, method):
        return lambda *args: (listener(*args), method(*args))[1]

    for name, listener in listeners.items():
        if hasattr(result, name):
            setattr(result, name, both(listener, getattr(result, name)))
    return result
