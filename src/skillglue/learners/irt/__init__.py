"""Item response theory. `model` fits and holds the items; `ability` and `belief` score learners."""
