"""Minimum bulk ESS a second on one core, warmup counted, beside nutpie, NumPyro and BlackJAX."""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

from cases import CASES, CHAINS, WARMUP, ess_a_second, use_one_core
from tables import print_table

PEERS = ("nutpie", "numpyro", "blackjax")


def ours(case, repeats):
    """The clock covers all that `mcmc-tui run` does between planning and the summary."""
    import numpy as np

    from mcmc_tui.runs.spec import plan
    from mcmc_tui.runs.start import start, workers_for

    def sample(seed):
        spec = plan(case.target, None, case.settings, chains=CHAINS, warmup=WARMUP, draws=case.draws, seed=seed)
        started = time.perf_counter()
        with workers_for(spec, cores=1) as workers:
            (run := start(spec, workers)).work()
        seconds = time.perf_counter() - started
        return np.array([chain.values[WARMUP:] for chain in run.trace.chains]), seconds

    return ess_a_second(sample, repeats)


def theirs(peer, name, arguments):
    command = [arguments.peers, arguments.peer_script, peer, name, "--reps", str(arguments.repeats)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["ess_per_wall_s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has the peers; see peers.py")
    parser.add_argument(
        "--peer-script", default=Path(__file__).with_name("peers.py"), help="one with the same interface"
    )
    parser.add_argument("--repeats", type=int, default=3, help="seeds in a round, of which the median counts")
    parser.add_argument("--rounds", type=int, default=3, help="in which the programs take turns; the best counts")
    arguments = parser.parse_args()
    use_one_core()
    peers, ratios = PEERS if arguments.peers else (), []

    def one_round(name):
        return [ours(CASES[name], arguments.repeats), *(theirs(peer, name, arguments) for peer in peers)]

    def row(name):
        own, *others = map(max, zip(*(one_round(name) for _ in range(arguments.rounds)), strict=True))
        ratios.extend([own / max(others)] if others else [])
        return [CASES[name].title, own, *others, *ratios[-1:]]

    print_table(["Target", "mcmc-tui", *peers, *["Over the best"] * bool(peers)], map(row, arguments.cases))
    if ratios:
        print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
