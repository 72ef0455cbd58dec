"""Tables of mappings: plain ones and SSSOM."""
