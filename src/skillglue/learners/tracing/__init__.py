"""Knowledge tracing. `fitting` makes a `model`, and `verdicts` turns its mastery into a `result`."""
