import numpy as np
import pytest
from scipy import sparse


@pytest.fixture
def planted():
    """A matrix with two clear communities, in shuffled order, and its truth."""
    rng = np.random.default_rng(1)
    truth = rng.permutation(np.arange(60) % 2)
    upper = np.triu(rng.random((60, 60)) < np.where(truth[:, None] == truth, 0.6, 0.03), 1)
    return sparse.csr_array((upper | upper.T).astype(float)), truth


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
