"""The `Workbook` that a chapter opens, and the cells that follow its table."""
