import numpy as np
import pytest
from scipy import stats

from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.survey import survey
from tests.steps.taking import MODEL


def shares(density):
    return density / density.sum()


@pytest.mark.parametrize("log_scale", [False, True])
@pytest.mark.parametrize("pair", [("mu", "tau"), ("tau", "mu")])
def test_the_shade_is_the_density_of_what_the_axes_show(pair, log_scale):
    backdrop = survey(plan("normal-precision"), "", pair, log_scale)
    values = dict(
        zip(pair, np.meshgrid(*(np.exp(grid) if log_scale else grid for grid in backdrop.grids)), strict=True)
    )
    mu, tau = values["mu"], values["tau"]
    exact = stats.gamma(14.5, scale=1 / 43.5).pdf(tau) * stats.norm(15, (30 * tau) ** -0.5).pdf(mu)
    assert backdrop.is_exact
    assert shares(backdrop.density) == pytest.approx(shares(exact * (mu * tau if log_scale else 1)), abs=2e-7)


def test_a_target_of_one_dimension_is_a_curve():
    backdrop = survey(plan("poisson"), "", ("rate", "rate"), False)
    exact = stats.gamma(47, scale=1 / 20).pdf(backdrop.grids[1])
    assert backdrop.density == pytest.approx(exact / exact.max(), abs=1e-4)


def test_beyond_two_dimensions_the_shade_reaches_into_the_neck_whatever_the_sampler():
    backdrop = survey(plan("eight-schools-centered", "metropolis"), "", ("theta[1]", "log_tau"), False)
    assert not backdrop.is_exact
    below = shares(backdrop.density.sum(axis=1))[backdrop.grids[1] < -1].sum()
    assert 0.3 < below / backdrop.marginals[1].cdf(-1) < 2


def test_a_model_file_is_shaded_by_its_own_density_around_its_draws(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    spec = plan(str(tmp_path / "model.py"), "metropolis", chains=1, seed=1, engine="numpy")
    backdrop = survey(spec, "a build", ("level", "width"), False, sample_here(spec).chains[0].values[1000:])
    level, width = np.meshgrid(*backdrop.grids)
    inside = backdrop.density > 0
    inside[np.flatnonzero(inside.any(axis=1))[0] :][:8] = False  # next to the bound, the grid is too coarse
    exact = stats.norm(100).pdf(level) * stats.gamma(3).pdf(width)
    assert backdrop.is_exact
    assert backdrop.grids[0][0] < 98 < 102 < backdrop.grids[0][-1]
    assert backdrop.density[inside] == pytest.approx(exact[inside] / exact.max(), rel=0.05)
    assert not backdrop.density[width <= 0].any()
