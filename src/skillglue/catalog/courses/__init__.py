"""How a course is laid out: its terms, what is taken together, and an order that works."""
