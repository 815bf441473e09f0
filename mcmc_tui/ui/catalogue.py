"""Every view, in the order of the tabs."""

from mcmc_tui.ui.views import VIEWS
from mcmc_tui.ui.views.view import View

TABS: dict[str, type[View]] = dict(VIEWS)
