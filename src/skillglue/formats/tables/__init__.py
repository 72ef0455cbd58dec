"""Every table: one reader for CSV and workbooks, then a module for each kind of sheet."""
