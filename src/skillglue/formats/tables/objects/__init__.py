"""Tables of learning objects: courses, degree plans and curriculum matrices."""
