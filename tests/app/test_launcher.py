import sys

import pytest
from streamlit.web import cli

from mlui import SITE
from mlui.server import launcher


@pytest.mark.parametrize(("flags", "address"), [([], "localhost"), (["--server.address", "127.0.0.2"], "127.0.0.2")])
def test_it_listens_on_localhost_unless_told_otherwise_and_passes_flags_on(monkeypatch, flags, address):
    started = []
    monkeypatch.setattr(sys, "argv", ["ml-explorer", "--server.port", "9000", *flags])
    monkeypatch.setattr(cli.bootstrap, "load_config_options", lambda flag_options: None)
    monkeypatch.setattr(cli, "_main_run", lambda file, args, flag_options: started.append((file, flag_options)))
    with pytest.raises(SystemExit):
        launcher.main()
    [(file, options)] = started
    assert (str(file), options["server_address"], options["server_port"]) == (str(SITE / "app.py"), address, 9000)
