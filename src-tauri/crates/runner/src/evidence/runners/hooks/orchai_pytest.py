"""A pytest plugin that reports each test to Orchai. It also works in the workers of pytest-xdist."""

import os

import orchai_hook


def install(config_module):
    manager = config_module.PytestPluginManager
    original = manager.__init__

    def __init__(self, *args, **kwargs):
        original(self, *args, **kwargs)
        if orchai_hook.is_wanted():
            self.register(make_plugin(), "orchai")

    manager.__init__ = __init__


def make_plugin():
    import pytest

    request = orchai_hook.read_request()
    chosen = orchai_hook.chosen_tests(request)
    chosen_files = {file for file, _ in chosen or []}

    class Plugin:
        report = None

        @pytest.hookimpl(tryfirst=True)
        def pytest_sessionstart(self, session):
            config = session.config
            self.root = str(getattr(config, "rootpath", None) or config.rootdir)
            config.option.continue_on_collection_errors = True
            if not hasattr(config, "workerinput") and not config.option.collectonly:
                self.report = orchai_hook.Report()

        @pytest.hookimpl(tryfirst=True)
        def pytest_configure(self, config):
            # pytest-xdist reads the limit when it is configured.
            config.option.maxfail = 0

        @pytest.hookimpl(hookwrapper=True)
        def pytest_collection(self):
            # By now the workers have started, with the variables that they need.
            orchai_hook.restore_environment(request)
            yield

        if chosen is not None and int(pytest.__version__.split(".")[0]) >= 7:

            def pytest_ignore_collect(self, collection_path):
                is_other = collection_path.suffix == ".py" and str(collection_path) not in chosen_files
                return True if is_other and collection_path.name != "__init__.py" else None

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items):
            if chosen is not None:
                items[:] = [item for item in items if self.locate(item.nodeid) in chosen]

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_makereport(self, call):
            outcome = yield
            if call.excinfo is not None:
                outcome.get_result().orchai = list(orchai_hook.describe(call.excinfo.value, request["root"]))

        def pytest_runtest_logreport(self, report):
            if self.report is None:
                return
            if report.failed:
                headline, origin = getattr(report, "orchai", ("", None))
                self.report.add(*self.locate(report.nodeid), "failed", headline + "\n\n" + report.longreprtext, origin)
            elif report.skipped:
                self.report.add(*self.locate(report.nodeid), "skipped")
            elif report.passed and report.when == "call":
                self.report.add(*self.locate(report.nodeid), "passed")

        def pytest_collectreport(self, report):
            if self.report is not None and report.failed:
                errors = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
                message = "\n".join(errors[-1:] + ["", report.longreprtext])
                self.report.add(*self.locate(report.nodeid), "not_loaded", message)

        def pytest_keyboard_interrupt(self):
            # A call of `pytest.exit` comes here too. The report stays empty, whatever the exit code.
            self.report = None

        @pytest.hookimpl(trylast=True)
        def pytest_sessionfinish(self, session, exitstatus):
            if self.report is None or exitstatus == 3:
                return
            self.report.finish()
            if session.exitstatus == 1 and self.report.go_on() or session.exitstatus == 5 and chosen is not None:
                session.exitstatus = 0

        def locate(self, node):
            file, _, name = node.partition("::")
            return os.path.normpath(os.path.join(self.root, file)), name

    return Plugin()
