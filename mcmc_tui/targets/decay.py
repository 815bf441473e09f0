"""exp(-x) in plain arithmetic. A loop that calls the C library's exp cannot be vectorised; one that calls this can."""

import math

import numpy as np

from mcmc_tui.engine import inlined

_LOG_2 = math.log(2)
_LARGEST = 700.0  # exp(-700) is nothing beside 1, and still a normal float
_TAYLOR = tuple(1 / math.factorial(order) for order in range(13))


@inlined
def decay(x: float) -> float:
    """exp(-x) for x >= 0, to within the rounding of x itself."""
    halvings = (x if x < _LARGEST else _LARGEST) * (1 / _LOG_2)
    whole = np.rint(halvings)
    r, c = (whole - halvings) * _LOG_2, _TAYLOR
    # Estrin's scheme: its short chains of operations overlap.
    r2 = r * r
    r4 = r2 * r2
    low = c[0] + r * c[1] + r2 * (c[2] + r * c[3])
    middle = c[4] + r * c[5] + r2 * (c[6] + r * c[7])
    high = c[8] + r * c[9] + r2 * (c[10] + r * c[11]) + r4 * c[12]
    power_of_two = np.int64((1023 - np.int64(np.int32(whole))) << 52).view(np.float64)
    result: float = (low + r4 * (middle + r4 * high)) * power_of_two
    return result
