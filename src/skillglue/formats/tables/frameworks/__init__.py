"""Tables of classes: plain ones, and the exports of other tools."""
