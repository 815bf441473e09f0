"""Actions on the findings: read them, see where they lie, apply a remedy, sweep a setting."""

from functools import partial
from typing import TYPE_CHECKING

from mcmc_tui.diagnostics import Finding
from mcmc_tui.errors import InputError
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.sweep import REPEATS, parse_vary, suggested_values, variables
from mcmc_tui.ui.actions import running
from mcmc_tui.ui.chrome.status import paired, remedied
from mcmc_tui.ui.dialogs.findings import Findings
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.questions import Prompt
from mcmc_tui.ui.views.pairs import PairsView

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer


def show_findings(app: Explorer) -> None:
    app.ask(Findings(app.scene, lambda finding: app.later(partial(fix, app, finding)), partial(point, app)))


def point(app: Explorer, finding: Finding | None = None) -> None:
    findings = _findings(app)
    finding = finding or paired(findings) or next((each for each in findings if each.parameters), None)
    if not finding:
        raise InputError("No finding points at a parameter.")
    if finding.pair:
        app.choose(partner=finding.pair[0], parameter=finding.pair[1])
        app.show_view(PairsView.slug)
        assert isinstance(app.stage.view, PairsView)
        app.stage.view.show_pair()
    else:
        app.choose(parameter=finding.parameters[0])
        app.show_view("mixing")


def fix(app: Explorer, finding: Finding | None = None) -> None:
    finding = finding or remedied(_findings(app))
    if not (finding and finding.remedy):
        raise InputError("No finding has a remedy that is a setting. F shows the advice.")
    remedy = finding.remedy

    def apply(spec: RunSpec) -> None:
        app.begin(spec.changed(remedy.changes))
        app.choose(parameter=(finding.parameters or [app.scene.parameter])[0])
        app.show_view("compare")

    running.with_spec(app, apply)


def sweep(app: Explorer) -> None:
    def pick_name(spec: RunSpec) -> None:
        choices = [Choice(name, name, suggested_values(spec, name)) for name in variables(spec)]
        app.ask(Picker("Sweep which setting?", choices, explain=False), partial(ask_values, spec))

    def ask_values(spec: RunSpec, name: str) -> None:
        about = "Each value is run several times with other seeds, on all cores. Separate the values with commas."
        asked = {"values": suggested_values(spec, name), "repeats": str(REPEATS), "draws": str(spec.draws)}
        app.ask(Prompt(f"Sweep {name}", about, asked, partial(start, spec, name)))

    def start(spec: RunSpec, name: str, values: str, repeats: str, draws: str) -> None:
        app.start_sweep(*parse_vary(f"{name}={values}"), repeats, spec=spec.changed({"draws": draws}))

    running.with_spec(app, pick_name)


def _findings(app: Explorer) -> list[Finding]:
    return app.scene.analysis.findings if app.scene.analysis else []
