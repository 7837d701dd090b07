"""Waits for pytest or unittest to be imported, and holds what their two hooks share.

Every Python process of the run loads this, so it imports little until a runner starts.
"""

import atexit
import os
import sys

RUN = os.environ["ORCHAI_TEST_RUN"]
HOOKS = {"_pytest.config": "orchai_pytest", "unittest.runner": "orchai_unittest"}


def read_request():
    import json

    with open(os.path.join(RUN, "request.json"), encoding="utf-8") as file:
        return json.load(file)


def is_wanted():
    """False inside a test, whose own runs of a runner are no part of the result."""
    return "ORCHAI_TEST_RUN" in os.environ


def restore_environment(request):
    os.environ.pop("ORCHAI_TEST_RUN", None)
    for name, added in request["added"].items():
        # A shim that puts a variable back writes it in front.
        bare = added.strip(" :;")
        value = os.environ.get(name, "").replace(added, "", 1) if added != bare else os.environ.get(name, "")
        value = value.replace(bare + os.pathsep, "", 1).replace(bare, "", 1)
        if value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


def chosen_tests(request):
    """Each chosen test as its absolute file and its name, or None to run them all."""
    if request["chosen"] is None:
        return None
    own = [test for test in request["chosen"] if test["runner"] == "python"]
    return {(os.path.normpath(os.path.join(request["root"], test["file"])), test["name"]) for test in own}


def is_own_file(path, root):
    return path.startswith(root + os.sep) and "site-packages" not in path


def describe(error, root):
    """The error with the line that raised it, and the innermost file of the repository in its stack."""
    import traceback

    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if is_own_file(os.path.abspath(frame[0]), root)
    ]
    # A wrapper that only passes its arguments on is not where a wrong call comes from.
    frames = [frame for frame in frames if "*args" not in (frame[3] or "") and "**kw" not in (frame[3] or "")]
    lines = "".join(traceback.format_exception_only(type(error), error)).strip().splitlines()
    if not frames:
        return "\n".join(lines), None
    file, number, _, source = frames[-1]
    place = "  {}:{}: {}".format(os.path.abspath(file), number, source)
    return "\n".join(lines[:3] + [place] + lines[3:]), os.path.abspath(file)


class Report:
    """An empty file until it is finished, which tells Orchai that the runner stopped early."""

    def __init__(self):
        import time

        self.stem = os.path.join(RUN, "reports", "{}-{}-{}".format(int(time.time() * 1000), os.getpid(), id(self)))
        self.tests = {}
        open(self.stem + ".python", "w").close()

    def add(self, file, name, status, message="", origin=None):
        """A test may be heard of several times: its first failure stays, and a skip outranks a pass."""
        rank = ["passed", "skipped", "failed", "not_loaded"].index
        known = self.tests.get((file, name))
        if known is None or rank(status) > rank(known["status"]):
            test = {"file": file, "name": name, "status": status, "message": message[:4000], "origin": origin}
            self.tests[file, name] = test

    def finish(self):
        import json

        with open(self.stem + ".python", "w", encoding="utf-8", errors="replace") as file:
            json.dump(list(self.tests.values()), file, ensure_ascii=False)

    def go_on(self):
        """Whether the runner should exit with 0 because its failure is in the report."""
        if not any(test["status"] in ("failed", "not_loaded") for test in self.tests.values()):
            return False
        open(self.stem + ".went-on", "w").close()
        return True


class Finder:
    """Lets the usual finders do their work, and installs a hook once its runner's module has been run."""

    def find_spec(self, name, path=None, target=None):
        if name not in HOOKS:
            return None
        import importlib.util

        hook_name = HOOKS.pop(name)
        spec = importlib.util.find_spec(name)
        if spec is None:
            return None
        run_module = spec.loader.exec_module

        def exec_module(module):
            run_module(module)
            if module.__name__ == name:
                file = os.path.join(RUN, "hooks", hook_name + ".py")
                hook_spec = importlib.util.spec_from_file_location(hook_name, file)
                hook = importlib.util.module_from_spec(hook_spec)
                hook_spec.loader.exec_module(hook)
                hook.install(module)

        spec.loader.exec_module = exec_module
        return spec


def note_users_checkout():
    """With no sandbox, an editable install leads to the user's own files instead of the checkout under test."""
    request = read_request()
    checkout = request["users_checkout"]
    for module in list(sys.modules.values()) if checkout else []:
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or not is_own_file(file, checkout):
            continue
        if os.path.isfile(os.path.join(request["root"], os.path.relpath(file, checkout))):
            with open(os.path.join(RUN, "reports", "python.outside"), "w", encoding="utf-8") as note:
                note.write(file)
            return


sys.meta_path.insert(0, Finder())
if os.path.exists(os.path.join(RUN, "no-sandbox")):
    atexit.register(note_users_checkout)
