"""How often the findings are right, over many seeds at default lengths: `python benchmarks/findings.py`."""

import argparse
from collections import Counter

from tables import print_table

from mcmc_tui.diagnostics import diagnose
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan

HEALTHY = [("eight-schools-noncentered", {}, "at most 10%"), ("normal", {"dim": 100}, "at most 5%")]


def findings_of(spec):
    return diagnose(sample_here(spec), growing=False)


def has_problem(findings):
    return any(finding.is_problem for finding in findings)


def rate(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)}"


def codes(runs):
    tally = Counter(f"{finding.code} ({finding.severity})" for findings in runs for finding in findings)
    return ", ".join(f"{code} {count}" for code, count in tally.most_common()) or "none"


def remedied(spec, findings):
    """The findings after the remedy that `f` applies, or the same ones if there is none."""
    remedy = next((finding.remedy for finding in findings if finding.remedy), None)
    return findings_of(spec.changed(remedy.changes)) if remedy else findings


def centered_rows(seeds):
    specs = [plan("eight-schools-centered", seed=seed) for seed in seeds]
    runs = list(map(findings_of, specs))
    yield "centered: has a problem", rate(list(map(has_problem, runs))), "at least 95%", codes(runs)
    divergences = [finding for findings in runs for finding in findings if finding.code == "divergences"]
    is_first = [finding.parameters[0] in ("tau", "log_tau") for finding in divergences]
    yield "centered: tau or log_tau ranked first", rate(is_first), "at least 90%", ""
    yield "centered: called gathered", rate(["gathered" in finding.headline for finding in divergences]), "", ""
    after = list(map(remedied, specs, runs))
    yield "centered, after its remedy: no problem", rate([not has_problem(run) for run in after]), "all", codes(after)


def rows(seeds):
    yield from centered_rows(seeds)
    for target, settings, goal in HEALTHY:
        runs = [findings_of(plan(target, settings=settings, seed=seed)) for seed in seeds]
        label = " ".join([target, *(f"{name}={value}" for name, value in settings.items())])
        yield f"{label}: has a problem", rate(list(map(has_problem, runs))), goal, codes(runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=50)
    arguments = parser.parse_args()
    print_table(["Case", "Runs", "Goal", "Findings"], rows(range(arguments.first, arguments.first + arguments.seeds)))
