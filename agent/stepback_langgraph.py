"""Runs a LangGraph thread, waiting at each interrupt for its answer from Stepback.

Copy this file into your project. It needs only the `stepback` command.
"""

import os
import shutil
import subprocess


def invoke_with_approvals(graph, input, config, *, database, timeout_seconds=None, command=("stepback",)):
    """Like `graph.invoke`. `database` is the file of its SqliteSaver. An input of None continues a thread."""
    thread = str(config["configurable"]["thread_id"])
    timeout = [] if timeout_seconds is None else [f"--timeout={timeout_seconds}"]
    # On Windows the command is a .cmd, which is not found by its bare name.
    program = [shutil.which(command[0]) or command[0], *command[1:]]
    wait = [*program, "wait", f"--store={os.path.abspath(database)}", "--answered", *timeout, "--", thread]
    output = graph.invoke(input, config)
    while graph.get_state(config).interrupts:
        waited = subprocess.run(wait, capture_output=True, encoding="utf-8")
        if waited.returncode != 0:
            cause = waited.stderr.strip().rpartition("\n")[2]
            raise RuntimeError(f'The thread "{thread}" got no answer. {cause}')
        output = graph.invoke(None, config)
    return output
