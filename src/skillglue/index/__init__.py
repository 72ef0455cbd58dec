"""Sources to one immutable index. Only `catalog` and `suggest` may import it."""
