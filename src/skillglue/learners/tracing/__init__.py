"""Knowledge tracing. `fitting` makes a `model`, and `trace` turns its mastery into a `result`."""
