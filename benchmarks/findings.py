"""How often the findings are right, and whether the samplers that they advise remove the bias.

python benchmarks/findings.py [--first 1] [--seeds 50] [--long-seeds 20]
"""

import argparse
from collections import Counter

import numpy as np
from tables import print_table

from mcmc_tui.diagnostics import diagnose
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan

HEALTHY = [("eight-schools-noncentered", {}, "at most 10%"), ("normal", {"dim": 100}, "at most 5%")]
LONG = 25_000
# Target, figure, how a Trace gives it, and its exact value.
NECKS = [
    ("eight-schools-centered", "mean log tau", lambda trace: np.mean(trace.parameter("log_tau")), 0.80214),
    ("funnel", "P(v < -5)", lambda trace: np.mean(np.less(trace.parameter("v"), -5)), 0.04779),
]
MODES = np.array([[-6, -6], [6, 6], [-8, 8]])  # of multimodal at separation=4, with a third of the mass each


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
    after = list(map(remedied, specs, runs, strict=True))
    yield "centered, after its remedy: no problem", rate([not has_problem(run) for run in after]), "all", codes(after)


def mode_shares(trace):
    """Chain x mode."""
    points = np.stack([trace.parameter("x"), trace.parameter("y")], axis=-1)
    nearest = np.linalg.norm(points[:, :, None] - MODES, axis=-1).argmin(axis=-1)
    return (nearest[:, :, None] == np.arange(len(MODES))).mean(axis=1)


def separated(sampler, seed):
    return sample_here(plan("multimodal", sampler, {"separation": 4}, seed=seed))


def multimodal_rows(seeds):
    traces = [separated("nuts", seed) for seed in seeds]
    runs = [diagnose(trace) for trace in traces if np.ptp(mode_shares(trace).argmax(axis=1))]
    yield (
        "separation=4, NUTS chains in different modes: has a problem",
        rate(list(map(has_problem, runs))),
        "all",
        codes(runs),
    )


def rows(seeds):
    yield from centered_rows(seeds)
    for target, settings, goal in HEALTHY:
        runs = [findings_of(plan(target, settings=settings, seed=seed)) for seed in seeds]
        label = " ".join([target, *(f"{name}={value}" for name, value in settings.items())])
        yield f"{label}: has a problem", rate(list(map(has_problem, runs))), goal, codes(runs)
    yield from multimodal_rows(seeds)


def estimate_rows(seeds):
    def row(label, values, exact):
        error = np.std(values, ddof=1) / np.sqrt(len(values))
        spread = f"{np.median(values):.3f} ({min(values):.3f} to {max(values):.3f})"
        return label, spread, f"{np.mean(values):.4f} ± {error:.4f}", f"{exact:.4f}"

    for target, figure, estimate, exact in NECKS:
        for sampler in ("nuts", "walnuts"):
            values = [estimate(sample_here(plan(target, sampler, draws=LONG, seed=seed))) for seed in seeds]
            yield row(f"{target}, {sampler}, 4 x {LONG:,}: {figure}", values, exact)
    shares = np.array([mode_shares(separated("tempering", seed)).mean(axis=0) for seed in seeds])
    for mode, values in enumerate(shares.T, 1):
        yield row(f"multimodal separation=4, tempering: share of mode {mode}", values, 1 / 3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=50, help="for the rates, at default lengths")
    parser.add_argument("--long-seeds", type=int, default=20, help="for the estimates")
    options = parser.parse_args()
    print_table(["Case", "Runs", "Goal", "Findings"], rows(range(options.first, options.first + options.seeds)))
    if options.long_seeds:
        print()
        long_seeds = range(options.first, options.first + options.long_seeds)
        print_table(["Estimate", "Median (range)", "Mean ± its error", "Exact"], estimate_rows(long_seeds))
