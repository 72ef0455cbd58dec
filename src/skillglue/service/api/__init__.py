"""The JSON API. A module here has the name of the pages that show the same things."""
