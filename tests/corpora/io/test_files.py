import gzip
import os
import subprocess
import sys

import pytest

from corpora_tools.errors import InputError, MorphgramError, OptionError
from corpora_tools.io import files
from corpora_tools.io.files import atomic_write, cache_dir, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_usual_encodings_and_line_ends(saved, encoding, pack):
    assert read_text(saved(pack("café\r\nnaïve\rœuf\n".encode(encoding)))) == "café\nnaïve\nœuf\n"


@pytest.mark.parametrize("text", ["é", "ˈʃ ɪ̃ ŋ̩ ʔʘǃǂ ⋊⋉" * 40, "a" * 50_000 + "é"])
def test_utf_8_is_never_taken_for_another_encoding(saved, text):
    assert read_text(saved(text)) == text


def test_java_files_are_mac_roman_and_encoding_overrides(saved):
    assert read_text(saved(b"d\xc8u", "a.in")) == "d»u"
    assert read_text(saved("łódź".encode("cp1250")), "cp1250") == "łódź"
    with pytest.raises(OptionError, match="unknown encoding"):
        read_text(saved("a"), "klingon")
    with pytest.raises(InputError, match="line 2: is not in utf-8"):
        read_text(saved(b"a\n\xe9"), "utf-8")


def test_text_is_normalised(saved):
    assert read_text(saved("cafe\u0301\u00a0a\u200b")) == "café a"


def test_unreadable_files(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    for content, problem in [
        (gzip.compress(b"a" * 2**22), "limit of 1 MB"),
        (gzip.compress(b"abc")[:-6], "cut short"),
        (b"\xd0\xcf\x11\xe0\0", "old Excel"),
        (b"a\n\0", "line 2: has a null byte"),
    ]:
        with pytest.raises(InputError, match=problem):
            read_text(saved(content))
    with pytest.raises(InputError, match="No such file"):
        read_text(tmp_path / "absent")


def write(path, data=b"new"):
    with atomic_write(path) as file:
        file.write(data)


def test_a_failure_leaves_the_old_file(saved, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = saved("old")
    with pytest.raises(TypeError):
        write(path, "not bytes")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MorphgramError, match="No space left"):
        write(path)
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_links_and_permissions_survive(saved, tmp_path):
    target = saved("old")
    usual = target.stat().st_mode
    target.chmod(0o600)
    (tmp_path / "link").symlink_to(target)
    write(tmp_path / "link")
    write(tmp_path / "fresh")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
    assert (tmp_path / "fresh").stat().st_mode == usual


def test_gzip_has_no_time_or_name(tmp_path):
    write(tmp_path / "a.gz")
    data = (tmp_path / "a.gz").read_bytes()
    assert (gzip.decompress(data), data[3:8]) == (b"new", bytes(5))


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output(name, capsysbinary):
    write(name)
    assert capsysbinary.readouterr().out == b"new"


def test_the_cache_falls_back_to_a_private_folder(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("MORPHGRAM_CACHE", str(tmp_path / "cache"))
    assert cache_dir() == tmp_path / "cache"
    monkeypatch.setenv("MORPHGRAM_CACHE", str(saved("a file") / "cache"))
    assert cache_dir().stat().st_mode & 0o777 == 0o700


def test_reading_a_table_loads_no_heavy_library(saved):
    path = saved("word\ttree\ncat\t(N cat)\n")
    code = "import sys, corpora_tools as c; c.read_treebank(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert not {"pandas", "nltk", "lark", "openpyxl", "numpy", "morphgram"} & set(loaded)
