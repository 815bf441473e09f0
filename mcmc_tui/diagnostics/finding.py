"""Finding: one thing that is wrong with a run, the evidence, and the next step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mcmc_tui.settings import Value

# A problem means that the estimates are not to be trusted.
Severity = Literal["problem", "note"]


@dataclass(frozen=True)
class Remedy:
    label: str  # an imperative, such as "raise target_accept to 0.95"
    changes: Mapping[str, Value]  # for RunSpec.changed


@dataclass(frozen=True)
class Finding:
    """Its texts hold parameter names as they are: show them through `text.printable`."""

    code: str
    severity: Severity
    headline: str
    evidence: str
    advice: str
    parameters: tuple[str, ...] = ()  # most telling first
    remedy: Remedy | None = None
    pair: tuple[str, str] | None = None  # the x and y of the scatter plot that shows it best
    is_incidental: bool = False  # too slight to be what makes a run mix badly

    @property
    def message(self) -> str:
        return f"{self.headline} {self.evidence} {self.advice}"

    @property
    def is_problem(self) -> bool:
        return self.severity == "problem"


def problem_if(is_problem: object) -> Severity:
    return "problem" if is_problem else "note"
