"""The views, in the order of their tabs."""

from mcmc_tui.ui.views.overview import Overview
from mcmc_tui.ui.views.view import View

VIEWS: dict[str, type[View]] = {view.slug: view for view in (Overview,)}
