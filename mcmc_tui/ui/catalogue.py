"""Every view, in the order of the tabs."""

from mcmc_tui.ui.steps.view import StepsView
from mcmc_tui.ui.views import VIEWS
from mcmc_tui.ui.views.view import View

_VIEWS = list(VIEWS.values())
_VIEWS.insert(5, StepsView)
TABS: dict[str, type[View]] = {view.slug: view for view in _VIEWS}
