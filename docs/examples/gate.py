import json
import subprocess
import sys


def ask(session, name, arguments):
    """Gives the arguments to run the call with, or raises with the reason."""
    request = json.dumps({"session": session, "name": name, "arguments": arguments})
    gate = subprocess.run(["stepback", "gate"], input=request, stdout=subprocess.PIPE, encoding="utf-8")
    answer = json.loads(gate.stdout)
    if gate.returncode != 0:
        raise PermissionError(answer["reason"])
    return answer["arguments"]


if __name__ == "__main__":
    print(ask(sys.argv[1], "shell", {"command": sys.argv[2]})["command"])
