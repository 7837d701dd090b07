"""Usage: cpu-time.py FILE PROGRAM [ARGUMENT...]

Runs the program, and writes to FILE the CPU seconds of its whole process tree.

`time` misses what runs in bubblewrap: bubblewrap exits without waiting for the first process of its PID namespace,
so that process's time goes to init. This script adopts such orphans and waits for them.
"""

import ctypes
import os
import resource
import subprocess
import sys

PR_SET_CHILD_SUBREAPER = 36

if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
    sys.exit("This system does not let a process adopt orphans, so their CPU time can't be counted.")
before = resource.getrusage(resource.RUSAGE_CHILDREN)
status = subprocess.call(sys.argv[2:])
try:
    while True:
        os.wait()
except ChildProcessError:
    pass
after = resource.getrusage(resource.RUSAGE_CHILDREN)
with open(sys.argv[1], "w") as file:
    file.write(str(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
sys.exit(status)
