"""What chance alone would do. Among many parameters some statistic always looks bad, and that is no alarm."""

import math
from statistics import NormalDist

# The share of healthy runs in which one test, over all parameters together, may raise a false alarm.
FALSE_ALARMS = 0.002
# Up to this many parameters, R-hat and ESS are held to their usual limits with no allowance.
FEW_PARAMETERS = 20


def critical_z(tests: int) -> float:
    """The normal deviate that none of `tests` passes by chance (Bonferroni)."""
    return -NormalDist().inv_cdf(FALSE_ALARMS / max(tests, 1))


def critical_variance_ratio(degrees: int, tests: int) -> float:
    """The same for a chi-square over its degrees of freedom, by Wilson and Hilferty's cube root."""
    spread = 2 / (9 * degrees)
    return float((1 - spread + critical_z(tests) * math.sqrt(spread)) ** 3)


def least_ess_estimate(ess: float, tests: int) -> float:
    """How low the worst of `tests` estimates of `ess` may fall. Their relative error is about sqrt(25 / ess)."""
    return ess * math.exp(-critical_z(tests) * math.sqrt(25 / ess))
