"""Results as lines for a terminal: short, in labels, and the bad news first."""
