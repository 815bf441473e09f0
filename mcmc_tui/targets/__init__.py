"""The built-in targets, by name."""

from pathlib import Path

from mcmc_tui.errors import unknown_name
from mcmc_tui.targets.banana import BANANA
from mcmc_tui.targets.conjugate import LINEAR_REGRESSION, NORMAL_PRECISION, NORMAL_SCALE, POISSON
from mcmc_tui.targets.donut import DONUT
from mcmc_tui.targets.eight_schools import CENTERED, NONCENTERED
from mcmc_tui.targets.funnel import FUNNEL
from mcmc_tui.targets.islands import ISLANDS
from mcmc_tui.targets.logistic import LOGISTIC
from mcmc_tui.targets.model import Target
from mcmc_tui.targets.multimodal import MULTIMODAL
from mcmc_tui.targets.normal import NORMAL
from mcmc_tui.targets.squiggle import SQUIGGLE
from mcmc_tui.targets.student_t import STUDENT_T

TARGETS: dict[str, Target] = {
    target.name: target
    for target in (
        ISLANDS,
        POISSON,
        NORMAL_PRECISION,
        NORMAL_SCALE,
        LINEAR_REGRESSION,
        CENTERED,
        NONCENTERED,
        NORMAL,
        LOGISTIC,
        FUNNEL,
        BANANA,
        DONUT,
        MULTIMODAL,
        SQUIGGLE,
        STUDENT_T,
    )
}


def find_target(name: str) -> Target:
    """A built-in target, or the one in a Python model file. The file is read, and not run."""
    if name in TARGETS:
        return TARGETS[name]
    if not (Path(name).suffix or Path(name).parent.name or Path(name).is_file()):
        raise unknown_name("target", name, TARGETS, "target")
    from mcmc_tui.targets.user import file_target

    return file_target(name)
