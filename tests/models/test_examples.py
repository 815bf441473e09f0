import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
SCHOOLS = {"mu": 4.39682, "tau": 3.59771}
# Exact means where they are known, and otherwise the values that the data was simulated from.
EXACT = {
    "eight_schools.py": SCHOOLS | {"theta[1]": 6.21188},
    "eight_schools_pymc.py": SCHOOLS | {"theta[Choate]": 6.21188},
    "lifetimes_scipy.py": {"shape": 2.8060, "mean": 7.5096},  # by quadrature
}
SIMULATED = {
    "line_emcee.py": {"slope": -1, "intercept": 4},
    "logistic_jax.py": {"alpha": 0.5, "beta[2]": -2},
    "mixture.py": {"weight[1]": 0.3, "mu[1]": -2, "mu[2]": 3},
    "poisson_gradient.py": {"alpha": 1, "beta[2]": -0.5},
}


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs_and_finds_its_answer(name):
    for library in {"jax", "pymc"} & set(Path(name).stem.split("_")):
        pytest.importorskip(library)
    is_python = "scipy" in name
    options = ["--chains", "2", "--warmup", "200", "--draws", "300"] if is_python else []
    command = [sys.executable, "-m", "mcmc_tui", "run", EXAMPLES / name, "--json", "--seed", "1", "--cores", "1"]
    result = json.loads(subprocess.run([*command, *options], check=True, capture_output=True).stdout)
    assert ("runs as Python" if is_python else "was compiled") in result["notes"][0]
    means, unit = (EXACT[name], "mcse_mean") if name in EXACT else (SIMULATED[name], "sd")
    for parameter, mean in means.items():
        row = result["parameters"][parameter]
        assert abs(row["mean"] - mean) < 4 * row[unit] and row["rhat"] < 1.05
