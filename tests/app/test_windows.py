"""What goes differently on Windows, as far as it can be simulated, and why a file was not written."""

import errno
import mimetypes
import nturl2path
import os
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from app_support import Teacher
from support import KOALA

from lsa_index import SemanticSpace, read_ontology
from lsa_index.app.workspace.schema import sqlite_address
from lsa_index.core.errors import cause_of
from lsa_index.formats.ontology import catalogs

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def her(tmp_path):
    mimetypes.add_type("text/plain", ".js")  # as some programs leave the registry
    teacher = Teacher(tmp_path / "data")
    yield teacher
    teacher.workspace.close()


def test_the_script_has_its_type_whatever_the_registry_says(her):
    with her.get("/static/app.js") as response:
        assert response.mimetype == "text/javascript"


def test_sqlite_takes_the_address_of_a_network_folder(tmp_path):
    assert sqlite_address(PureWindowsPath(r"C:\a b\c#")) == "file:///C:/a%20b/c%23"
    assert sqlite_address(PureWindowsPath(r"\\server\share\a")) == "file:////server/share/a"
    as_network = PureWindowsPath(f"/{(tmp_path / 'a').as_posix()}")  # Linux takes // for /
    with closing(sqlite3.connect(f"{sqlite_address(as_network)}?mode=rwc", uri=True)) as base:
        base.execute("CREATE TABLE t (a)")
    assert (tmp_path / "a").exists()


def test_a_catalog_in_a_network_folder_leads_only_to_its_own_server(monkeypatch):
    monkeypatch.setattr(catalogs, "url2pathname", nturl2path.url2pathname)
    own = "file://server/share/catalog-v001.xml"
    assert catalogs.local_path("file://server/share/a%20b.owl", own) == r"\\server\share\a b.owl"
    assert catalogs.local_path("file://other/share/a.owl", own) == ""
    assert catalogs.local_path("file:////other/share/a.owl", own) == ""


def test_a_space_is_saved_over_itself_without_replacing_a_mapped_file(tmp_path, monkeypatch):
    SemanticSpace.build([read_ontology(KOALA)]).save(tmp_path / "space")
    loaded, replace = SemanticSpace.load(tmp_path / "space"), Path.replace

    def as_windows(draft, target):
        if target.suffix == ".npy" and target.exists():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_windows)
    loaded.save(tmp_path / "space")
    assert SemanticSpace.load(tmp_path / "space").rank == loaded.rank


def test_a_file_named_like_a_device_is_kept(her):
    her.set_up({"Con.txt": "They eat eucalypt leaves."})
    assert list(her.marks()) == ["_Con"]


def test_a_long_name_is_not_blamed_on_the_disk(her):
    her.set_up({"a.txt": "Leaves."})
    said = her.send(her.form("setup", "add-essays"), 507, files={"x" * 300 + ".txt": "Leaves."})
    assert said == "Nothing was saved: a name or a path is too long; make it shorter."


def test_an_upload_that_cannot_fit_is_refused_before_it_is_sent(her, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=10_000_000))
    assert her.get("room?bytes=1000000").json == {}
    assert "disk is too full" in her.get("room?bytes=9000000").json["error"]


def test_each_failure_to_write_is_named(tmp_path):
    def cause(number):
        return cause_of(OSError(number, os.strerror(number)))

    assert "read-only" in cause(errno.EROFS) and "full" in cause(errno.ENOSPC)
    unnamed = OSError("8 requested and 0 written")
    unnamed.filename = "space"
    assert cause_of(unnamed) == "8 requested and 0 written; check the free space"
    (tmp_path / "a").touch()
    base = sqlite3.connect(f"{sqlite_address(tmp_path / 'a')}?mode=ro", uri=True)
    with closing(base), pytest.raises(sqlite3.OperationalError) as failure:
        base.execute("CREATE TABLE t (a)")
    assert "read-only" in cause_of(failure.value)
