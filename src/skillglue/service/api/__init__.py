"""The JSON API. Where pages show the same things as a module here, they mostly have its name."""
