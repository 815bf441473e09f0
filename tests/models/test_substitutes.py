"""What stands for a SciPy function in compiled code gives SciPy's values, at the edges too."""

import inspect
import itertools

import numpy as np
import pytest
from scipy import special, stats

from mcmc_tui.targets.user.compiling.distributions import FORMULAS, log_density_for
from mcmc_tui.targets.user.compiling.substitutes import substitute

POINTS = [-30.0, -1.0, 0.0, 1e-9, 0.3, 0.5, 1.0, 2.0, 7.0, 250.0, np.nan]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def grid(*axes):
    return np.array(list(itertools.product(*axes))).T


@pytest.mark.parametrize("name", FORMULAS)
def test_a_distribution_has_the_log_density_of_scipy(name):
    distribution = getattr(stats, name)
    is_discrete = isinstance(distribution, stats.rv_discrete)
    method = distribution.logpmf if is_discrete else distribution.logpdf
    ours, shapes = log_density_for(method), distribution.shapes.split(", ") if distribution.shapes else []
    assert list(inspect.signature(ours).parameters)[1 : 1 + len(shapes)] == shapes
    arguments = grid(*[POINTS] * (1 + len(shapes)), [0.0, 1.0], *[[-1.0, 0.0, 1.0, 2.5]] * (not is_discrete))
    np.testing.assert_allclose(ours(*arguments), method(*arguments), rtol=1e-11, atol=1e-11)


@pytest.mark.parametrize("name", ["expit", "log_expit", "logit", "erf", "ndtr", "gammaln", "xlogy", "xlog1py"])
def test_a_special_function_has_the_values_of_scipy(name):
    function = getattr(special, name)
    arguments = grid(*[POINTS] * function.nin)
    assert substitute(function) is not function
    np.testing.assert_allclose(substitute(function)(*arguments), function(*arguments), rtol=1e-11, atol=1e-14)


def test_student_t_keeps_its_digits_as_it_nears_the_normal():
    df = 10.0 ** np.arange(3, 20)
    np.testing.assert_allclose(log_density_for(stats.t.logpdf)(1.5, df), stats.t.logpdf(1.5, df), rtol=1e-9)
