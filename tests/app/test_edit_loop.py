from pathlib import Path

import numpy as np

from mcmc_tui.formats import netcdf
from mcmc_tui.runs.files import Files
from mcmc_tui.runs.processes import Processes
from mcmc_tui.runs.run import sample_here
from tests.app.driving import driven, exploring, short

MODEL = """\
import os, pathlib
pathlib.Path({ran!r}).touch()
ndim = 1
def log_prob(x):
    print("\\x1b[2Jnoise")
    {line}
"""


def write_model(line):
    Path("model.py").write_text(MODEL.format(ran=str(Path("ran").resolve()), line=line))


def spec():
    return short("model.py", sampler="metropolis", engine="numpy", chains=2, draws=300)


def mean(trace):
    return np.mean(trace.parameter("x[1]"))


@driven
async def test_saving_the_model_reruns_it_and_every_fault_leaves_the_draws():
    write_model("return -x[0] ** 2 / 2")
    async with exploring(spec(), workers=Processes(1)) as user:
        await user.do()
        first = user.job.trace
        faults = {
            "return -(": "SyntaxError|never closed",
            "return 1 / 0": r"model\.py.*6",
            "return [1, 2]": "number|scalar",
            "os._exit(3)": "crashed",
        }
        for line, message in faults.items():
            earlier = user.job
            write_model(line)
            await user.until(lambda earlier=earlier: user.job is not earlier)
            await user.sees(message)
            await user.sees("the plots show the run before")
            assert user.app.scene.trace.rows == first.rows
        write_model("return -(x[0] - 50) ** 2 / 2")
        await user.until(lambda: user.job.trace.draws == 300)
        await user.do()
        await user.until(lambda: "The run stopped" not in user.text)
        assert [mean(run.trace) > 25 for run in user.app.scene.runs] == [False, True]
        assert [run.label for run in user.app.scene.runs] == ["version=1", "version=2"]
        assert "noise" not in user.text


@driven
async def test_mending_a_model_that_hangs_replaces_its_run():
    write_model("while True: pass")
    async with exploring(spec(), workers=Processes(1)) as user:
        await user.until(Path("ran").exists)
        await user.press("2")
        assert user.app.stage.view.slug == "summary"
        write_model("return -x[0] ** 2 / 2")
        await user.sees("done +300 draws a chain")


@driven
async def test_a_saved_run_runs_its_model_only_once_the_user_agrees():
    write_model("return -x[0] ** 2 / 2")
    netcdf.save(sample_here(spec()), "saved.nc")
    Path("ran").unlink()
    async with exploring(Files([Path("saved.nc")]), workers=Processes(1)) as user:
        await user.do()
        await user.do(*"2345678", "1")
        for key in "rneS":
            await user.press(key)
            await user.sees("Run the model file")
            await user.do("enter", "n")
        assert not Path("ran").exists() and not user.app.sitting.run
        await user.do("e", "y", "enter")
        await user.sees("done +600 draws a chain")
        assert Path("ran").exists()
