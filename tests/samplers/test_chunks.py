import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.task import open_chain, program_for
from mcmc_tui.samplers import SAMPLERS


def rows_in_chunks(spec, sizes):
    """Each chunk is made by a new Chain, from the state that the last one left."""
    program, state, rows, sizes = program_for(spec, ""), None, [], list(sizes)
    while sum(map(len, rows)) < spec.rows:
        chain = open_chain(program, spec, 2, state)
        block = chain.advance(min(sizes[len(rows) % len(sizes)], spec.rows - chain.row))
        rows.append(np.hstack([block.values, block.statistics]))
        state = chain.snapshot()
    return np.concatenate(rows)


@pytest.mark.parametrize("sampler", SAMPLERS)
@settings(max_examples=6)
@given(
    sizes=st.lists(st.integers(1, 90), min_size=1, max_size=5),
    case=st.sampled_from([("eight-schools-centered", {"centering": 0.5}), ("normal", {"dim": 21, "correlation": 0.9})]),
    seed=st.integers(0, 2**63),
    thin=st.integers(1, 3),
)
def test_chunks_change_no_draw(sampler, sizes, case, seed, thin):
    spec = plan(case[0], sampler, case[1], warmup=200, draws=60, seed=seed, thin=thin)
    np.testing.assert_array_equal(rows_in_chunks(spec, sizes), rows_in_chunks(spec, [1000]))


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_engines_take_the_same_first_steps(sampler):
    """They differ by rounding alone, which a chain needs time to magnify."""
    compiled, plain = (
        rows_in_chunks(plan("linear-regression", sampler, warmup=0, draws=3, seed=5, engine=engine), [3])
        for engine in ("numba", "numpy")
    )
    np.testing.assert_allclose(compiled, plain, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("warmup", [0, 1, 2, 11, 19, 45])
def test_any_short_warmup_gives_finite_draws(sampler, warmup):
    spec = plan("normal-scale", sampler, warmup=warmup, draws=5, seed=warmup)
    assert np.isfinite(rows_in_chunks(spec, [100])[:, :2]).all()


@pytest.mark.parametrize("sampler", SAMPLERS.values())
def test_every_setting_says_what_its_extremes_look_like(sampler):
    assert all(setting.extremes.count("Too ") + setting.extremes.count("too ") >= 2 for setting in sampler.settings)
