"""The views, in the order of their tabs."""

from mcmc_tui.ui.views.compare import CompareView
from mcmc_tui.ui.views.mixing import MixingView
from mcmc_tui.ui.views.overview import Overview
from mcmc_tui.ui.views.pairs import PairsView
from mcmc_tui.ui.views.sampler import SamplerView
from mcmc_tui.ui.views.summary import SummaryView
from mcmc_tui.ui.views.sweep import SweepView
from mcmc_tui.ui.views.view import View

VIEWS: dict[str, type[View]] = {
    view.slug: view for view in (Overview, SummaryView, PairsView, MixingView, SamplerView, CompareView, SweepView)
}
