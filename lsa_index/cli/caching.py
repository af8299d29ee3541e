"""The `cache` command."""

from typing import Annotated

from lsa_index.cli.options import option


def cache(
    clear: Annotated[bool, option(None, "Empty the cache.", None, "--clear")] = False,
) -> None:
    """Show where the results of the models are kept, or empty that cache.

    Example: lsa-index cache
    """
    from lsa_index.core.limits import MB
    from lsa_index.core.models.cache import cache_file, clear_cache

    if clear:
        clear_cache()
    path = cache_file()
    print(f"{path}: {path.stat().st_size / MB:,.1f} MB" if path.exists() else f"{path}: empty")
