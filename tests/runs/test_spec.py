import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.errors import InputError
from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.runs.spec import plan, samplers_for
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.settings import shown
from mcmc_tui.targets import TARGETS

EVERY_SETTING = [*RUN_OPTIONS, *(s for owner in [*TARGETS.values(), *SAMPLERS.values()] for s in owner.settings)]


def test_the_default_sampler_is_nuts_wherever_it_can_run():
    assert plan("banana").sampler == "nuts"
    assert samplers_for(TARGETS["islands"]) == ["metropolis"]


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"target": "islands", "sampler": "nuts"}, "sampler", "no gradient"),
        ({"sampler": "nutz"}, "sampler", "Did you mean 'nuts'"),
        ({"target_accept": "1"}, "target_accept", "below 1"),
        ({"targt_accept": 0.9}, "targt_accept", "Did you mean 'target_accept'"),
        ({"steps": 3}, "steps", "setting of hmc"),
        ({"chains": 0}, "chains", "from 1 to 1,000"),
        ({"draws": "1.5"}, "draws", "whole number"),
        ({"step_size": "nan"}, "step_size", "above 0"),
        ({"draws": 10**12}, "draws", "of memory"),
        ({"dim": 3, "correlation": -0.6}, "correlation", "above -0.5"),
        ({"dim": 5000, "metric": "dense"}, "metric", "low-rank"),
    ],
)
def test_a_wrong_value_is_refused_by_name(changes, field, words):
    with pytest.raises(InputError, match=words) as refusal:
        plan("normal").changed(changes)
    assert refusal.value.field == field


def test_a_change_keeps_the_choices_that_still_apply():
    spec = plan("eight-schools-centered", "nuts", {"max_depth": 5, "metric": "stan", "centering": 0.5}, seed=7)
    mala = spec.changed({"sampler": "mala"})
    assert mala.settings == {"centering": 0.5, "target_accept": 0.574, "step_size": None, "metric": "stan"}
    other = spec.changed({"target": "eight-schools-noncentered"})
    assert (other.settings["centering"], other.settings["max_depth"], other.seed) == (0, 5, 7)
    assert spec.changed({"target": "islands"}).sampler == "metropolis"


def test_a_spec_survives_pickling():
    spec = plan("funnel", seed=2**63)
    assert pickle.loads(pickle.dumps(spec)) == spec
    assert pickle.loads(pickle.dumps(spec)).is_built_in


@given(st.sampled_from(EVERY_SETTING), st.text(max_size=6) | st.floats().map(str) | st.integers().map(str))
def test_any_text_is_a_value_that_reads_back_or_is_refused(setting, text):
    try:
        value = setting.parse(text)
    except InputError as refusal:
        assert refusal.field == setting.name
    else:
        assert setting.parse(shown(value)) == value
