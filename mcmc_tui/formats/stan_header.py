"""What the opening comments and the column titles of a Stan CSV file mean."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePath

from mcmc_tui.settings import Value
from mcmc_tui.trace import RunInfo

_SETTING = re.compile(r"#\s*(\w+)\s*(?:=\s*(.*?))?\s*(?:\(Default\))?\s*")
_RSTAN_KEYS = {"warmup": "num_warmup", "chain_id": "id", "adapt_delta": "delta", "max_treedepth": "max_depth"}
_METRICS = {"diag_e": "stan", "dense_e": "dense", "unit_e": "unit"}


def element_name(title: str) -> str:
    """`m.2.1` is `m[2,1]`, the tuple's `t:2.1` is `t.2[1]`, and the complex `z.1.real` is `z[1].real`."""
    if "." not in title and ":" not in title:
        return title
    return re.sub(r"(\.\d+)+(?=$|[.:])", lambda run: f"[{run[0][1:].replace('.', ',')}]", title).replace(":", ".")


class Configuration:
    def __init__(self, comments: list[str]) -> None:
        self._values: dict[str, str] = {}
        section = ""
        # A spreadsheet pads each comment to the width of the table.
        for match in filter(None, (_SETTING.fullmatch(comment[:1000].rstrip(",")) for comment in comments)):
            if match[2] is None:
                section = match[1]
            else:
                key = f"{section}_file" if match[1] == "file" else _RSTAN_KEYS.get(match[1], match[1])
                self._values.setdefault(key, match[2])

    def text(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def count(self, key: str) -> int | None:
        return int(self.text(key)) if re.fullmatch("[0-9]{1,20}", self.text(key)) else None

    @property
    def is_fixed(self) -> bool:
        return self.text("algorithm").lower() == "fixed_param"

    @property
    def thin(self) -> int:
        return self.count("thin") or 1

    @property
    def warmup(self) -> int:
        """Iterations, saved or not."""
        return 0 if self.is_fixed else self.count("num_warmup") or 0

    @property
    def started(self) -> float | None:
        with suppress(ValueError):
            return (
                datetime.strptime(self.text("start_datetime"), "%Y-%m-%d %H:%M:%S UTC").replace(tzinfo=UTC).timestamp()
            )
        return None

    def info(self) -> RunInfo:
        draws, iterations = self.count("num_samples"), self.count("iter")
        if draws is None and iterations is not None:
            draws = iterations - self.warmup
        return RunInfo(
            title=self.text("model").removesuffix("_model"),
            software="CmdStan" if self.text("method") else "Stan",
            sampler="fixed_param" if self.is_fixed else "hmc" if self.text("engine") == "static" else "nuts",
            seed=self.count("seed"),
            thin=self.thin,
            planned_warmup=self._rows(self.warmup) if self.text("save_warmup").lower() in ("1", "true") else 0,
            planned_draws=None if draws is None else self._rows(draws),
            settings=self._settings(),
            complete=False,
        )

    def shared(self) -> dict[str, object]:
        """What the chains of one run agree on. Their seeds and lengths may differ."""
        return {
            "model": self.text("model"),
            "data file": PurePath(self.text("data_file")).name,
            "algorithm": self.text("algorithm"),
            "num_warmup": self.warmup,
            "thin": self.thin,
            **self._settings(),
        }

    def _settings(self) -> dict[str, Value]:
        settings: dict[str, Value] = {"max_depth": self.count("max_depth"), "metric": _METRICS.get(self.text("metric"))}
        with suppress(ValueError):
            if self.text("engaged") in ("0", "false"):
                settings["step_size"] = float(self.text("stepsize"))
            elif not self.is_fixed:
                settings["target_accept"] = float(self.text("delta"))
        return {name: value for name, value in settings.items() if value is not None}

    def _rows(self, iterations: int) -> int:
        return -(-iterations // self.thin)
