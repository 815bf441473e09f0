import pytest

from tests.app.gallery import KEPT, LIVE, SCREENSHOTS, SNAPSHOTS, picture_for


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.name)
def test_the_screen_is_as_it_was_kept(path):
    kept = path.read_text(encoding="utf-8").splitlines()
    assert picture_for(path).splitlines() == kept, "if the change is meant, run: python -m tests.app.gallery"


def test_the_gallery_draws_every_picture_that_is_kept():
    assert {*SNAPSHOTS.iterdir(), *SCREENSHOTS.iterdir()} == {*KEPT, *LIVE}
