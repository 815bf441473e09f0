"""A run and its analysis as strict JSON values."""

import math
from typing import Any

from mcmc_tui.diagnostics.analysis import Analysis
from mcmc_tui.diagnostics.compare import Score, mean_statistic
from mcmc_tui.diagnostics.finding import Finding
from mcmc_tui.diagnostics.scan import Scan
from mcmc_tui.diagnostics.series import bfmi
from mcmc_tui.diagnostics.summary import Summary
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace

_SCORE_KEYS = {
    **{name: name for name in ("step_size", "divergences", "acceptance", "rhat", "ess")},
    **{name: name for name in ("ess_per_second", "ess_per_gradient", "ess_per_evaluation", "mean", "exact", "bias")},
    "mcse_mean": "mcse",
    "bias_in_mcse": "error",
}


def as_json(trace: Trace, analysis: Analysis) -> dict[str, Any]:
    info, summary = trace.info, analysis.summary
    energy = trace.statistic("energy")
    return strict(
        {
            "title": info.title or None,
            "software": info.software or None,
            "sampler": info.sampler,
            "settings": info.settings,
            "chains": len(trace.chains),
            "warmup": warmup_length(trace),
            "draws": trace.draws,
            "thin": info.thin,
            "seed": info.seed,
            "complete": info.complete,
            "dependent_chains": info.dependent_chains,
            "draws_by_chain": [chain.draws for chain in trace.chains],
            "diagnosed": {"chains": [index + 1 for index in summary.chains], "draws": summary.draws},
            "divergences": trace.total("diverging"),
            "acceptance": mean_statistic(trace, "acceptance_rate"),
            "step_size": mean_statistic(trace, "step_size"),
            "bfmi": None if energy is None else bfmi(energy).tolist(),
            "gradient_evaluations": trace.total("n_steps", warmup=True),
            "density_evaluations": trace.total("n_evaluations", warmup=True),
            "sampling_seconds": info.sampling_seconds,
            "parameters": parameter_rows(summary),
            "findings": [_finding(finding) for finding in analysis.findings],
            "notes": info.notes,
        }
    )


def scan_as_json(scan: Scan) -> dict[str, Any]:
    """Each value with the medians over its repeats."""
    return strict(
        {
            "vary": scan.name,
            "parameter": scan.parameter,
            "verdict": scan.verdict or None,
            "severity": "problem" if scan.is_problem else "note",
            "values": [
                {"value": point.value, "runs": len(point.scores), "failed": len(point.errors)}
                | {key: point.median(figure) for key, figure in _SCORE_KEYS.items()}
                for point in scan.points
            ],
        }
    )


def score_as_json(score: Score | None) -> dict[str, Any]:
    return strict({key: getattr(score, figure, None) for key, figure in _SCORE_KEYS.items()})


def warmup_length(trace: Trace) -> int:
    """A run's warmup iterations, or the warmup rows that another tool's file holds."""
    rows = min((chain.warmup for chain in trace.chains), default=0)
    iterations = (trace.info.spec or {}).get("warmup")
    return rows if iterations is None or not trace.draws else int(iterations)


def parameter_rows(summary: Summary) -> dict[str, dict[str, Any]]:
    """Each parameter's figures by name, with NaN for what is undefined."""
    columns: dict[str, Floats] = {
        "mean": summary.mean,
        "sd": summary.sd,
        **{f"q{100 * probability:g}": values for probability, values in summary.quantiles.items()},
        "mcse_mean": summary.mcse_mean,
        "mcse_sd": summary.mcse_sd,
        "ess_bulk": summary.ess_bulk,
        "ess_tail": summary.ess_tail,
        "rhat": summary.rhat,
        "pareto_k": summary.pareto_k,
    }
    if summary.dependent_chains:
        columns["autocorrelation_time"] = summary.autocorrelation_time
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return {
        name: {**dict(zip(columns, row, strict=True)), "undefined": reason or None}
        for name, row, reason in zip(summary.names, rows, summary.undefined, strict=True)
    }


def strict(value: Any) -> Any:
    """`value` with None for each NaN or infinity within it, since JSON has neither."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    return [strict(item) for item in value] if isinstance(value, list | tuple) else value


def _finding(finding: Finding) -> dict[str, Any]:
    remedy = finding.remedy
    return {
        "code": finding.code,
        "severity": finding.severity,
        "parameters": finding.parameters,
        "message": finding.message,
        "headline": finding.headline,
        "pair": finding.pair,
        "remedy": remedy and {"label": remedy.label, "changes": dict(remedy.changes)},
    }
