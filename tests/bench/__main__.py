"""The benchmarks: `python -m tests.bench [NAME ...]`. Each starts its own server on loopback. Linux only."""

import asyncio
import os
import resource
import sys

from tests.bench import crowds, floods, history, line, neighbours, pages, passes

BENCHMARKS = {
    "line": line.home_line,
    "fan-out": crowds.fan_out,
    "storm": crowds.storm,
    "pass": passes.to_both_jousters,
    "typed": passes.typed_line,
    "many": passes.many_tourneys,
    "neighbours": neighbours.neighbours,
    "memory": passes.memory,
    "floods": floods.floods,
    "junk": floods.junk,
    "restart": floods.restart,
    "hall": floods.hall,
    "reads": pages.reads,
    "results": pages.results,
    "history": history.history,
    "picks": history.picks,
    "jobs": pages.jobs,
    "commands": pages.commands,
}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the server gets the first core
    for name in names or BENCHMARKS:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        asyncio.run(asyncio.wait_for(BENCHMARKS[name](), 900))


main(sys.argv[1:])
