"""The figures of the divergence study, reached in the whole app by the keys that docs/plots.md gives."""

import re

from mcmc_tui.runs.spec import plan
from tests.app.driving import driven, exploring


async def change(user, **settings):
    for name, value in settings.items():
        await user.go_to_setting(name)
        await user.enter(str(value))
        await user.do("escape")


@driven
async def test_the_study_from_the_keyboard():
    spec = plan("eight-schools-centered", None, {"metric": "stan"}, chains=1, draws=600, seed=1)
    async with exploring(spec) as user:
        await user.do("w")
        assert "Trace · log_tau" in user.text and "┊" not in user.text
        await user.do("4")
        assert "Running mean · log_tau" in user.text and "exact 0.802" in user.text

        await change(user, draws=10_000)
        await user.do("3")
        assert "log_tau against theta[1]" in user.text and "━ divergent draw" in user.text
        await user.do("m")
        assert "× where the integrator failed" in user.text

        for key, prompt in (("S", "Sweep which setting"), ("enter", "repeats")):
            await user.do(key)
            await user.sees(prompt)
        await user.do("enter")
        await user.sees(r"Sweep of target_accept · \d+ runs")
        assert re.search(r"0\.8 +0\.85 +0\.9 +0\.95 +0\.99", user.text)

        await change(user, target_accept=0.9)
        await change(user, target_accept=0.99, centering=0)
        await user.do("7")
        assert len(re.findall(r"│ [ ▸]━ \d ", user.text)) == 4
        [error] = re.findall(r"▸━ .* ([+-]\d+\.\d) +│", user.text)
        assert abs(float(error)) < 5

        await user.do("4", "j")
        assert "Running variance · theta[1]" in user.text and "exact 31.3" in user.text
