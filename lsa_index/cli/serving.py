"""The `app` command."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import argument, option


def app(
    folder: Annotated[
        Path | None, argument("[FOLDER]", "Where projects are kept. Default: your data folder.")
    ] = None,
    *,
    port: Annotated[
        int | None, option("N", "Default: 8731, or any free one.", min=0, max=65535)
    ] = None,
    no_browser: Annotated[
        bool, option(None, "Only print the address.", None, "--no-browser")
    ] = False,
) -> None:
    """Mark a class, or explore ontologies, in your browser. It runs on this computer.

    Example: lsa-index app
    """
    import threading
    import webbrowser

    from platformdirs import user_data_path

    from lsa_index.app.web.server import serve
    from lsa_index.cli.progress import say

    def announce(address: str, was_running: bool) -> None:
        print(address, flush=True)
        if was_running:
            say("The app is already running, at that address.")
        else:
            say("The app is running. Keep this window open; to stop it, press Ctrl+C.")
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=not was_running).start()

    serve(folder or user_data_path("lsa-index", appauthor=False) / "assignments", port, announce)
