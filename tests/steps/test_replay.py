import pytest

from mcmc_tui.errors import InputError
from mcmc_tui.runs.replay import confirm, cue_for
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.samplers.tape import Event
from tests.steps.taking import takes

PAIR = ("mu", "theta[8]")


def replayed(spec, trace, chain, row):
    return takes(spec, 1, cue=cue_for(spec, "", trace, chain, row))[0]


@pytest.mark.parametrize("has_landmarks", [True, False])
@pytest.mark.parametrize(("sampler", "thin"), [("nuts", 1), ("nuts", 3), ("hmc", 1)])
def test_a_divergence_is_replayed_to_the_point_where_it_failed(sampler, thin, has_landmarks):
    spec = plan("eight-schools-centered", sampler, {"target_accept": 0.5}, chains=2, warmup=200, thin=thin, seed=1)
    trace = sample_here(spec)
    chain = trace.chains[1]
    assert chain.landmarks
    chain.landmarks = chain.landmarks if has_landmarks else []
    rows = sorted(chain.failures)
    assert rows[0] < spec.warmup < rows[-2]
    for row in (rows[0], rows[len(rows) // 2], *rows[-2:]):
        take = replayed(spec, trace, 1, row)
        confirm(take, trace, 1, row)
        (failure,) = take.transition.rows(Event.DIVERGENCE)
        reached = [step for step in take.transition.rows(Event.START, Event.LEAPFROG) if step < failure]
        failed_at = chain.failures[row][[trace.columns[name] for name in PAIR]]
        assert failed_at.tolist() in take.transition.points[reached].tolist()


@pytest.mark.parametrize(("version", "cause"), [(None, "another kind of processor"), ("older", "another version")])
def test_a_replay_that_arrives_elsewhere_says_so(version, cause):
    spec = plan("eight-schools-centered", chains=1, warmup=100, draws=50, seed=1)
    trace = sample_here(spec)
    trace.info.spec["kernel_version"] = version or trace.info.spec["kernel_version"]
    trace.chains[0].values[120, 0] *= 1 + 1e-8
    with pytest.raises(InputError, match=f"arrives at another draw.*{cause}"):
        confirm(replayed(spec, trace, 0, 120), trace, 0, 120)
