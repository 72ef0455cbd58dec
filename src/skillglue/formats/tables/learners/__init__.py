"""Tables of what learners know, and of what items need."""
