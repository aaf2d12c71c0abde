import importlib.util
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from sim.core.errors import InputError
from sim.paths import compiling

NOTICE = "hexsim: compiling the search kernels; this happens once\n"
SOURCE = """
import numpy as np
from sim.paths.compiling import kernel, reads

@kernel(reads(np.int32))
def first(values):
    if values[0] < 0:
        raise IndexError("negative")
    return values[0]

@kernel(reads(np.int32))
def last(values):
    return values[-1]
"""


@pytest.fixture
def start_afresh(tmp_path, monkeypatch):
    """Load two small kernels from `tmp_path` as a new process would."""
    (tmp_path / "small_kernels.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiling, "_loaders", [])

    def start():
        compiling._announce_once.cache_clear()
        spec = importlib.util.spec_from_file_location("small_kernels", tmp_path / "small_kernels.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, spec.name, module)
        spec.loader.exec_module(module)
        compiling.warm_up()
        return module

    return start


def test_only_compiling_is_announced_and_any_edit_compiles_again(start_afresh, capsys, monkeypatch):
    start_afresh()
    assert capsys.readouterr().err == NOTICE
    start_afresh()
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(compiling, "_source_checksum", lambda: 1)
    start_afresh()
    assert capsys.readouterr().err == NOTICE


def test_kernels_run_with_nowhere_to_cache_them(start_afresh, tmp_path, monkeypatch):
    # A file in a folder's place stops even a user whom permissions do not.
    (tmp_path / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    assert start_afresh().last(np.arange(3, dtype=np.int32)) == 2
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: bytes(len(data))])
def test_a_damaged_cache_is_made_again(start_afresh, tmp_path, capsys, files, damage):
    start_afresh()
    for file in tmp_path.rglob(files):
        file.write_bytes(damage(file.read_bytes()))
    assert start_afresh().last(np.arange(3, dtype=np.int32)) == 2
    assert capsys.readouterr().err == 2 * NOTICE
    start_afresh()
    assert capsys.readouterr().err == ""


def test_a_compiler_that_is_switched_off_is_named(start_afresh, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(InputError, match="NUMBA_DISABLE_JIT"):
        start_afresh()


def test_other_arrays_are_converted_but_never_changed_in_value(start_afresh):
    last = start_afresh().last
    read_only = np.frombuffer(np.arange(5, dtype=np.int32).tobytes(), np.int32)
    assert [last(values) for values in (read_only, read_only[::2], np.arange(5), [4])] == [4] * 4
    for values in ([2**40], [0.5], [[1]]):
        with pytest.raises(ValueError, match=r"do not fit|dimensions"):
            last(values)


def test_a_cached_kernel_runs_and_refuses_without_the_compiler_being_imported(start_afresh, tmp_path):
    start_afresh()
    program = (
        "import sys, small_kernels\n"
        "try: small_kernels.first([-1])\n"
        "except IndexError as error: print(error)\n"
        "print(small_kernels.last([1, 2]), 'numba.np.arraymath' in sys.modules)"
    )
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    environment = {**os.environ, "PYTHONPATH": paths, "NUMBA_CACHE_DIR": ""}
    run = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("negative\n2 False\n", "")
