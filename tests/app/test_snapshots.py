import pytest

from mcmc_tui.ui.catalogue import TABS
from tests.app.gallery import SCENES, SCREENSHOT_FOLDER, SCREENSHOTS, SNAPSHOT_FOLDER, SNAPSHOTS, picture_of


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_the_screen_is_as_it_was_kept(name):
    kept = (SNAPSHOT_FOLDER / name).read_text(encoding="utf-8")
    assert picture_of(name, SNAPSHOTS[name]) == kept, "if it is meant, run: python -m tests.app.gallery snapshots"


def test_every_view_is_in_the_gallery_and_every_picture_comes_from_it():
    assert all(slug in SCENES and f"{slug}.svg" in SCREENSHOTS for slug in TABS)
    for folder, shots in ((SNAPSHOT_FOLDER, SNAPSHOTS), (SCREENSHOT_FOLDER, SCREENSHOTS)):
        assert {path.name for path in folder.iterdir()} == set(shots)
