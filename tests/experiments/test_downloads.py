import pytest

from activebasis.experiments import downloads
from activebasis.experiments.downloads import DownloadError, download
from tests.archives import COUNT, archives, serving, sources, tarred, whole, zipped

FILES = archives()
PAGE = b"<html>Not found</html>"
FAULTS = {
    "error page": lambda body: (PAGE, len(PAGE)),
    "cut transfer": lambda body: (body[:500], len(body)),
    "cut file": lambda body: (body[:500], 500),
}


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads.time, "sleep", lambda _: None)

    def run(name, replies, files=FILES):
        with serving(replies) as address:
            download(
                name,
                **sources(address, files)[name],
                cache=tmp_path / "cache",
                destination=tmp_path / name,
            )
        return sorted(
            path.relative_to(tmp_path / name).as_posix() for path in (tmp_path / name).rglob("*.*")
        )

    return run


def test_the_real_layouts_unpack(fetch):
    assert (
        fetch("caltech101", whole(FILES))[-1] == f"101_ObjectCategories/Faces/image_{COUNT:04}.jpg"
    )
    assert fetch("graz02", whole(FILES))[::COUNT] == ["bike/bike_001.bmp", "none/bg_graz_001.bmp"]


@pytest.mark.parametrize(
    ("name", "file"), [("caltech101", "caltech-101.zip"), ("graz02", "none.zip")]
)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_retried_and_then_explained(fetch, tmp_path, name, file, fault):
    bad = FAULTS[fault](FILES[file])
    with pytest.raises(DownloadError, match=f"(?s)cache/{file}.*ACTIVEBASIS_DATA"):
        fetch(name, whole(FILES) | {file: [bad]})
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    assert {path.name for path in (tmp_path / "cache").iterdir()} <= {"bike.zip"}
    assert len(fetch(name, whole(FILES) | {file: [bad, bad, *whole(FILES)[file]]})) == 2 * COUNT


def test_archives_saved_by_hand_are_used(fetch, tmp_path):
    (tmp_path / "cache").mkdir()
    for name, body in FILES.items():
        (tmp_path / "cache" / name).write_bytes(body)
    assert len(fetch("graz02", {})) == 2 * COUNT


def test_missing_images_are_noticed(fetch, tmp_path):
    with pytest.raises(DownloadError, match=f"none should hold {COUNT} images, and holds 1"):
        fetch("graz02", whole(FILES | {"none.zip": zipped({"none/bg_graz_001.bmp": b"x"})}))
    assert not (tmp_path / "graz02").exists()


def test_nothing_is_unpacked_outside(fetch, tmp_path):
    files = {
        "caltech-101.zip": zipped({"101_ObjectCategories.tar.gz": tarred({"../../escaped": b"x"})})
    }
    with pytest.raises(DownloadError, match="not a whole, safe archive"):
        fetch("caltech101", whole(files), FILES | files)
    assert not list(tmp_path.rglob("escaped"))
