import logging

import pytest


@pytest.fixture
def run_bilby(tmp_path, monkeypatch):
    import bilby

    bilby.core.utils.logger.setLevel(logging.WARNING)
    # Listing the installed packages takes longer than most of these runs.
    monkeypatch.setattr(bilby.core.sampler, "env_package_list", lambda **_: {})

    def run(likelihood, priors, **options):
        defaults = {"sampler": "knell", "outdir": str(tmp_path), "save": False}
        return bilby.run_sampler(likelihood, priors, **defaults | options)

    return run
