"""SCORM and Common Cartridge content packages."""
