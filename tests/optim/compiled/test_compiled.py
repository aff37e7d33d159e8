import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import optim
from optim.compiled.draws import new_stream, uniform
from optim.compiled.kernel import kernel
from optim.compiled.lanes import LANES, exp2, load, store, tanh


@kernel
def apply_functions(values, tanhs, powers):
    for i in range(len(values)):
        store(tanhs, (i,), tanh(load(values, (i,))))
        store(powers, (i,), exp2(load(values, (i,))))


@kernel
def fill_uniform(stream, draws):
    for i in range(len(draws)):
        draws[i] = uniform(stream)


def test_tanh_and_exp2_keep_their_stated_accuracy():
    values = np.linspace(-39, 39, 4000 * LANES, dtype=np.float32)
    values[[0, 1, -2, -1]] = -np.inf, -1e30, 1e30, np.inf
    values = values.reshape(-1, LANES)
    tanhs, powers = np.empty_like(values), np.empty_like(values)
    apply_functions(values, tanhs, powers)
    exact = values.astype(float)
    np.testing.assert_allclose(tanhs, np.tanh(exact), rtol=0, atol=2e-6)
    np.testing.assert_allclose(powers[exact <= 0], 2 ** exact[exact <= 0], rtol=4e-6, atol=1e-12)


def test_lanes_refuse_an_array_of_another_type():
    values = np.zeros((1, LANES))
    with pytest.raises(TypeError, match="float32"):
        apply_functions(values, values, values)


def test_draws_are_uniform_and_uncorrelated():
    draws = np.empty(100_000)
    fill_uniform(new_stream(np.random.default_rng(0)), draws)
    assert stats.kstest(draws, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.01


PROBE = """
import numpy as np
from optim.compiled.draws import uniform
from optim.compiled.kernel import kernel

@kernel
def draw(stream):
    return uniform(stream)

print(draw(np.zeros(1, np.uint64)), len(draw.stats.cache_hits))
"""


@pytest.fixture
def install(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(optim.__file__).parent, tmp_path / "optim", ignore=ignored)
    (tmp_path / "probe.py").write_text(PROBE)
    return tmp_path


def probe(install):
    """The value drawn, and whether the kernel came from the cache. The home is unwritable."""
    home = str(install / "probe.py")
    settings = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    settings |= {"HOME": home, "XDG_CACHE_HOME": home, "PYTHONPATH": str(install)}
    output = subprocess.check_output([sys.executable, "probe.py"], cwd=install, env=settings)
    value, hits = output.split()
    return float(value), bool(int(hits))


def test_a_kernel_is_cached_until_the_shared_code_changes(install):
    value, _ = probe(install)
    assert probe(install) == (value, True)
    draws = install / "optim/compiled/draws.py"
    draws.write_text(draws.read_text().replace("2.0**-53", "0.5 * 2.0**-53"))
    assert probe(install) == (value / 2, False)


def test_a_kernel_runs_where_no_cache_can_be_written(install):
    # A file in the folder's place stops even root.
    (install / "__pycache__").touch()
    splitmix_first = 0xE220A8397B1DCDAF / 2**64
    assert probe(install) == (pytest.approx(splitmix_first), False)
    assert not list(install.rglob("*.nbi"))
