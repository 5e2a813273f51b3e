"""Runs the command in its arguments, and kills it as soon as standard input closes."""

import os
import subprocess
import sys
import threading


def main() -> None:
    try:
        child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stdout)
    except OSError:
        sys.exit("cannot be run")

    def kill_once_abandoned() -> None:
        os.read(sys.stdin.fileno(), 1)
        child.kill()

    threading.Thread(target=kill_once_abandoned, daemon=True).start()
    os._exit(child.wait())  # without waiting for that thread


if __name__ == "__main__":
    main()
